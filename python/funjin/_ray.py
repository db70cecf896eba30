"""Self-play on Ray, for the `funjin train` command alone.

Tasks and replies are opaque bytes; Ray schedules, carries and retries them.
"""

from __future__ import annotations

import contextlib
import functools
import logging
import os
import site
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ._funjin import Worker, __version__

# A task is run again when its node is lost. The bound ends one that crashes every worker.
RETRIES = 16
POLL_SECONDS = 0.2
CONNECT_SECONDS = 10
WARNING_SECONDS = 60


@functools.lru_cache(maxsize=1)
def _worker(shared: bytes, device: str) -> Worker:
    """The network is unpacked once a generation."""
    return Worker(shared, device)


def _own_gpu() -> str:
    """The number of the GPU that Ray gave this task."""
    import ray

    number = str(ray.get_gpu_ids()[0])
    if not number.isdigit():
        raise ValueError(f"Ray calls its GPU {number}; list numbers in that node's CUDA_VISIBLE_DEVICES")
    return number


def _needs_card(device: str) -> bool:
    return device.startswith("gpu") and not device.startswith("gpu:software")


def play(shared: bytes, task: bytes, device: str) -> bytes:
    """On a worker: play one task."""
    if _needs_card(device):
        if ":" not in device:
            device = device.replace("gpu", f"gpu:{_own_gpu()}")
        # Vulkan does not heed this, and CUDA reads it only once, though a process's next task may get another GPU.
        os.environ.pop("CUDA_VISIBLE_DEVICES", None)
    return _worker(shared, device).play(task)


def _checked_play(wanted: str) -> Callable[[bytes, bytes, str], bytes | str]:
    """What a worker runs; a string is a refusal.

    It is local, and uses nothing of this module, so that Ray sends its code and any version can run it.
    """

    def selfplay(shared: bytes, task: bytes, device: str) -> bytes | str:
        import importlib
        import socket

        address = importlib.import_module("ray.util").get_node_ip_address()
        worker = f"the worker on {socket.gethostname()} ({address})"
        try:
            found = importlib.import_module("funjin").__version__
        except ImportError as error:
            return f"{worker} cannot import funjin ({error}); install funjin {wanted} on every node"
        if found != wanted:
            return f"{worker} has funjin {found}, but this is funjin {wanted}; install the same on every node"
        try:
            reply: bytes = importlib.import_module("funjin._ray").play(shared, task, device)
        except ValueError as error:
            return f"{worker}: {error}"
        return reply

    return selfplay


@contextlib.contextmanager
def _quiet_home() -> Iterator[None]:
    """Moves home to a folder whose config keeps Ray from asking cloud metadata services where it is."""
    with tempfile.TemporaryDirectory(prefix="funjin-ray-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.update(PYTHONUSERBASE=site.getuserbase(), HOME=home)
        yield


def _check_reachable(address: str) -> None:
    """Ray itself would keep trying for many minutes."""
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdigit() or int(port) > 65535:
        raise ValueError(f"--ray takes HOST:PORT, auto or local, not `{address}`")
    try:
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except OSError as error:
        raise ValueError(f"no Ray cluster answers at {address} ({error}); start one, or use --ray local") from None


class Cluster:
    """The learner's end of a Ray cluster. A `ValueError` is for the user to mend."""

    def __init__(self, address: str, device: str, cores: int) -> None:
        self._cleanup = contextlib.ExitStack()
        # Ray prints its warnings on standard output, which may be JSON's alone.
        self._cleanup.enter_context(contextlib.redirect_stdout(sys.stderr))
        self._device = device
        self._resource = "GPU" if _needs_card(device) else "CPU"
        self._pending: dict[Any, int] = {}
        self._next_check = 0.0
        self._most_idle = 0

        gpus = int(_needs_card(device))
        options: dict[str, Any] = {"address": address, "logging_level": logging.ERROR, "log_to_driver": False}
        if address == "local":
            # The second keeps the cluster on loopback, where nobody else can give it work.
            os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
            self._cleanup.enter_context(_quiet_home())
            options.update(include_dashboard=False, _node_ip_address="127.0.0.1", resources={"TPU": 0})
            options.update(num_cpus=cores, num_gpus=gpus)
        else:
            _check_reachable(address)

        try:
            import ray
        except ImportError:
            raise ValueError("--ray needs Ray; run `pip install ray`, or install funjin's `ray` extra") from None
        try:
            ray.init(**options)
        except ConnectionError as error:
            remedy = "this machine must be one of its nodes, by `ray start`"
            raise ValueError(f"cannot join the Ray cluster at {address} ({error}); {remedy}") from None
        self._cleanup.callback(ray.shutdown)

        # Ray would otherwise start a new process for each task that has a GPU.
        needs: dict[str, Any] = {"num_cpus": 1, "num_gpus": gpus, "max_calls": 0}
        self._selfplay: Any = ray.remote(max_retries=RETRIES, **needs)(_checked_play(__version__))

    def submit(self, shared: bytes, tasks: list[bytes]) -> None:
        import ray

        for abandoned in self._pending:
            ray.cancel(abandoned)
        self._note_idle_workers(len(tasks))

        # The object store then carries the weights to each node once.
        stored = ray.put(shared)
        self._pending = {}
        for index, task in enumerate(tasks):
            self._pending[self._selfplay.remote(stored, task, self._device)] = index

    def poll(self) -> list[tuple[int, bytes]]:
        import ray

        ready, _ = ray.wait(list(self._pending), num_returns=len(self._pending), timeout=POLL_SECONDS)
        replies = []
        for task in ready:
            index = self._pending.pop(task)
            reply = ray.get(task)
            if isinstance(reply, str):
                raise ValueError(reply)
            replies.append((index, reply))

        if not replies:
            self._note_missing_workers()
        return replies

    def _worker_count(self) -> float:
        import ray

        return float(ray.cluster_resources().get(self._resource, 0))

    def _note_idle_workers(self, tasks: int) -> None:
        workers = int(self._worker_count())
        if workers - tasks > self._most_idle:
            self._most_idle = workers - tasks
            counts = f"{tasks} tasks for {workers} {self._resource}s"
            print(f"note: only {counts}; raise `selfplay.games`, or lower `selfplay.group`", file=sys.stderr)

    def _note_missing_workers(self) -> None:
        if time.monotonic() < self._next_check:
            return
        self._next_check = time.monotonic() + WARNING_SECONDS
        if not self._worker_count():
            hint = "; --worker-device cpu needs none" if self._resource == "GPU" else ""
            print(f"note: waiting for a Ray node with a {self._resource} to join{hint}", file=sys.stderr)

    def close(self) -> None:
        self._cleanup.close()
