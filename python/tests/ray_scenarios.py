"""Training on real Ray clusters. `test_ray.py` runs each scenario in a network namespace of its own.

usage: ray_scenarios.py SCENARIO, in a scratch folder
"""

import contextlib
import fcntl
import http.server
import json
import os
import socket
import struct
import subprocess
import sys
import threading
import time
from pathlib import Path

NODE = {
    "node_ip_address": "127.0.0.1",
    "include_dashboard": False,
    "num_cpus": 1,
    "num_gpus": 0,
    "resources": {"TPU": 0},
}
# Ray otherwise takes up to half a minute to notice that a node has died.
QUICK_CHECKS = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}
SPARSE = ["selfplay.games=16", "selfplay.group=2", "selfplay.plies=40", "search.simulations=128", "learner.reuse=1"]
RESNET = ["model.kind=resnet", "model.width=16", "selfplay.games=7", "selfplay.group=2", "selfplay.plies=4"]


class Sink(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.send_response(200)
        self.end_headers()


def isolate():
    """Brings loopback up, and keeps Ray from looking for cloud metadata, public DNS or its makers."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Ray must not start where it can reach a network"
    set_flags = 0x8914
    up = 0x1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))
    sink = http.server.HTTPServer(("127.0.0.1", 0), Sink)
    threading.Thread(target=sink.serve_forever, daemon=True).start()
    Path("ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(
        HOME=os.getcwd(),
        RAY_TMPDIR=os.getcwd(),
        RAY_USAGE_STATS_ENABLED="0",
        RAY_USAGE_STATS_REPORT_URL=f"http://127.0.0.1:{sink.server_port}",
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
    )


@contextlib.contextmanager
def cluster(**head):
    from ray.cluster_utils import Cluster

    nodes = Cluster(initialize_head=True, head_node_args={**NODE, "_system_config": QUICK_CHECKS, **head})
    try:
        yield nodes
    finally:
        nodes.shutdown()


def start(out, settings, generations, *more):
    sets = [word for setting in [*settings, "max_plies=100", "evaluation.every=0"] for word in ("--set", setting)]
    line = [sys.executable, "-m", "funjin", "train", "chu", "--json", "--out", out, "--generations", str(generations)]
    return subprocess.Popen([*line, *sets, *more], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(driver):
    stdout, stderr = driver.communicate()
    assert driver.returncode == 0, stderr
    return json.loads(stdout)


def wait_until(condition, driver):
    while not condition():
        assert driver.poll() is None, driver.communicate()
        time.sleep(0.005)


def assert_same(run, reference):
    for folder in ("checkpoints", "games"):
        ours, theirs = (
            {file.name: file.read_bytes() for file in Path(top, folder).iterdir()} for top in (run, reference)
        )
        assert ours and ours == theirs, f"the {folder} of {run} differ"
    assert all(json.loads(line)["remote_tasks"] > 1 for line in Path(run, "metrics.jsonl").read_text().splitlines())


def is_playing(node):
    """Whether a worker of this node is in the middle of a task, which Ray shows in its command line."""
    raylet = node.all_processes["raylet"][0].process.pid
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            parent = int((process / "stat").read_text().rpartition(")")[2].split()[1])
            if parent == raylet and b"selfplay" in (process / "cmdline").read_bytes():
                return True
    return False


def two_nodes():
    ahead = [*SPARSE, "selfplay.ahead=true"]
    finish(start("ahead", ahead, 6))
    finish(start("resnet", RESNET, 2))
    with cluster() as nodes:
        nodes.add_node(**NODE)
        ray = ("--ray", nodes.address)

        report = finish(start("whole", RESNET, 2, *ray))
        assert report["metrics"]["remote_tasks"] == 4 and report["metrics"]["batch_fill"] > 0.5
        assert_same("whole", "resnet")

        driver = start("restarted", ahead, 6, *ray)
        wait_until(Path("restarted/checkpoints/000002.safetensors").exists, driver)
        driver.kill()
        driver.communicate()
        assert not Path("restarted/checkpoints/000006.safetensors").exists()
        finish(start("restarted", ahead, 6, *ray))
        assert_same("restarted", "ahead")


def lost_node():
    finish(start("plain", SPARSE, 3))
    # The head takes no tasks, so the node that is killed surely has one, and the one that joins must redo it.
    with cluster(num_cpus=0) as nodes:
        doomed = nodes.add_node(**NODE)
        driver = start("run", SPARSE, 3, "--ray", nodes.address)
        wait_until(lambda: Path("run/checkpoints/000001.safetensors").exists() and is_playing(doomed), driver)
        nodes.remove_node(doomed, allow_graceful=False)
        assert not Path("run/checkpoints/000003.safetensors").exists()
        nodes.add_node(**NODE)
        finish(driver)
    assert_same("run", "plain")


def another_version():
    Path("other/funjin").mkdir(parents=True)
    Path("other/funjin/__init__.py").write_text("__version__ = '99.0.0'")
    with cluster(num_cpus=0) as nodes:
        os.environ["PYTHONPATH"] = str(Path("other").resolve())
        nodes.add_node(**NODE)
        del os.environ["PYTHONPATH"]
        driver = start("run", SPARSE, 1, "--ray", "auto")
        _, stderr = driver.communicate()
    assert driver.returncode == 2 and "has funjin 99.0.0" in stderr and socket.gethostname() in stderr, stderr


def local():
    driver = start("run", SPARSE, 1, "--ray", "127.0.0.1:1")
    assert "no Ray cluster answers" in driver.communicate()[1] and driver.returncode == 2
    assert not Path("run").exists()
    finish(start("plain", SPARSE, 2))
    finish(start("run", SPARSE, 2, "--ray", "local", "--threads", "2"))
    assert_same("run", "plain")


if __name__ == "__main__":
    isolate()
    globals()[sys.argv[1]]()
