"""Damages valid samples, in the same ways on every run, and collects what a parser should not have raised."""

import json
import os
import re
import signal
import traceback
from collections import Counter
from contextlib import contextmanager
from copy import deepcopy
from io import BytesIO
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from monitor.model.errors import BadInput

PATIENCE = 20
"""Seconds of processor time for one input, so a busy machine cannot fail it."""
NUMBERS = [
    *"0 -0 -1 00 1 2 12 13 24 29 31 32 60 99 366 1899 1900 2199 2200 9999 0.0 .5 1. 1/0 0/0 1,5 1e9 1e999".split(),  # noqa: SIM905
    *("1e-999", "NaN", "Infinity", "0.0000000001", "999999999", str(2**31), str(2**63), "9" * 400, "9" * 5000),
    *("\u00b2", "\u00bd", "\u0663", "\u2460", "\uff11"),
]
TIMES = ["0001-01-01T00:00+23:59", "9999-12-31T24:00-23:59", "1900-01-01", "2199-12-31T23:59", "2024-02-29"]
TIMES += ["2026-03-08T02:30", "2025-11-02T01:30", "12/31/9999 24:00", "0000-00-00", "9999999999", "31/12/69"]
TIMES += ["1900-01-01T00:00+23:00", "2199-12-31", "2025-12-31", "2026-01-01T00:00", "2026-12-31T24:00"]
MARKS = [*"\0\t\n\r \"'\\/,;:|.-+*#%&=?@$()[]{}<>!~_", "\r\n", "%00", "%ff", "{0}", "../", "null", "true", ""]
MARKS += [*"\x1c\x7f\x85\xa0\xdf\u0130\u0131\u017f\u212a\u2003\u2028\u202e\ufdfa\ufeff\uffff\ud800\udcff\U0001f327"]
SHAPES = [None, True, False, "", 0, -1, 1.5, 10**30, [], {}, [[]], [None], [{}], {"": ""}, {"\ud800": "\0"}]
_DATE = re.compile(r"\d{4}-\d\d-")
_PIECE = re.compile(r"\d+|[^\W\d]+|\s+|.", re.DOTALL)


class Hang(BaseException):
    """Not an Exception, so that no parser can take it for bad input."""


@contextmanager
def patience():
    def give_up(*_):
        raise Hang

    before = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def examples(quick):
    """FUZZ_EXAMPLES stands in for 1,000. The slower parsers get their share of it."""
    return max(1, quick * int(os.environ.get("FUZZ_EXAMPLES", 1000)) // 1000)


def as_bytes(text):
    return text.encode(errors="surrogatepass")


class Damage(Random):
    def text(self, sample, others=(), longest=10_000):
        pieces = _PIECE.findall(sample) or [""]
        for _ in range(self.choice([1, 1, 1, 2, 2, 5])):
            at, way = self.randrange(len(pieces)), self.randrange(10)
            span = slice(at, at + self.choice([1, 1, 2, 3, 4, 8]))
            if way < 3 and (figures := [n for n, piece in enumerate(pieces) if piece.isdigit()]):
                pieces[self.choice(figures)] = self.choice(NUMBERS)
            elif way < 5:
                pieces[at : at + self.randrange(2)] = [self.choice(self.choice([MARKS, MARKS, NUMBERS, TIMES]))]
            elif way < 8:
                other = _PIECE.findall(self.choice(others or [sample]))
                start = self.randrange(len(other) + 1)
                pieces[at : at + self.randrange(3)] = [*other[start : start + self.randint(1, 12)], ""]
            else:
                pieces[span if way == 8 else slice(at, None)] = [""]
        return self.stretched(sample, longest) if self.random() < 0.04 else "".join(pieces)

    def stretched(self, sample, longest):
        """A long run is what makes a pattern backtrack."""
        pieces = _PIECE.findall(sample) or [""]
        at = self.randrange(len(pieces))
        run = self.choice([" ", self.choice(MARKS), *("".join(pieces[at : at + n]) for n in (1, 2, 4, 8))]) or "0"
        pieces.insert(at, run * (max(0, longest - len(sample)) // len(run)))
        return "".join(pieces)

    def bytes(self, sample):
        content = bytearray(sample)
        for _ in range(self.choice([1, 1, 2, 8])):
            # An archive's index is at its end.
            at = self.randrange(self.choice([0, max(0, len(content) - 400)]), len(content) + 1)
            new = self.choice([self.randbytes(1), self.randbytes(4), b"\0" * 4, b"\xff" * 4, b"\x0c", b"\x0e", b""])
            content[at : at + (len(new) or self.choice([1, 50, len(content)]))] = new
        return bytes(content)

    def file(self, sample, others=(), longest=100_000):
        text = self.text(sample, others, longest)
        if self.random() < 0.9:
            return as_bytes(text)
        return self.bytes(text.encode(self.choice(["utf-8", "utf-16", "cp1252"]), "replace"))

    def data(self, sample):
        """Leaves the syntax whole, so that the damage reaches the checks behind it."""
        top = [deepcopy(sample)]
        for _ in range(self.choice([1, 1, 1, 2, 3])):
            places = list(_places(top))
            (parent, key), (other, other_key), way = self.choice(places), self.choice(places), self.randrange(10)
            if way < 2 and (dated := [(p, k) for p, k in places if isinstance(p[k], str) and _DATE.match(p[k])]):
                parent, key = self.choice(dated)
                parent[key] = self.choice(TIMES)
            elif way < 5 and not isinstance(parent[key], dict | list):
                parent[key] = self.text(str(parent[key]), [str(other[other_key])[:200]])
            elif way < 7:
                parent[key] = deepcopy(self.choice(self.choice([SHAPES, NUMBERS, TIMES])))
            elif way == 7 or parent is top:
                parent[key] = deepcopy(other[other_key])
            elif way == 8:
                del parent[key]
            elif isinstance(parent, list):
                parent.append(deepcopy(parent[key]))
            else:
                parent[self.choice([self.text(key), str(other_key)])] = deepcopy(other[other_key])
        return top[0]

    def json(self, sample):
        if self.random() < 0.2:
            return self.file(json.dumps(sample))
        return json.dumps(self.data(sample)).encode()

    def archive(self, sample, part=""):
        """Either its own bytes, or the text of one file in it."""
        if self.random() < 0.3:
            return self.bytes(sample)
        files = unzipped(sample)
        name = self.choice([name for name in files if part in name] if self.random() < 0.8 else list(files))
        return zipped(files | {name: self.file(files[name].decode(errors="replace"))})


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def unzipped(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, 1)
    return file.getvalue()


def fuzz(read, make, quick, refusal=BadInput):
    """Gives `read` what `make` makes. Returns one example of each fault, by where it was raised."""
    faults, outcomes = {}, Counter()
    for seed in range(examples(quick)):
        given = make(Damage(seed))
        try:
            with patience():
                read(given)
            outcomes["read"] += 1
        except (Exception, Hang) as error:
            if isinstance(error, refusal) and _is_clear(error):
                outcomes["refused"] += 1
                continue
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if f"{os.sep}monitor{os.sep}" in frame.filename] or frames
            where = f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
            faults.setdefault(where, f"{where}, seed {seed}: {ascii(str(error))[:200]}, given {_short(given)}")
    print(dict(outcomes))
    assert outcomes["read"] or faults, "every input was refused, so the samples are no longer valid"
    return list(faults.values())


def _is_clear(error):
    """Python's own words for a failed conversion are no refusal, and a lone surrogate cannot be sent to anyone."""
    leaked = "invalid literal|Exceeds the limit|could not convert|to unpack|codec can't|null byte|[\ud800-\udfff]"
    return bool(str(error)) and not re.search(leaked, str(error))


def _short(given):
    return re.sub(r"(.{1,40}?)\1{9,}", r"<\1, many times>", ascii(given)[:3000])[:500]
