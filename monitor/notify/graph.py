"""Sending through Microsoft Graph, from the mailbox that `mail_from` names."""

from base64 import b64encode
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from monitor.model.mail.notices import CHANNEL
from monitor.model.settings import Settings
from monitor.notify.advice import in_one_line
from monitor.notify.mail import Mail
from monitor.notify.tokens import graph_tokens, needed
from monitor.notify.transport import CONNECTIONS, SendError, as_bytes
from monitor.notify.web_calls import PATIENCE, body_of, call, fault_of

if TYPE_CHECKING:
    from requests import Response

_PATIENCE_FOR_A_MAIL = 600
"""As long as SMTP allows. Graph may still send a mail that we gave up on, and the next try would double it."""
_AS_MIME = {"Content-Type": "text/plain"}


class Graph:
    at_once = 1
    connections = CONNECTIONS

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @property
    def mailbox_url(self) -> str:
        mailbox = quote(needed(self._settings, "mail_from"), safe="@")
        return f"{self._settings.graph_url.rstrip('/')}/v1.0/users/{mailbox}"

    def reaches(self, to: str) -> bool:
        return not to.startswith(CHANNEL)

    def send(self, mail: Mail) -> None:
        reply = self._send_mail(b64encode(as_bytes(mail)), _PATIENCE_FOR_A_MAIL)
        if reply.status_code != 202:
            raise refusal(reply)

    def try_server(self) -> None:
        """Offers what is no mail. Graph has no other way to try a permission that only allows sending."""
        reply = self._send_mail(b"!", PATIENCE)
        if reply.status_code != 400:
            raise refusal(reply)

    def close(self) -> None:
        pass

    def request(self, method: str, url: str, patience: float = PATIENCE, **options: Any) -> "Response":
        """With a token, which is renewed once if it is refused."""
        tokens = graph_tokens(self._settings)
        for _ in range(2):
            token = tokens.get()
            reply = call(method, url, token, patience, **options)
            if reply.status_code in (401, 403):
                tokens.drop(token)
            if reply.status_code != 401:
                break
        return reply

    def _send_mail(self, content: bytes, patience: float) -> "Response":
        return self.request("POST", f"{self.mailbox_url}/sendMail", patience, data=content, headers=_AS_MIME)


def refusal(reply: "Response") -> SendError:
    """Whatever is not known to be about one mail counts as ours, so that no recipient is blamed for it."""
    error = body_of(reply).get("error")
    said = error if isinstance(error, dict) else {}
    code = str(said.get("code", ""))
    cause = in_one_line(f"Graph answered {reply.status_code} {code} {said.get('message', '')}")
    if code == "ErrorInvalidRecipients":
        return SendError(cause, permanent=True)
    if reply.status_code == 413 or code.startswith(("ErrorMimeContent", "ErrorMessageSizeExceeded")):
        return SendError(cause)
    return fault_of(reply, cause)
