"""Ways of sending a mail."""

import smtplib
import ssl
from contextlib import suppress
from email.charset import QP, Charset
from email.message import Message
from email.mime.multipart import MIMEMultipart
from email.mime.nonmultipart import MIMENonMultipart
from email.utils import format_datetime, formataddr
from typing import Protocol
from urllib.parse import unquote, urlsplit

from monitor.model.mail.notices import CHANNEL
from monitor.notify.mail import Mail

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_PATIENCE = 20
_UTF8 = Charset("utf-8")
_UTF8.body_encoding = QP
_BOUNDARY = "=_part"  # Quoted-printable text can never hold "=_".


class SendError(Exception):
    def __init__(self, cause: str, permanent: bool = False) -> None:
        super().__init__(cause)
        self.permanent = permanent


class Transport(Protocol):
    at_once: int
    """How many mails may be claimed together, and so be repeated after a crash."""

    def reaches(self, to: str) -> bool: ...

    def send(self, mail: Mail) -> None: ...

    def close(self) -> None:
        """End a round of sending."""


class Nowhere:
    """Accepts every mail and sends none, for the demo and for scenarios."""

    at_once = 500

    def reaches(self, to: str) -> bool:
        return True

    def send(self, mail: Mail) -> None:
        pass

    def close(self) -> None:
        pass


class Smtp:
    at_once = 1

    def __init__(self, url: str) -> None:
        self._address = urlsplit(url)
        self._server: smtplib.SMTP | None = None
        self._unreachable: SendError | None = None

    def reaches(self, to: str) -> bool:
        return not to.startswith(CHANNEL)

    def send(self, mail: Mail) -> None:
        message = as_email(mail)
        server = self._connected()
        try:
            server.send_message(message, mail.sender, [mail.to])
        except smtplib.SMTPRecipientsRefused as error:
            raise self._refusal(*error.recipients[mail.to]) from None
        except smtplib.SMTPDataError as error:
            raise self._refusal(error.smtp_code, error.smtp_error) from None
        except OSError as error:
            self._hang_up()
            raise SendError(_cause(error)) from None

    def try_server(self) -> None:
        """Signs in, and sends nothing."""
        self._connected()
        self.close()

    def close(self) -> None:
        self._unreachable = None
        if self._server:
            with suppress(OSError):
                self._server.quit()
        self._hang_up()

    def _refusal(self, code: int, reply: bytes | str) -> SendError:
        if code == 421:  # The server has hung up.
            self._hang_up()
        return SendError(_cause(smtplib.SMTPResponseException(code, reply)), permanent=code >= 500 and code != 530)

    def _hang_up(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    def _connected(self) -> smtplib.SMTP:
        if self._unreachable:  # Do not wait for a dead server once for every recipient.
            raise self._unreachable
        if self._server:
            return self._server
        url = self._address
        host = url.hostname or ""
        port = url.port or _PORTS[url.scheme]
        try:
            if url.scheme == "smtps":
                self._server = smtplib.SMTP_SSL(host, port, timeout=_PATIENCE, context=ssl.create_default_context())
            else:
                self._server = smtplib.SMTP(host, port, timeout=_PATIENCE)
            if url.scheme == "smtp+starttls":
                self._server.starttls(context=ssl.create_default_context())
            if url.username:
                self._server.login(unquote(url.username), unquote(url.password or ""))
        except (OSError, UnicodeError) as error:
            self._hang_up()
            self._unreachable = SendError(f"cannot use the mail server at {host}:{port}: {_cause(error)}")
            raise self._unreachable from None
        return self._server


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
        return f"{error.smtp_code} {' '.join(text.replace(chr(0), '').split())}"[:300]
    return str(error) or type(error).__name__
