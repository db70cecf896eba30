"""Read an exported dataset with NumPy alone, one shard at a time.

funjin export dataset runs/chu --out data/chu
python examples/read_dataset.py data/chu
"""

import argparse
import json
from pathlib import Path

import numpy as np

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
folder = parser.parse_args().folder

manifest = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))
if manifest["format"] > 1:
    raise SystemExit(f"{folder} has format {manifest['format']}, but this script reads up to 1")
print(f"{manifest['positions']} positions from {manifest['games']} games of {manifest['game']}")

for entry in manifest["shards"]:
    with np.load(folder / entry["file"]) as file:
        shard = dict(file)  # Each look-up in `file` would decompress its array again.

    # A minibatch, with the ragged policies spread out to the width of the action table.
    rows = np.random.default_rng(0).permutation(entry["positions"])[:32]
    planes = shard["planes"][rows]
    value = shard["value"][rows]
    policy = np.zeros((len(rows), manifest["spec"]["actions"]["count"]), np.float32)
    for place, row in enumerate(rows):
        own = slice(shard["legal_offsets"][row], shard["legal_offsets"][row + 1])
        policy[place, shard["legal_actions"][own]] = shard["policy"][own]

    print(
        f"{entry['file']}: planes {planes.shape}, policy {policy.shape} summing to {policy.sum(axis=1).mean():.3f}, "
        f"mean |value| {np.abs(value).mean():.3f}"
    )
