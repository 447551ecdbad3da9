"""Staff's alerts by text message, chat or webhook, through Apprise."""

import logging
from collections.abc import Mapping
from typing import TYPE_CHECKING

from monitor.model.mail.notices import CHANNEL
from monitor.notify.mail import Mail
from monitor.notify.transport import SendError

if TYPE_CHECKING:
    from apprise import NotifyBase

_PATIENCE = 30
_MAX_ENTRIES = 5
_BRIEF_FACTS = ("By when", "Was due", "Last reading", "Not believed")
_INERT = str.maketrans({"<": "(", ">": ")", "[": "(", "]": ")", "@": "(at)"})
"""Chat services read these as links, markup and calls to everyone."""

# Apprise's messages, and those of the libraries under it, can quote an address, which is the secret.
for _name in ("apprise", "urllib3"):
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())


class Channels:
    at_once = 1

    def __init__(self, urls: Mapping[str, str]) -> None:
        self._urls = {CHANNEL + name: url for name, url in urls.items()}

    def reaches(self, to: str) -> bool:
        return to in self._urls

    def send(self, mail: Mail) -> None:
        from apprise import Apprise

        service = service_at(self._urls[mail.to])
        if not service:
            raise SendError("Apprise does not understand this channel's address", permanent=True)
        title, body = (text.translate(_INERT) for text in (mail.subject, brief(mail)))
        with Apprise(service).notify(body, title, body_format="text", timeout=_PATIENCE) as result:
            if not result:
                raise SendError(f"{service.service_name} did not take the message, or could not be reached")

    def close(self) -> None:
        pass


def service_at(url: str) -> "NotifyBase | None":
    from apprise import Apprise

    return Apprise.instantiate(url)


def brief(mail: Mail) -> str:
    """Short enough to read on a locked phone."""
    lines = []
    for section in mail.sections:
        lines += [f"{section.heading}. {section.lead}".strip()]
        for title, place, facts in section.entries[:_MAX_ENTRIES]:
            details = [f"{label}: {value}" for label, value in facts if label in _BRIEF_FACTS]
            lines.append(". ".join(["- " + ", ".join(filter(None, [title, place])), *details[:1]]))
        more = len(section.entries[_MAX_ENTRIES:])
        if more:
            lines.append(f"And {more} more.")
    return "\n".join([*lines, *(link.url for link in mail.links if not link.is_private)])
