"""Steps a second of a Python BatchEnv of 256 games on one thread, as `funjin bench env` counts them.

python benches/python_speed.py chu 5
"""

import argparse
import json
import time

import funjin

ENVS = 256
ROUNDS_PER_CHECK = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("seconds", type=float, help="the least CPU time to measure for")
    args = parser.parse_args()

    env = funjin.BatchEnv(args.game, num_envs=ENVS, seed=0, threads=1)
    for _ in range(10):  # The first steps fault the arrays' pages in.
        env.step(env.sample_legal())

    rounds = 0
    cpu_start = time.process_time()
    wall_start = time.perf_counter()
    # Openings and endgames differ in cost, so it goes on for as long as the longest game at least.
    while rounds < env.game.max_plies or time.process_time() - cpu_start < args.seconds:
        for _ in range(ROUNDS_PER_CHECK):
            env.step(env.sample_legal())
        rounds += ROUNDS_PER_CHECK
    cpu_seconds = time.process_time() - cpu_start
    wall_seconds = time.perf_counter() - wall_start

    steps = rounds * ENVS
    result = {
        "game": env.game.name,
        "steps": steps,
        "steps_per_cpu_second": steps / cpu_seconds,
        "steps_per_second": steps / wall_seconds,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
