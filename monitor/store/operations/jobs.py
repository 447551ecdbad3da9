"""How each person's long work stands. It is kept in files, so that noting it never waits for the database."""

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from os import utime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from monitor.model.fields import Role
from monitor.progress import Step
from monitor.store.operations import job_lock

FOLDER = "jobs"
KEPT_FOR = timedelta(days=1)


class Answer(BaseModel):
    """What the page would have sent, but for its body."""

    status: int
    headers: list[tuple[str, str]]
    at: datetime

    def header(self, name: str) -> str:
        return dict(self.headers).get(name, "")


class Job(BaseModel):
    key: str
    title: str
    roles: frozenset[Role]
    address: str | None
    """Of its page. A button has none."""
    only_reads: bool
    started: datetime
    step: Step | None = None
    answer: Answer | None = None
    is_stopped: bool = False
    """Its process ended, or it failed, with no answer."""
    is_seen: bool = False

    @property
    def is_running(self) -> bool:
        return not self.answer and not self.is_stopped


@dataclass(frozen=True)
class Jobs:
    """One person's."""

    folder: Path

    @staticmethod
    def of(home: Path, person_id: str) -> "Jobs":
        return Jobs(home / FOLDER / sha256(person_id.encode()).hexdigest()[:24])

    def lock(self, key: str) -> AbstractContextManager[bool]:
        """Held for as long as the work runs, so any process can tell whether it still does."""
        self.folder.parent.mkdir(mode=0o700, exist_ok=True)
        self.folder.mkdir(exist_ok=True)
        return job_lock.on_file(self.folder / f"{key}.lock")

    def body(self, key: str) -> Path:
        return self.folder / f"{key}.body"

    def save(self, job: Job) -> None:
        draft = self.folder / f"{job.key}.draft"
        draft.write_text(job.model_dump_json(), encoding="utf-8")
        draft.replace(self.folder / f"{job.key}.json")

    def mark_seen(self, key: str) -> None:
        with suppress(OSError):  # With a full disk, the answer can still be shown.
            (self.folder / f"{key}.seen").touch()

    def start_afresh(self, key: str) -> None:
        utime(self.folder / f"{key}.lock")  # Or an old one could be tidied away while it is held.
        for kind in ("json", "body", "seen"):
            (self.folder / f"{key}.{kind}").unlink(missing_ok=True)

    def one(self, key: str) -> Job | None:
        job = self.as_saved(key)
        if not job or not job.is_running:
            return job
        with self.lock(key) as is_free:
            job = self.as_saved(key)  # It may have ended just now.
        if job and is_free and not job.answer:
            job.is_stopped = True
        return job

    def as_saved(self, key: str) -> Job | None:
        if not key.isalnum():
            return None
        try:
            job = Job.model_validate_json((self.folder / f"{key}.json").read_bytes())
        except (OSError, ValidationError):
            return None
        job.is_seen = (self.folder / f"{key}.seen").exists()
        return job

    def unseen(self) -> list[Job]:
        found = (self.one(path.stem) for path in self.folder.glob("*.json"))
        return sorted((job for job in found if job and not job.is_seen), key=lambda job: job.started)


def tidy(home: Path, now: datetime) -> None:
    for path in (home / FOLDER).glob("*/*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < (now - KEPT_FOR).timestamp():
                path.unlink()
