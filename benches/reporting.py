"""What the comparisons share."""

import json
import statistics
import subprocess
from typing import Any


def last_json(*command: object) -> Any:
    output = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(output.splitlines()[-1])


def spread(values: list[float], style: str) -> str:
    if not values:
        return ""
    return f"{statistics.median(values):{style}} ({min(values):{style}} to {max(values):{style}})"
