"""A progress bar for a terminal or a notebook."""

from __future__ import annotations

import sys
from typing import Any

_FORMAT = "{desc}{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


class Progress:
    """`shown=None` draws it only where someone may be watching."""

    def __init__(self, title: str, shown: bool | None) -> None:
        if shown is None:
            shown = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._bar: Any = None
        if shown:
            from tqdm.auto import tqdm  # Importing it is slow, and in a notebook loads widgets.

            self._bar = tqdm(desc=f"{title} ", total=1, bar_format=_FORMAT, miniters=0, smoothing=0)

    def move_to(self, share: float) -> None:
        if self._bar is not None:
            self._bar.update(min(share, 1) - self._bar.n)

    def describe(self, text: str) -> None:
        if self._bar is not None:
            self._bar.set_postfix_str(text, refresh=False)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
