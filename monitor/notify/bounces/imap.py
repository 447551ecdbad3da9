"""A mailbox that is read over IMAP. Its place is the folder's UIDVALIDITY and the last UID that was read."""

import imaplib
import re
import ssl
from base64 import b64encode
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import Any
from urllib.parse import unquote, urlsplit

from monitor.model.settings import Settings
from monitor.notify.advice import in_one_line
from monitor.notify.bounces.mailbox import LOOK_BACK, Batch, MailboxError
from monitor.notify.bounces.reports import LONGEST, may_be_report
from monitor.notify.tokens import Tokens, mailbox_tokens, xoauth2
from monitor.notify.transport import SendError

_PORTS = {"imap": 143, "imap+starttls": 143, "imaps": 993}
_PATIENCE = 20
_AT_ONCE = 50
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Imap:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._address = urlsplit(settings.imap_url or "")
        self._host = self._address.hostname or ""
        self._port = self._address.port or _PORTS[self._address.scheme]
        self._user = unquote(self._address.username or "") or settings.mail_from or ""
        self.name = f"{settings.imap_folder} of {self._user} at {self._host}:{self._port}"

    def try_reading(self) -> None:
        with self._opened():
            pass

    def read(self, place: str, now: datetime) -> Generator[Batch, None, None]:
        with self._opened() as server:
            validity = _number(server, "UIDVALIDITY")
            newest = _number(server, "UIDNEXT") - 1
            known, _, last = place.partition(" ")
            after = int(last) if known == str(validity) else 0
            since = now - LOOK_BACK
            wanted = f"UID {after + 1}:*" if after else f"SINCE {since.day}-{_MONTHS[since.month - 1]}-{since.year}"
            found = b" ".join(filter(None, _ok(server.uid("SEARCH", wanted))))
            # A range that ends in * holds the last mail, even if that is below its start.
            uids = sorted(uid for uid in map(int, found.split()) if uid > after)
            for start in range(0, len(uids), _AT_ONCE):
                some = uids[start : start + _AT_ONCE]
                heads = _fetch(server, some, "BODY.PEEK[HEADER.FIELDS (CONTENT-TYPE FROM RETURN-PATH)]")
                likely = [uid for uid, head in heads.items() if may_be_report(head.decode("latin-1"))]
                mails = _fetch(server, likely, f"BODY.PEEK[]<0.{LONGEST}>")
                yield Batch(list(mails.values()), f"{validity} {some[-1]}")
            if not uids:
                yield Batch([], f"{validity} {after or max(newest, 0)}")

    @contextmanager
    def _opened(self) -> Iterator[imaplib.IMAP4]:
        server: imaplib.IMAP4 | None = None
        try:
            if self._address.scheme == "imaps":
                context = ssl.create_default_context()
                server = imaplib.IMAP4_SSL(self._host, self._port, ssl_context=context, timeout=_PATIENCE)
            else:
                server = imaplib.IMAP4(self._host, self._port, timeout=_PATIENCE)
            if self._address.scheme == "imap+starttls":
                server.starttls(ssl.create_default_context())
            self._sign_in(server)
            _ok(server.select(_quoted(_in_utf7(self._settings.imap_folder)), readonly=True))
            yield server
            with suppress(OSError, imaplib.IMAP4.error):
                server.logout()
        except (OSError, ValueError, SendError, imaplib.IMAP4.error) as error:
            raise MailboxError(_cause(error)) from None
        finally:
            if server:
                with suppress(OSError):
                    server.shutdown()

    def _sign_in(self, server: imaplib.IMAP4) -> None:
        password = unquote(self._address.password or "")
        if self._settings.bounces_way == "imap_oauth":
            self._sign_in_by_token(server, mailbox_tokens(self._settings))
        elif not password:
            raise MailboxError("imap_url has no user and password")
        elif re.fullmatch(r"[ -~]+", self._user + password):
            server.login(_quoted(self._user), password)
        else:  # LOGIN takes only ASCII.
            _authenticate(server, "PLAIN", f"\0{self._user}\0{password}")

    def _sign_in_by_token(self, server: imaplib.IMAP4, tokens: Tokens) -> None:
        if self._address.scheme == "imap":
            raise MailboxError("a token is sent only over TLS")
        token = tokens.get()
        try:
            _authenticate(server, "XOAUTH2", xoauth2(self._user, token))
        except imaplib.IMAP4.error:
            tokens.drop(token)
            _authenticate(server, "XOAUTH2", xoauth2(self._user, tokens.get()))


def _authenticate(server: imaplib.IMAP4, mechanism: str, proof: str) -> None:
    answers = iter([proof.encode()])
    # A refusal may come as a second challenge, which wants an empty answer.
    server.authenticate(mechanism, lambda challenge: next(answers, b""))


def _fetch(server: imaplib.IMAP4, uids: Sequence[int], part: str) -> dict[int, bytes]:
    """A server may give the UID before the part or after it, and may slip in news of other mail."""
    pieces = _ok(server.uid("FETCH", ",".join(map(str, uids)), f"(UID {part})")) if uids else []
    found = {}
    for piece, following in zip(pieces, [*pieces[1:], b""], strict=False):
        if isinstance(piece, tuple):
            uid = re.search(rb"\bUID (\d+)", piece[0] + (following if isinstance(following, bytes) else b""))
            if uid:
                found[int(uid[1])] = piece[1]
    return found


def _ok(reply: tuple[str, list[Any]]) -> list[Any]:
    status, data = reply
    if status != "OK":
        raise imaplib.IMAP4.error(data[-1])
    return data


def _number(server: imaplib.IMAP4, name: str) -> int:
    return int(server.response(name)[1][-1] or 0)


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def _in_utf7(folder: str) -> str:
    """IMAP's own spelling of a folder's name (RFC 3501, 5.1.3)."""

    def encoded(run: re.Match[str]) -> str:
        return f"&{b64encode(run[0].encode('utf-16-be'), b'+,').decode().rstrip('=')}-"

    return re.sub(r"[^ -~]+", encoded, folder.replace("&", "&-"))


def _cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLError) and error.reason == "WRONG_VERSION_NUMBER":
        return "that port does not start with TLS. Use port 993, or choose STARTTLS"
    said = error.args[0] if error.args else None
    return in_one_line(said.decode(errors="replace") if isinstance(said, bytes) else str(error) or type(error).__name__)
