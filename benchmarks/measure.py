"""Runs commands and measures them."""

import os
import re
import socket
import subprocess
import tempfile
import threading
import time
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass
class Cost:
    """Wall time and CPU time in seconds, and peak memory in bytes."""

    wall: float = 0
    cpu: float = 0
    memory: int = 0
    output: int = 0  # The bytes that it added to the site.


def run(commands: list[list[str]], folder: Path) -> Cost:
    """Run the commands in order. CPU time and memory include their child processes."""
    cost = Cost()
    for command in commands:
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
            threading.Thread(target=_sample_memory, args=(process.pid, cost), daemon=True).start()
            _, status, usage = os.wait4(process.pid, 0)
            cost.wall += time.perf_counter() - started
            cost.cpu += usage.ru_utime + usage.ru_stime
            if status:
                output.seek(0)
                raise SystemExit(f"{command} failed:\n{output.read().decode()[-2000:]}")
    return cost


def _sample_memory(pid: int, cost: Cost) -> None:
    """Track peak memory as proportional set size, which counts memory shared by workers once."""
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        while root.status() != psutil.STATUS_ZOMBIE:
            with suppress(psutil.Error):
                tree = [root, *root.children(recursive=True)]
                cost.memory = max(cost.memory, sum(one.memory_full_info().pss for one in tree))
            time.sleep(0.2)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(url: str, text: str, seconds: float = 600) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError), direct.open(url, timeout=seconds) as response:
            if text in response.read().decode():
                return
        time.sleep(0.005)
    raise SystemExit(f"{url} never showed {text}")


def edit_to_page(file: Path, place: str, url: str, times: int, server_pid: int) -> list[Cost]:
    """The time from each save until the served page shows it, and the server's CPU time.

    Each save puts a new number in place of the first match of the pattern `place`.
    """
    original, costs, server = file.read_text("utf-8"), [], psutil.Process(server_pid)
    wait_for(url, "</html>", seconds=3600)
    for count in range(times):
        time.sleep(1.5)
        started, used = time.perf_counter(), sum(server.cpu_times()[:2])
        file.write_text(re.sub(place, number := f"123.45{count}6", original, count=1), "utf-8")
        wait_for(url, number)
        costs.append(Cost(time.perf_counter() - started, sum(server.cpu_times()[:2]) - used))
    return costs
