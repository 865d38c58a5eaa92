"""A progress bar on standard error."""

import sys
import time

_WIDTH = 24


class Bar:
    """Redraws one line on a terminal. Anywhere else, it writes a line for each tenth of the way."""

    def __init__(self, steps: float, score_name: str = "return") -> None:
        self._first_steps, self._score_name = steps, score_name
        self._started = self._drawn_at = time.perf_counter()
        self._drawn_tenths = 0
        self._terminal = sys.stderr.isatty()

    def is_due(self, share: float) -> bool:
        if self._terminal:
            return time.perf_counter() - self._drawn_at >= 0.1
        return self._drawn_tenths < int(10 * share) < 10

    def clear(self) -> None:
        """Makes way for another line."""
        if self._terminal:
            print(f"\r{'':<79}\r", end="", file=sys.stderr, flush=True)

    def show(self, share: float, steps: float, score: float, *, last: bool = False) -> None:
        self._drawn_at, self._drawn_tenths = time.perf_counter(), int(10 * share)
        share, seconds = min(share, 1), max(self._drawn_at - self._started, 1e-9)
        line = (
            f"{share:4.0%} [{'#' * int(_WIDTH * share):<{_WIDTH}}] {steps:,.0f} steps, {seconds:.0f} s, "
            f"{(steps - self._first_steps) / seconds:,.0f}/s, {self._score_name} {score:.4g}"
        )
        redraws = self._terminal and not last
        print(f"\r{line:<79}" if self._terminal else line, end="" if redraws else "\n", file=sys.stderr, flush=True)
