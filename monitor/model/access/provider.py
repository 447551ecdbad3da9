"""The provider of single sign-on, as the settings name it."""

import re
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from monitor.model.errors import BadInput
from monitor.model.fields import written
from monitor.model.mail.sign_in import AN_ID, GUID, parse_guid

GOOGLE = "https://accounts.google.com"


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    tenant: str | None
    """Microsoft Entra's, which each token must name."""
    domains: tuple[str, ...]
    """Google Workspace's, one of which each token must name."""

    @property
    def name(self) -> str:
        return "Microsoft" if self.tenant else "Google" if self.domains else urlsplit(self.issuer).hostname or ""


def provider_of(
    issuer: str | None, client_id: str | None, client_secret: str | None, tenant: str | None, domains: str | None
) -> Provider | None:
    """Refuses settings that are half made, or that would let in the whole world's accounts."""
    if not (issuer or client_id or client_secret or tenant or domains):
        return None
    if tenant and domains:
        raise BadInput("is for Google, and cannot go with Microsoft's sso_tenant", "sso_domains")
    if not issuer and (tenant or domains):
        issuer = microsoft_issuer(tenant) if tenant else GOOGLE
    if not issuer:
        raise BadInput("is required, unless sso_tenant or sso_domains is set", "sso_issuer")
    is_microsoft = "microsoftonline" in (urlsplit(issuer).hostname or "")
    if is_microsoft and not tenant:
        raise BadInput("is Microsoft's, so the tenant must be given too", "sso_issuer")
    if tenant and tenant not in issuer:
        raise BadInput(
            f"should hold the tenant's ID, as in https://login.microsoftonline.us/{tenant}/v2.0", "sso_issuer"
        )
    if issuer == GOOGLE and not domains:
        raise BadInput("is Google's, so the domains must be given too", "sso_issuer")
    if not client_id:
        raise BadInput("is required for single sign-on", "sso_client_id")
    if not client_secret:
        raise BadInput("is required for single sign-on", "sso_client_secret")
    if is_microsoft and GUID.fullmatch(client_secret):  # Entra shows the two side by side.
        raise BadInput("is the secret's ID. Ask IT for its Value", "sso_client_secret")
    return Provider(issuer, client_id, client_secret, tenant, tuple((domains or "").split()))


def microsoft_issuer(tenant: str) -> str:
    return f"https://login.microsoftonline.com/{tenant}/v2.0"


def is_protected(url: str) -> bool:
    """Whether what is sent there is safe from the network: by TLS, or by not leaving this machine."""
    try:
        parts = urlsplit(url)
        if not re.fullmatch(r"https?://[!-~]+", url) or not parts.hostname or parts.username or parts.port == 0:
            return False
        return parts.scheme == "https" or parts.hostname == "localhost" or ip_address(parts.hostname).is_loopback
    except ValueError:
        return False


def _issuer(text: str) -> str:
    if not is_protected(text) or set(text) & set("?#"):
        raise ValueError("should be an address that starts with https://")
    return text.removesuffix("/.well-known/openid-configuration").rstrip("/")


def _domains(text: str) -> str:
    names = [name.removeprefix("@") for name in re.findall(r"[^\s,;]+", text.lower())]
    if not names or not all(re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)+", name) for name in names):
        raise ValueError("should be one or more names such as city.example")
    return " ".join(names)


Issuer = Annotated[str, written(_issuer, "https://sign-in.city.example")]
TenantId = Annotated[str, written(parse_guid, AN_ID)]
"""A token names it only by its ID, and `common` is everyone's."""
Domains = Annotated[str, written(_domains, "city.example")]
