"""Forms as data. One with an error comes back with all that was typed, and points at the field."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from secrets import token_hex
from threading import BoundedSemaphore
from typing import Any, Literal

from fastapi import Response
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError
from starlette.datastructures import UploadFile

from monitor.actions.records.imports import Imported
from monitor.actions.records.uploads import MAX_FILES, keep_upload
from monitor.ingest.text import MB
from monitor.ingest.uploads import LARGEST_MB, read_pdf, read_photo
from monitor.model.errors import BadInput, Doubtful, Outdated, Problem, RestsOn, TooOften
from monitor.model.fields import sentence
from monitor.reports.records.references import without_ids
from monitor.store.database import Busy
from monitor.store.records import files
from monitor.web.busy.answers import RETRY_AFTER, why_unavailable
from monitor.web.page_request import PageRequest

Kind = Literal[
    "text", "email", "number", "password", "new-password", "code", "area", "lines", "date", "moment",
    "select", "radios", "checks", "check", "photos", "documents", "file", "files",
]  # fmt: skip
Entered = dict[str, Any]
PHOTO_HINT = f"Up to {MAX_FILES}, each at most {LARGEST_MB} MB: JPEG, PNG, WebP or HEIC."
_VERBS = ("is ", "are ", "should ", "must ", "cannot ", "needs ", "did ", "holds ")


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    kind: Kind = "text"
    hint: str = ""
    required: bool = False
    choices: Mapping[str, str] = field(default_factory=dict)
    """For text, these are only suggestions."""
    fixed: bool = False
    """Shown, but not open to change."""
    only_for: str = ""
    """Shown only while one of these values is chosen in its group."""
    also: tuple[str, ...] = ()
    """Other names under which an error belongs to it."""


PHOTOS = Field("photos", "Photos", "photos", PHOTO_HINT)
DOCUMENTS = Field("documents", "Documents", "documents", f"PDF, each at most {LARGEST_MB} MB.")


@dataclass(frozen=True)
class Group:
    legend: str
    fields: Sequence[Field]
    folded: bool = False
    style: str = ""


@dataclass(frozen=True)
class Preview:
    """What saving would do. The form is shown again with this above it."""

    values: Mapping[str, Any]
    hidden: Mapping[str, str] = field(default_factory=dict)
    """Sent back with the form, such as the state that it was worked out from."""


@dataclass
class Form:
    request: PageRequest
    title: str
    parts: Sequence[Field | Group]
    initial: Mapping[str, Any] = field(default_factory=dict)
    submit: str = "Save"
    lead: str = ""
    back: str | None = None
    hidden: Mapping[str, object] = field(default_factory=dict)
    """Sent back as they were first shown, such as the version being edited."""
    template: str = "form.html"
    extra: Mapping[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    is_doubted: bool = field(default=False, init=False)
    """Whether the errors are questions, which the user may answer by confirming."""
    rests_on: str | None = field(default=None, init=False)
    """The entry that stands in the way."""
    _uploaded: dict[str, list[str]] = field(default_factory=dict)

    @property
    def fields(self) -> list[Field]:
        return [one for part in self.parts for one in (part.fields if isinstance(part, Group) else [part])]

    @property
    def is_posted(self) -> bool:
        return self.request.http.method == "POST"

    @property
    def fingerprint(self) -> str:
        names = [name for one in self.fields for name in (one.name, f"{one.name}-time")]
        return sha256(repr([list(filter(None, self.values(name))) for name in names]).encode()).hexdigest()

    @property
    def is_previewed(self) -> bool:
        """Whether the user has seen the effect of exactly these entries."""
        return self.request.posted("previewed") == self.fingerprint

    @property
    def is_confirmed(self) -> bool:
        """Whether the user has been asked about exactly these entries, and stands by them."""
        return self.request.posted("confirmed") == self.fingerprint

    def values(self, name: str) -> list[str]:
        if self.is_posted and not any(one.name == name and one.fixed for one in self.fields):
            return list(dict.fromkeys(self.request.all_posted(name) + self._uploaded.get(name, [])))
        value = self.initial.get(name)
        return [str(one) for one in (value if isinstance(value, list | tuple) else [value]) if one]

    def kept_files(self, name: str) -> dict[str, str]:
        with self.request.town.view() as session:
            found = files.named(session.db, self.values(name))
        return {file_id: file.name for file_id, file in found.items() if file.uploaded_by == self.request.by}

    def handle(self, save: Callable[[Entered], Response | Preview]) -> Response:
        if not self.is_posted:
            return self._show(self.hidden)
        hidden: Mapping[str, object] = {name: self.request.posted(name) for name in self.hidden}
        try:
            if self.request.is_turned_away:
                raise Busy
            result = save(self._read())
        except (OSError, OperationalError) as error:
            return self._hand_back(hidden, error)
        except Outdated as error:
            self.errors[""] = f"{error} Your entries are kept below. Saving again puts them in place of theirs."
            return self._show(self.hidden, 409)
        except BadInput as error:
            self._place(error)
            self.is_doubted = isinstance(error, Doubtful)
            self.rests_on = error.entry_id if isinstance(error, RestsOn) else None
            return self._show(hidden, 429 if isinstance(error, TooOften) else 422)
        if isinstance(result, Preview):
            return self._show({**hidden, **result.hidden, "previewed": self.fingerprint}, preview=result.values)
        return result

    def _hand_back(self, hidden: Mapping[str, object], error: Exception) -> Response:
        self.errors[""] = f"{sentence(why_unavailable(error))}. Your entries are kept below."
        files_sent = [one for _, one in self.request.form.multi_items() if isinstance(one, UploadFile) and one.filename]
        if len(files_sent) > sum(map(len, self._uploaded.values())):
            self.errors[""] += " Choose your files again."
        response = self._show(hidden, 503)
        response.headers.update(RETRY_AFTER)
        return response

    def _show(self, hidden: Mapping[str, object], status: int = 200, preview: object = None) -> Response:
        if self.errors and self.request.wants_json:
            return JSONResponse({"errors": self.errors}, status)
        return self.request.render(
            self.template, self.title, status, form=self, hidden=hidden, preview=preview, **self.extra
        )

    def _read(self) -> Entered:
        entered: Entered = {}
        problems: list[Problem] = []
        for one in self.fields:
            if not one.fixed:
                problems += self._keep_uploads(one)
                value = self._value(one)
                entered[one.name] = value
                if one.required and not value:
                    problems.append(Problem((one.name,), "is required"))
                elif one.kind in ("select", "radios") and value and value not in one.choices:
                    problems.append(Problem((one.name,), "is no longer one of the choices"))
        if problems:
            raise BadInput.of(problems)
        return entered

    def _value(self, one: Field) -> Any:
        text = "".join(self.values(one.name)[-1:])
        if one.kind in ("checks", "photos", "documents"):
            return self.values(one.name)
        if one.kind == "lines":
            return [line.strip() for line in text.splitlines() if line.strip()]
        if one.kind == "moment" and text:
            time = self.request.posted(f"{one.name}-time")
            if time:
                return f"{text} {time}"
        return bool(text) if one.kind == "check" else text if "password" in one.kind else text.strip()

    def _keep_uploads(self, one: Field) -> Iterator[Problem]:
        if one.kind in ("photos", "documents"):
            for upload in self.request.form.getlist(one.name):
                if isinstance(upload, UploadFile) and upload.filename:
                    try:
                        self._uploaded.setdefault(one.name, []).append(keep_file(self.request, upload, one.kind))
                    except BadInput as error:
                        yield Problem((one.name,), str(error))

    def _place(self, error: BadInput) -> None:
        named = {name: one for one in self.fields for name in (one.name, *one.also) if not one.fixed}
        problems = error.problems
        if self.request.signed_in:  # A refusal may repeat what was typed, and an owner must not look up ids that way.
            with self.request.town.view() as session:
                problems = [Problem(place, without_ids(session, cause)) for place, cause in problems]
        for place, cause in problems:
            one = next((named[step] for step in reversed(place) if isinstance(step, str) and step in named), None)
            name = one.name if one else ""
            text = f"{one.label}{' ' if cause.startswith(_VERBS) else ': '}{cause}" if one else sentence(cause)
            if name not in self.errors:
                self.errors[name] = text
            elif not one or isinstance(error, Doubtful):  # One tick answers every doubt, so each is shown.
                self.errors[name] = f"{self.errors[name].removesuffix('.')}. {text}"


def effect_preview(effect: Imported, notes: Sequence[str]) -> Preview:
    """For a change that has no schedules to show."""
    return Preview({"effect": effect, "notes": notes, "schedules": []})


_in_memory = BoundedSemaphore(2)  # Other uploads wait on the disk.


def keep_file(request: PageRequest, upload: UploadFile, kind: str) -> str:
    read = read_photo if kind == "photos" else read_pdf
    with _in_memory:
        content = read(upload.filename or "", upload.file.read(LARGEST_MB * MB + 1))
        if request.is_stranger and content.display:  # Only the small copy, so that strangers cannot fill the disk.
            content = content._replace(media_type="image/jpeg", original=content.display)
        return keep_upload(request.town, content, request.by, request.holder.party.id if request.holder else None)


def new_key() -> dict[str, str]:
    """A hidden field by which a form that is sent twice is known."""
    return {"key": token_hex(12)}


def posted_key(request: PageRequest) -> str:
    key = request.posted("key")
    if not re.fullmatch(r"[0-9a-f]{24}", key):
        raise BadInput("This form is incomplete. Reload it and try again.")
    return key


def posted_version(request: PageRequest, name: str = "version") -> int:
    with suppress(ValueError):
        return int(request.posted(name))
    return 0
