"""Ways of sending a mail."""

import smtplib
import ssl
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import timedelta
from email.charset import QP, Charset
from email.message import Message
from email.mime.multipart import MIMEMultipart
from email.mime.nonmultipart import MIMENonMultipart
from email.utils import format_datetime, formataddr
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Protocol, cast
from urllib.parse import unquote, urlsplit

from monitor.model.mail.notices import CHANNEL
from monitor.notify import replies
from monitor.notify.advice import in_one_line, with_advice
from monitor.notify.mail import Mail

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
CONNECTIONS = 3  # As many as Microsoft 365 allows.
_PATIENCE = 20
_SHARING_SECONDS = 0.1
_END_OF_DATA = 600  # RFC 5321, 4.5.3.2.6. To give up sooner is to send a second copy.
_UTF8 = Charset("utf-8")
_UTF8.body_encoding = QP
_BOUNDARY = "=_part"  # Quoted-printable text can never hold "=_".


class SendError(Exception):
    def __init__(self, cause: str, permanent: bool = False) -> None:
        super().__init__(cause)
        self.permanent = permanent


class SenderFault(SendError):
    """No mail can go, whoever it is for: the server is out of reach, or refuses our sign-in, address or quota."""


class SlowDown(SenderFault):
    """We are sending too fast. `wait` is how long the server asks us to rest, if it says."""

    def __init__(self, cause: str, wait: timedelta | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Transport(Protocol):
    """One that has `connections` is given that many mails at a time, each on its own thread."""

    at_once: int
    """How many mails may be claimed together, and so be repeated after a crash."""

    def reaches(self, to: str) -> bool: ...

    def send(self, mail: Mail) -> None: ...

    def close(self) -> None:
        """End a round of sending."""


class Nowhere:
    """Accepts every mail and sends none, for the demo and for scenarios."""

    at_once = 50

    def reaches(self, to: str) -> bool:
        return True

    def send(self, mail: Mail) -> None:
        pass

    def close(self) -> None:
        pass


class Smtp:
    """Each thread that sends has a connection to itself."""

    at_once = 1
    connections = CONNECTIONS

    def __init__(
        self, url: str, greeting: str | None = None, sign_in: Callable[[smtplib.SMTP], None] | None = None
    ) -> None:
        """`sign_in` takes the place of the user and password in `url`."""
        self._sign_in = sign_in
        self._address = urlsplit(url)
        self._greeting = greeting
        self._idle: SimpleQueue[smtplib.SMTP] = SimpleQueue()
        self._unreachable: SendError | None = None
        self._made: list[smtplib.SMTP] = []
        self._connecting = Lock()
        self._is_full = False
        """Whether the server allows us no more connections than we have."""

    def reaches(self, to: str) -> bool:
        return not to.startswith(CHANNEL)

    def send(self, mail: Mail) -> None:
        server = self._begin_mail(mail.sender)
        try:
            _hand_over(server, mail)
        except SenderFault:
            server.close()  # Its sign-in may have run out, with the token.
            raise
        except SendError:
            try:
                server.rset()
            except OSError:
                server.close()
            raise
        except (OSError, UnicodeError) as error:
            server.close()
            raise SendError(_cause(error)) from None
        finally:
            if server.sock:
                self._idle.put(server)

    def try_server(self) -> None:
        """Signs in, and sends nothing."""
        self._idle.put(self._connect())
        self.close()

    def close(self) -> None:
        self._unreachable = None
        self._is_full = False
        while not self._idle.empty():
            with closing(self._idle.get()) as server, suppress(OSError):
                server.quit()

    def _begin_mail(self, sender: str) -> smtplib.SMTP:
        while True:
            # Servers end a connection that has been idle, or has carried many mails.
            with suppress(Empty, SenderFault):
                return _give_sender(self._idle.get(self._is_full, _SHARING_SECONDS), sender)
            server = self._connect_another()
            if server:
                return _give_sender(server, sender)

    def _connect_another(self) -> smtplib.SMTP | None:
        """None if we have to share those that we have."""
        with self._connecting:
            self._made = [server for server in self._made if server.sock]
            if self._made and self._is_full:
                return None
            try:
                self._made.append(self._connect())
            except SenderFault:
                if not self._made:
                    raise
                self._unreachable = None
                self._is_full = True
                return None
            return self._made[-1]

    def _connect(self) -> smtplib.SMTP:
        if self._unreachable:  # Do not wait for a dead server once for every recipient.
            raise self._unreachable
        url = self._address
        host = url.hostname or ""
        port = url.port or _PORTS[url.scheme]
        server: smtplib.SMTP | None = None
        try:
            if url.scheme == "smtps":
                server = smtplib.SMTP_SSL(
                    host, port, self._greeting, timeout=_PATIENCE, context=ssl.create_default_context()
                )
            else:
                server = smtplib.SMTP(host, port, self._greeting, timeout=_PATIENCE)
            if url.scheme == "smtp+starttls":
                server.starttls(context=ssl.create_default_context())
            server.ehlo_or_helo_if_needed()
            if self._sign_in:
                self._sign_in(server)
            elif url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
        except (OSError, UnicodeError, SenderFault) as error:
            if server:
                server.close()
            if isinstance(error, SenderFault):
                self._unreachable = error
                raise
            cause = f"cannot use the mail server at {host}:{port}: {_cause(error)}"
            self._unreachable = SlowDown(cause) if replies.is_too_fast(cause) else SenderFault(with_advice(cause))
            raise self._unreachable from None
        return server


def _give_sender(server: smtplib.SMTP, sender: str) -> smtplib.SMTP:
    """No recipient has been named yet, so any failure is ours."""
    try:
        _check(server.mail(sender), lambda reply: True)
    except SenderFault:
        server.close()
        raise
    except (OSError, UnicodeError) as error:
        server.close()
        raise SenderFault(f"the mail server did not take the From address: {_cause(error)}") from None
    return server


def _hand_over(server: smtplib.SMTP, mail: Mail) -> None:
    """Step by step, since the step at which it is refused says whose fault that is."""
    content = as_bytes(mail)
    _check(server.rcpt(mail.to), replies.is_senders_fault)
    assert server.sock
    server.sock.settimeout(_END_OF_DATA)
    try:
        answer = server.data(content)
    except smtplib.SMTPDataError as error:
        answer = (error.smtp_code, cast(bytes, error.smtp_error))
    server.sock.settimeout(_PATIENCE)
    _check(answer, replies.is_senders_after_data)


def _check(answer: tuple[int, bytes], is_ours: Callable[[str], bool]) -> None:
    code = answer[0]
    if code // 100 == 2:
        return
    reply = _cause(smtplib.SMTPResponseException(*answer))
    if replies.is_too_fast(reply):
        raise SlowDown(reply)
    if code == 421 or is_ours(reply):  # With 421 the server is going away.
        raise SenderFault(with_advice(reply))
    raise SendError(reply, permanent=code >= 500)


def as_bytes(mail: Mail) -> bytes:
    message = as_email(mail)
    return message.as_bytes(policy=message.policy.clone(linesep="\r\n", mangle_from_=False))


def as_email(mail: Mail) -> Message:
    # EmailMessage parses each header that it is given, which doubles the time to mail a storm's sites.
    message = MIMEMultipart("alternative", _BOUNDARY)
    message["From"] = formataddr((_as_header(mail.office), mail.sender))
    message["To"] = mail.to
    if mail.reply_to:
        message["Reply-To"] = mail.reply_to
    message["Subject"] = _as_header(mail.subject)
    message["Date"] = format_datetime(mail.written)
    message["Message-ID"] = f"<{mail.id}@{mail.sender.partition('@')[2]}>"
    message["Auto-Submitted"] = "auto-generated"
    for subtype, content in (("plain", mail.text), ("html", mail.html)):
        part = MIMENonMultipart("text", subtype)
        part.set_payload(content, _UTF8)
        message.attach(part)
    return message


def _as_header(text: str) -> str:
    """One line, in which nothing passes for an encoded word."""
    return " ".join(text.split()).replace("=?", "= ?")


def _cause(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return "its name, user and password may hold only ASCII characters"
    if isinstance(error, smtplib.SMTPResponseException):
        reply = error.smtp_error
        text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
        return in_one_line(f"{error.smtp_code} {text}")
    return str(error) or type(error).__name__
