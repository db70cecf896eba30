"""The ways in to the adapters, whose libraries are optional."""

from __future__ import annotations

import importlib.util
from typing import TYPE_CHECKING, Any

from ._arguments import GameLike
from ._funjin import Game

if TYPE_CHECKING:
    from .pettingzoo import AECEnv
    from .sb3 import VecEnv


def require(module: str, extra: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise ModuleNotFoundError(f"this needs {module}: install funjin with the extra [{extra}]", name=module)


def aec_env(game: GameLike = "chu", **options: Any) -> AECEnv:
    """A PettingZoo environment. `funjin.pettingzoo.AECEnv` lists the options."""
    require("pettingzoo", "pettingzoo")
    from .pettingzoo import AECEnv

    return AECEnv(game, **options)


def sb3_env(game: GameLike = "chu", num_envs: int = 1, **options: Any) -> VecEnv:
    """A Stable-Baselines3 `VecEnv` against an opponent. `funjin.gymnasium.Env` lists the options."""
    require("stable_baselines3", "sb3")
    from .sb3 import VecEnv

    return VecEnv(game, num_envs, **options)


def register_with_gymnasium() -> None:
    """Register funjin/Chu-v0, funjin/DaiDaiStandard-v0 and so on, if Gymnasium is installed."""
    try:
        import gymnasium
    except ImportError:
        return

    for name in Game.names():
        title = name.replace("daidai", "dai-dai").title().replace("-", "")
        env_id = f"funjin/{title}-v0"
        if env_id not in gymnasium.registry:
            gymnasium.register(
                env_id,
                entry_point="funjin.gymnasium:Env",
                vector_entry_point="funjin.gymnasium:VectorEnv",
                kwargs={"game": name},
            )
