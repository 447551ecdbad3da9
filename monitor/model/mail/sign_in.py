"""What IT hands over so that the service can sign in to Microsoft 365 or Google Workspace. No error repeats it."""

import json
import re
from typing import Annotated

from monitor.model.fields import written

GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
AN_ID = "11111111-2222-3333-4444-555555555555"


def _tenant(text: str) -> str:
    if not GUID.fullmatch(text) and not re.fullmatch(r"[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+", text):
        raise ValueError(f"should be an ID such as {AN_ID}, or a domain such as city.onmicrosoft.com")
    return text.lower()


def parse_guid(text: str) -> str:
    if not GUID.fullmatch(text):
        raise ValueError(f"should be an ID such as {AN_ID}")
    return text.lower()


def _client_secret(text: str) -> str:
    if GUID.fullmatch(text):  # Entra shows the two side by side.
        raise ValueError("is the secret's ID. Ask IT for its Value, which is shown only when the secret is made")
    return text


def _google_key(text: str) -> str:
    try:
        key = json.loads(text)
        kept = {name: key[name] for name in ("client_email", "private_key", "token_uri")}
        is_sound = all(isinstance(value, str) for value in kept.values()) and kept["token_uri"].startswith("https://")
    except (ValueError, KeyError, TypeError, RecursionError):
        is_sound = False
    if not is_sound:
        raise ValueError("should be the whole of a service account's JSON key file, from { to }")
    return json.dumps(kept)


Tenant = Annotated[str, written(_tenant, AN_ID)]
ClientId = Annotated[str, written(parse_guid, AN_ID)]
ClientSecret = Annotated[str, written(_client_secret, "a-long-random-secret")]
GoogleKey = Annotated[str, written(_google_key, '{"client_email": "", "private_key": "", "token_uri": "https://"}')]
