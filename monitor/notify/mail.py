"""One person's notices as one mail, in text and HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template, select_autoescape

from monitor.model.records.context import Context
from monitor.notify.sections import Section
from monitor.notify.sender import sender_of
from monitor.notify.stages import Directory
from monitor.notify.wording import Item, sections_of


class Link(NamedTuple):
    label: str
    url: str
    is_private: bool = False


@dataclass(frozen=True)
class Mail:
    id: str
    to: str
    sender: str
    reply_to: str | None
    office: str
    ask: str | None
    written: datetime
    sections: Sequence[Section]
    links: Sequence[Link] = ()

    @property
    def subject(self) -> str:
        first = self.sections[0]
        others = sum(len(section.entries) for section in self.sections[1:])
        return first.subject + (f" (and {others} more)" if others else "")

    @cached_property
    def text(self) -> str:
        return _template("mail.txt").render(mail=self)

    @property
    def text_to_keep(self) -> str:
        """Without the links that let their holder in."""
        text = self.text
        for link in self.links:
            text = text.replace(link.url, "(a private link)") if link.is_private else text
        return text

    @property
    def html(self) -> str:
        return _template("mail.html").render(mail=self)


def compose(
    name: str, to: str, items: Sequence[Item], links: Sequence[Link], context: Context, people: Directory, now: datetime
) -> Mail:
    settings = context.rules.settings
    staff = next(iter(people.in_role("staff")), None)
    return Mail(
        id=name,
        to=to,
        sender=sender_of(settings),
        reply_to=staff,
        office=settings.office,
        ask=settings.office_contact or staff,
        written=now.astimezone(context.rules.calendar.zone),
        sections=sections_of(items, context, to_staff=people.is_inside(to)),
        links=links,
    )


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("monitor.notify"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)
