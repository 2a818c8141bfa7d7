"""32 clients upload 1,000 photos to a server on loopback, against a bare loop over the same photos."""

import asyncio
import re
import subprocess
import sys
import tempfile
from collections import Counter
from random import Random
from statistics import median
from time import perf_counter

import cv2
import httpx
import psutil

import hivesight
from hivesight_datasets.sample import sample_table

CLIENTS, UPLOADS, BARE_ROUNDS = 32, 1000, 12


def render_photos() -> list[bytes]:
    """Each has another number of tiles, so that an answer shows which photo it is for."""
    tables = (sample_table(Random(tiles), tiles, 0, (1600, 1200))[0] for tiles in (13, 15, 17, 21, 26, 34, 43, 52))
    return [cv2.imencode(".jpg", rgb[..., ::-1])[1].tobytes() for rgb in tables]


def bare_rate(photos: list[bytes]) -> float:
    start = perf_counter()
    for photo in photos * BARE_ROUNDS:
        hivesight.read(photo)
    return len(photos) * BARE_ROUNDS / (perf_counter() - start)


async def load(address: str, server: psutil.Process, photos: list[bytes], expected: list[object]) -> float:
    numbers, outcomes, memory, pauses = iter(range(UPLOADS)), Counter[str](), list[float](), list[float]()
    async with httpx.AsyncClient(base_url=address, timeout=120, trust_env=False) as http:

        async def client() -> None:
            for number in numbers:
                which = number % len(photos)
                response = await http.post("/v1/readings", files={"image": (str(number), photos[which])})
                if response.status_code != 200:
                    outcomes["lost"] += 1
                    continue
                answer = response.json()
                right = (answer["source"], answer["boards"]) == (str(number), expected[which])
                outcomes["right" if right else "mixed up"] += 1
                memory.append(server.memory_info().rss / 1e6)

        async def watch_health() -> None:
            while outcomes.total() < UPLOADS:
                asked = perf_counter()
                (await http.get("/healthz")).raise_for_status()
                pauses.append((perf_counter() - asked) * 1000)
                await asyncio.sleep(0.25)

        await http.get("/healthz")
        start = perf_counter()
        await asyncio.gather(watch_health(), *(client() for _ in range(CLIENTS)))
        rate = UPLOADS / (perf_counter() - start)
        began = perf_counter()
        newest = (await http.get("/v1/readings?limit=1")).json()[0]
        (await http.post(f"/v1/readings/{newest['id']}/confirm?set=bench")).raise_for_status()
        print(f"teaching     {(perf_counter() - began) * 1000:.0f} ms for {len(newest['boards'][0]['tiles'])} tiles")
    print("answers     ", ", ".join(f"{outcomes[name]} {name}" for name in ("right", "lost", "mixed up")))
    print("memory, MB  ", *(f"{median(memory[at : at + 100]):.0f}" for at in range(0, len(memory), 100)), "(each 100)")
    print(f"/healthz     {len(pauses)} answers, median {median(pauses):.0f} ms, slowest {max(pauses):.0f} ms")
    return rate


def main() -> None:
    photos = render_photos()
    expected: list[object] = [hivesight.read(photo).to_dict()["boards"] for photo in photos]
    before = bare_rate(photos)
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-m", "hivesight", "serve", "--port", "0", "--data", data, "--no-log"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = next(
                    found[0] for line in server.stdout or () if (found := re.search(r"http://[\d.:]+", line))
                )
                served = asyncio.run(load(address, psutil.Process(server.pid), photos, expected))
            finally:
                server.terminate()
    bare = (before + bare_rate(photos)) / 2
    print(f"photos/s     bare loop {bare:.1f}, served and stored {served:.1f}: {served / bare:.2f}x")


if __name__ == "__main__":
    main()
