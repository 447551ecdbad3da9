"""Ends a decoder that grows too large. Under a hard cap, PDFium would leave a picture out in silence."""

import json
import mmap
import os
from pathlib import Path
from threading import Thread
from time import sleep

from monitor.ingest.printed.limits import LARGEST_PROGRAM_MB, TOO_HEAVY

_PAGES = Path("/proc/self/statm")


def refuse_if_it_grows(answer: str = json.dumps({"refusal": TOO_HEAVY})) -> None:
    def watch() -> None:
        while int(_PAGES.read_text().split()[1]) * mmap.PAGESIZE < LARGEST_PROGRAM_MB * 1_000_000:
            sleep(0.02)
        os.write(1, answer.encode())
        os._exit(0)

    if _PAGES.exists():
        Thread(target=watch, daemon=True).start()
