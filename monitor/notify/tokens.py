"""Access tokens for the town's mailbox at Microsoft 365 or Google Workspace."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from threading import Lock
from time import monotonic
from urllib.parse import urlsplit

from monitor.clock import wall_clock
from monitor.model.settings import Settings
from monitor.notify.advice import in_one_line
from monitor.notify.transport import SenderFault
from monitor.notify.web_calls import body_of, call, fault_of

_EARLY = 300
"""How many seconds before its end a token is replaced."""
_HOUR = 3600
_GOOGLE_AUDIENCE = "https://oauth2.googleapis.com/token"
_GOOGLE_SCOPE = "https://mail.google.com/"


class Tokens:
    """Keeps one token for all threads. It raises `SenderFault` when none can be had."""

    def __init__(self, url: str, grant: Callable[[], dict[str, str]]) -> None:
        self._url = url
        self._grant = grant
        self._lock = Lock()
        self._token = ""
        self._renew_at = 0.0

    def get(self) -> str:
        with self._lock:
            if not self._token or monotonic() >= self._renew_at:
                self._fetch()
            return self._token

    def drop(self, refused: str) -> None:
        """The next `get` fetches another, unless some thread already has. Only a new one holds a new permission."""
        with self._lock:
            if self._token == refused:
                self._token = ""

    def _fetch(self) -> None:
        asked = monotonic()
        reply = call("POST", self._url, data=self._grant())
        body = body_of(reply)
        token = body.get("access_token")
        if reply.status_code != 200 or not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token):
            said = f"{body.get('error', reply.status_code)} {body.get('error_description', '')}"
            cause = in_one_line(said.partition("Trace ID:")[0]).rstrip(".")
            raise fault_of(reply, f"{urlsplit(self._url).hostname} gave no token: {cause}")
        stated = str(body.get("expires_in"))
        life = int(stated) if re.fullmatch(r"[0-9]{1,9}", stated) else _HOUR
        self._token = token
        self._renew_at = asked + max(life - _EARLY, life / 2)


def graph_tokens(settings: Settings) -> Tokens:
    return _for_app(settings, settings.graph_url)


def mailbox_tokens(settings: Settings) -> Tokens:
    """For XOAUTH2, over SMTP or IMAP."""
    if settings.mail_way == "google_smtp":
        return _google(needed(settings, "google_key"), needed(settings, "mail_from"))
    return _for_app(settings, settings.outlook_url)


def xoauth2(mailbox: str, token: str) -> str:
    """Before base64."""
    return f"user={mailbox}\x01auth=Bearer {token}\x01\x01"


def needed(settings: Settings, name: str) -> str:
    value: str | None = getattr(settings, name)
    if not value:
        raise SenderFault(f"{name} is not set. Give it under Settings, Mail server")
    return value


def _for_app(settings: Settings, service: str) -> Tokens:
    url = f"{settings.microsoft_login_url.rstrip('/')}/{needed(settings, 'microsoft_tenant')}/oauth2/v2.0/token"
    scope = f"{service.rstrip('/')}/.default"
    return _microsoft(url, needed(settings, "microsoft_client_id"), needed(settings, "microsoft_secret"), scope)


# A transport is made for each round of sending. These caches let a token last until it ends or a setting changes.
@lru_cache(maxsize=4)
def _microsoft(url: str, client_id: str, secret: str, scope: str) -> Tokens:
    grant = {"grant_type": "client_credentials", "client_id": client_id, "client_secret": secret, "scope": scope}
    return Tokens(url, lambda: grant)


@lru_cache(maxsize=4)
def _google(key_file: str, mailbox: str) -> Tokens:
    """A service account that acts as the mailbox, by domain-wide delegation (RFC 7523)."""
    key = json.loads(key_file)

    def grant() -> dict[str, str]:
        now = int(wall_clock().timestamp())
        claims = {"iss": key["client_email"], "sub": mailbox, "scope": _GOOGLE_SCOPE, "aud": _GOOGLE_AUDIENCE}
        assertion = _signed(claims | {"iat": now, "exp": now + _HOUR}, key["private_key"])
        return {"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion": assertion}

    return Tokens(key["token_uri"], grant)


def _signed(claims: dict[str, object], private_key: str) -> str:
    from joserfc import jwt
    from joserfc.errors import JoseError
    from joserfc.jwk import RSAKey

    try:
        return jwt.encode({"alg": "RS256"}, claims, RSAKey.import_key(private_key))
    except (JoseError, ValueError, TypeError):
        raise SenderFault("the private key in google_key is damaged. Give the whole key file again") from None
