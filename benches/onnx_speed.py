"""Evaluations per CPU-second of one resnet in funjin and in onnxruntime, each on one thread.

usage: python benches/onnx_speed.py CHECKPOINT
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime

import funjin

POSITIONS = 64
PLIES = 60
ROUNDS = 5


def speed(evaluate: Callable[[], object]) -> float:
    began = time.process_time()
    calls = 0
    while time.process_time() - began < 0.5:
        evaluate()
        calls += 1
    return calls * POSITIONS / (time.process_time() - began)


def onnx_session(checkpoint: str) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "net.onnx")
        subprocess.run([sys.executable, "-m", "funjin", "export", "onnx", checkpoint, "--out", model], check=True)
        return onnxruntime.InferenceSession(model, options)


def main(checkpoint: str) -> None:
    agent = funjin.Agent.load(checkpoint)
    session = onnx_session(checkpoint)
    env = funjin.BatchEnv(agent.game, num_envs=POSITIONS, seed=0, threads=1)
    planes, _ = env.reset()
    for _ in range(PLIES):
        planes, *_ = env.step(env.sample_legal())

    ours = agent.evaluate(env)
    batch = {"planes": planes, "actions": ours.legal_actions}
    policy, value = session.run(["policy", "value"], batch)
    difference = max(np.abs(policy - ours.policy).max(), np.abs(value - ours.values).max())
    print(f"largest difference: {difference:.1e}")

    singles = [{name: array[row : row + 1] for name, array in batch.items()} for row in range(POSITIONS)]
    runtimes: dict[str, Callable[[], object]] = {
        "funjin, one at a time": partial(agent.evaluate, env),
        "onnxruntime, one at a time": lambda: [session.run(None, single) for single in singles],
        f"onnxruntime, batches of {POSITIONS}": partial(session.run, None, batch),
    }
    measured: dict[str, list[float]] = {name: [] for name in runtimes}
    for _ in range(ROUNDS):
        for name, evaluate in runtimes.items():
            measured[name].append(speed(evaluate))

    for name, speeds in measured.items():
        print(f"{name}: {statistics.median(speeds):.0f} ({min(speeds):.0f}-{max(speeds):.0f})")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
