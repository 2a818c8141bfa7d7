"""Times the stages of one read."""

from time import perf_counter


class Stopwatch:
    def __init__(self) -> None:
        self.laps_ms: dict[str, float] = {}
        self._since = perf_counter()

    def lap(self, stage: str) -> None:
        """Charge the time since the last lap to `stage`."""
        now = perf_counter()
        self.laps_ms[stage] = round(self.laps_ms.get(stage, 0) + (now - self._since) * 1000, 1)
        self._since = now
