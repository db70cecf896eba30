"""The large shogi games as environments for reinforcement learning.

>>> import funjin
>>> env = funjin.BatchEnv("chu", num_envs=4)
>>> obs, info = env.reset()
>>> obs, reward, terminated, truncated, info = env.step(env.sample_legal())
>>> obs.shape, info["action_mask"].shape
((4, 84, 12, 12), (4, 15965))

Importing this package registers its Gymnasium environments, if Gymnasium is installed.
"""

from ._adapters import aec_env, register_with_gymnasium, sb3_env
from ._agent import Agent, Evaluation
from ._batch import BatchEnv
from ._funjin import ENCODING_VERSION, Game, IllegalActionError, State, __version__
from ._plot import plot
from ._records import Record, read_records
from ._run import Run
from ._search import Search, SearchResult
from ._selfplay import SelfPlay
from ._solve import solve
from ._tournament import tournament
from ._usi import serve_usi

__all__ = [
    "ENCODING_VERSION",
    "Agent",
    "BatchEnv",
    "Evaluation",
    "Game",
    "IllegalActionError",
    "Record",
    "Run",
    "Search",
    "SearchResult",
    "SelfPlay",
    "State",
    "__version__",
    "aec_env",
    "plot",
    "read_records",
    "sb3_env",
    "serve_usi",
    "solve",
    "tournament",
]

register_with_gymnasium()
