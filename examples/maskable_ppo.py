"""Train MaskablePPO on the staged action space, first against random moves and then against itself.

It needs the extra [sb3].

python examples/maskable_ppo.py --game chu --steps 100000
"""

import argparse
import copy
from typing import Any

from numpy.typing import NDArray
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor

import funjin

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--game", default="chu")
parser.add_argument("--steps", type=int, default=100_000, help="in each of the two phases")
args = parser.parse_args()

# A staged action is one square of a move, so even Tai has only 628 of them.
env = funjin.sb3_env(args.game, num_envs=8, staged=True, opponent="random", side="random")
model = MaskablePPO("MlpPolicy", VecMonitor(env), n_steps=64, batch_size=128, n_epochs=2, seed=0, verbose=1)
frozen = copy.deepcopy(model.policy)  # Now, since a policy that has been trained cannot be copied.
model.learn(args.steps)
frozen.load_state_dict(model.policy.state_dict())


def earlier_self(observations: NDArray[Any], masks: NDArray[Any]) -> Any:
    return frozen.predict(observations, action_masks=masks)[0]


env.set_opponent(earlier_self)
model.learn(args.steps, reset_num_timesteps=False)
print(f"trained for {model.num_timesteps} steps")
