"""One process against two: read-only servers that take uploads in turn, and `hivesight read` on a folder.

Two can only be faster where a core is free, so each line also says how many cores were busy with the work.
"""

import asyncio
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from time import perf_counter

import httpx
import psutil

COMMAND = [sys.executable, "-m", "hivesight"]
PHOTO = (Path(__file__).parents[1] / "docs/sample.jpg").read_bytes()
PHOTOS = int(sys.argv[1]) if len(sys.argv) > 1 else 200
CLIENTS = 8


@contextmanager
def server() -> Iterator[tuple[psutil.Process, str]]:
    command = [*COMMAND, "serve", "--read-only-api", "--port", "0", "--no-log"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            lines = process.stdout or ()
            yield psutil.Process(process.pid), next(m[0] for line in lines if (m := re.search(r"http://[\d.:]+", line)))
        finally:
            process.terminate()


async def upload(addresses: list[str], count: int) -> None:
    numbers = iter(range(count))
    async with httpx.AsyncClient(timeout=300, trust_env=False) as http:

        async def client() -> None:
            for number in numbers:
                (await http.post(f"{addresses[number % len(addresses)]}/v1/readings", content=PHOTO)).raise_for_status()

        await asyncio.gather(*(client() for _ in range(CLIENTS)))


def report(what: str, seconds: float, cpu_seconds: float) -> float:
    rate, each_ms = PHOTOS / seconds, cpu_seconds / PHOTOS * 1000
    print(f"{what:24} {rate:5.1f} photos/s, {each_ms:.0f} ms of CPU each, {cpu_seconds / seconds:.2f} cores")
    return rate


def serve(servers: list[tuple[psutil.Process, str]]) -> float:
    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process, _ in servers)

    before, started = used(), perf_counter()
    asyncio.run(upload([address for _, address in servers], PHOTOS))
    return report(f"serve, {len(servers)} at once", perf_counter() - started, used() - before)


def read(folder: str, jobs: int) -> float:
    before, started = sum(psutil.Process().cpu_times()[2:4]), perf_counter()
    subprocess.run([*COMMAND, "read", folder, "--csv", f"--jobs={jobs}"], stdout=subprocess.DEVNULL, check=True)
    return report(f"read --jobs={jobs}", perf_counter() - started, sum(psutil.Process().cpu_times()[2:4]) - before)


def main() -> None:
    with ExitStack() as stack:
        servers = [stack.enter_context(server()) for _ in range(2)]
        asyncio.run(upload([address for _, address in servers], 4))
        one, two = serve(servers[:1]), serve(servers)
        print(f"two against one: {two / one:.2f}x; {servers[0][0].memory_info().rss / 1e6:.0f} MB a process")
    with tempfile.TemporaryDirectory() as folder:
        for number in range(PHOTOS):
            Path(folder, f"{number}.jpg").write_bytes(PHOTO)
        one, two = read(folder, 1), read(folder, 2)
        print(f"two against one: {two / one:.2f}x")


if __name__ == "__main__":
    main()
