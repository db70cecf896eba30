"""Play random moves in a batch of games, and count how the games end.

python examples/random_rollout.py --game tenjiku
"""

import argparse
import time
from collections import Counter

import numpy as np

import funjin

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--game", default="chu")
parser.add_argument("--envs", type=int, default=256)
parser.add_argument("--steps", type=int, default=2000)
args = parser.parse_args()

env = funjin.BatchEnv(args.game, num_envs=args.envs, seed=0)
obs, info = env.reset()
print(f"observations {obs.shape}, masks {info['action_mask'].shape}")

endings: Counter[str] = Counter()
started = time.perf_counter()
for _ in range(args.steps):
    # Your policy goes here: it sees `obs` and `info["action_mask"]`.
    actions = env.sample_legal()
    obs, reward, terminated, truncated, info = env.step(actions)
    for index in np.flatnonzero(terminated | truncated):
        ending = info["final_info"][index]["ending"]
        endings[f"{ending['result']} ({ending['reason']})"] += 1
seconds = time.perf_counter() - started

print(f"{args.envs * args.steps / seconds:,.0f} steps a second")
for label, count in endings.most_common():
    print(f"{count:6}  {label}")
print(env.state(0))
