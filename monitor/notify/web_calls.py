"""Calls to a mail provider's web services, whose failures are all the sender's."""

from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from monitor.clock import wall_clock
from monitor.model.retry_after import retry_after
from monitor.notify.advice import with_advice
from monitor.notify.transport import SenderFault, SlowDown

if TYPE_CHECKING:
    from requests import PreparedRequest, Response

PATIENCE = 20


def call(method: str, url: str, token: str | None = None, patience: float = PATIENCE, **options: Any) -> "Response":
    """Each has a connection of its own: when a kept one turns out dead, nobody knows whether the mail went."""
    import requests

    def sign(request: "PreparedRequest") -> "PreparedRequest":  # As `auth`, so that no .netrc takes its place.
        if token:
            request.headers["Authorization"] = f"Bearer {token}"
        return request

    host = urlsplit(url).hostname
    try:
        return requests.request(method, url, auth=sign, timeout=(PATIENCE, patience), allow_redirects=False, **options)
    except requests.exceptions.SSLError:
        cause = "its certificate is not trusted"
    except requests.Timeout:
        cause = "it did not answer in time"
    except (OSError, ValueError):
        cause = "the connection failed"
    raise SenderFault(with_advice(f"cannot reach {host}: {cause}"))


def body_of(reply: "Response") -> dict[str, Any]:
    """Empty if it is no JSON object, as when a proxy answers."""
    try:
        body = reply.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def fault_of(reply: "Response", cause: str) -> SenderFault:
    wait = retry_after(reply.headers.get("Retry-After", ""), wall_clock())
    if reply.status_code == 429 or (reply.status_code == 503 and wait is not None):
        return SlowDown(cause, wait)
    return SenderFault(with_advice(cause))
