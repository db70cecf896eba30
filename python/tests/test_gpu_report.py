"""`scripts/gpu-report`, on the CPU."""

import sys
from pathlib import Path

from support import ROOT, SHO, python

SCRIPT = ROOT / "scripts" / "gpu-report"


def test_it_names_what_is_missing_and_measures_the_cores_all_the_same():
    done = python(SCRIPT, Path(sys.executable).with_name("funjin"), "--game", SHO, "--device", "gpu:99", check=False)
    assert done.returncode == 1
    assert "cannot use gpu:99" in done.stdout and "\n| 1 | " in done.stdout


def test_a_missing_binary_is_refused():
    done = python(SCRIPT, "no-such-funjin", check=False)
    assert done.returncode == 2 and "--features vulkan" in done.stderr
