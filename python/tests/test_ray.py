"""`funjin train --ray`. Ray only ever starts in a namespace that has loopback alone."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import command, python

from funjin import _ray

# Every process of the namespace dies with its first, so nothing is left behind and nothing else is touched.
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]


@pytest.mark.parametrize("scenario", ["two_nodes", "lost_node", "another_version", "local"])
def test_on_a_real_cluster(scenario):
    if sys.version_info < (3, 11):
        pytest.skip("Ray needs Python 3.11")
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        pytest.skip("cannot make a network namespace, and Ray would probe the network")
    # pytest's own folders are too long for the paths of Ray's sockets.
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        line = [*UNSHARE, sys.executable, Path(__file__).with_name("ray_scenarios.py"), scenario]
        done = subprocess.run(line, cwd=scratch, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr[-4000:]


@pytest.mark.parametrize(
    ("asked", "opened"),
    [("gpu", "gpu:3"), ("gpu/f32", "gpu:3/f32"), ("gpu:1", "gpu:1"), ("gpu:software", "gpu:software"), ("cpu", "cpu")],
)
def test_a_worker_opens_the_gpu_that_was_named_or_else_the_one_that_ray_gave_it(asked, opened, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", SimpleNamespace(get_gpu_ids=lambda: [3]))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3")
    monkeypatch.setattr(_ray, "_worker", lambda _, device: SimpleNamespace(play=lambda _: device))
    assert _ray.play(b"", b"", asked) == opened


def test_a_malformed_address_and_a_missing_ray_are_named(tmp_path):
    done = command("train", "chu", "--ray", "nowhere", check=False, cwd=tmp_path)
    assert done.returncode == 2 and "HOST:PORT" in done.stderr

    without_ray = "import sys; sys.modules['ray'] = None; from funjin.__main__ import main; sys.exit(main())"
    done = python("-c", without_ray, "train", "chu", "--ray", "local", check=False, cwd=tmp_path)
    assert done.returncode == 2 and "pip install ray" in done.stderr
    assert not list(tmp_path.iterdir())
