"""Shows on a terminal how far a command has got, on one line that is wiped when each step ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import TextIO

from monitor import progress

_EVERY = 0.5
_WIDTH = 20


@contextmanager
def progress_line(terminal: TextIO) -> Iterator[None]:
    if not terminal.isatty():
        yield
        return
    line = _Line(terminal)
    ended = Event()

    def keep_drawing() -> None:
        while not ended.wait(_EVERY):
            line.draw()

    Thread(target=keep_drawing, daemon=True).start()
    try:
        with progress.watched(line.watch):
            yield
    finally:
        ended.set()
        line.watch.step = None
        line.draw()


class _Line:
    def __init__(self, terminal: TextIO) -> None:
        self.watch = progress.Watch(on_end=self.draw)
        self._terminal = terminal
        self._shown = ""
        self._lock = Lock()

    def draw(self) -> None:
        with self._lock:
            text = _in_words(self.watch.step)
            if text != self._shown:
                print(f"\r{'':{len(self._shown)}}\r{text}", end="", file=self._terminal, flush=True)
                self._shown = text


def _in_words(step: progress.Step | None) -> str:
    if not step:
        return ""
    if step.percent is None:
        return f"{step.doing}: {step.done:,}" if step.done else f"{step.doing}..."
    return f"{step.doing} [{'#' * (step.percent * _WIDTH // 100):{_WIDTH}}] {step.percent}%"
