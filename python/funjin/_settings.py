"""A config's settings as the command line's `--set` takes them."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np


def assignments(settings: Mapping[str, Any] | None, prefix: str = "") -> list[str]:
    """`KEY=VALUE` for each setting. A section may be a dict, or a part of a dotted key."""
    if settings is None:
        return []
    if not isinstance(settings, Mapping):
        raise TypeError(f"settings are a dict such as {{'search.simulations': 64}}, not {settings!r}")
    found = []
    for key, value in settings.items():
        if isinstance(value, Mapping):
            found += assignments(value, f"{prefix}{key}.")
        else:
            found.append(f"{prefix}{key}={_toml(f'{prefix}{key}', value)}")
    return found


def _toml(key: str, value: Any) -> str:
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(_toml(key, item) for item in value)}]"
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, np.generic):
        value = value.item()
    if not isinstance(value, (str, int, float)):
        raise TypeError(f"`{key}` cannot be {value!r}")
    # For these types TOML spells what JSON does.
    return json.dumps(value, ensure_ascii=False)
