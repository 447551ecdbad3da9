"""A town's settings, and the rules that they make together with its pack."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from hashlib import sha256
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Annotated, assert_never
from urllib.parse import urlsplit

from pydantic import Field, GetPydanticSchema

from monitor.model.calendar import Calendar
from monitor.model.fields import Day, Elapsed, Email, Line, Many, Text, Value, written
from monitor.model.gauges.devices import Devices
from monitor.model.hours import Hours
from monitor.model.obligations.schedule import Schedule
from monitor.model.obligations.timing import AfterRain, AsNeeded, ByDate, Every, InSeasons, InSteps, PastLimit, Unread
from monitor.model.pack import Pack, ZoneName
from monitor.model.permits.rules import Price
from monitor.model.permits.standards import Name
from monitor.model.spans import Span
from monitor.model.times import parse_zone


def _url(*schemes: str) -> GetPydanticSchema:
    def read(text: str) -> str:
        # The address may hold a password, so no error repeats it.
        try:
            parts = urlsplit(text)
            sound = parts.scheme in schemes and (parts.port is None or parts.port > 0)
        except ValueError:
            sound = False
        if not sound or not (parts.hostname or parts.scheme in ("sqlite", "postgresql", "postgres")):
            raise ValueError(
                f"should start with {' or '.join(f'{scheme}://' for scheme in schemes)} and name a host; "
                "write any @, :, / or # in a password as %40, %3A, %2F or %23"
            )
        return text

    return written(read, f"{schemes[0]}://example.org")


def _tiles(text: str) -> str:
    if text.lower() == "none":
        return "none"
    if not re.fullmatch(r"https?://(\{s\}\.)?[A-Za-z0-9.-]+(:\d+)?/\S*\{z\}\S*", text):
        raise ValueError("should be an address such as https://tiles.example/{z}/{x}/{y}.png, or 'none'")
    return text


def _channel_name(text: str) -> str:
    if not re.fullmatch(r"[\w-]{1,40}", text):
        raise ValueError("should be a short name of letters, digits and hyphens, such as on-call")
    return text


def _channel_url(text: str) -> str:
    if not re.fullmatch(r"\w+://\S+", text):  # It holds a secret, so no error repeats it.
        raise ValueError("should be an Apprise address, such as slack://... or twilio://...")
    return text


def _network(text: str) -> IPv4Network | IPv6Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise ValueError("should be an address such as 10.0.0.5, or a network such as 10.0.0.0/24") from None


ChannelName = Annotated[str, written(_channel_name, "on-call")]
ChannelUrl = Annotated[str, written(_channel_url, "json://example.org/hook")]


class Settings(Value):
    pack: Text = "lake-mills"
    timezone: ZoneName | None = None
    closed_days: Many[Day] | None = None
    dry_gap: Elapsed | None = None
    release_needs_approval: bool = True
    office: Line = "Stormwater office"
    office_contact: Line | None = None
    office_address: Text | None = None
    mail_from: Email | None = None
    link_lasts: Elapsed = Span(90, "day")
    public_results: bool = False
    map_tiles: Annotated[str, written(_tiles, "none")] = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
    map_credit: Line = "© OpenStreetMap contributors"
    base_url: Annotated[str, _url("https", "http")] | None = None
    trusted_proxies: Many[Annotated[IPv4Network | IPv6Network, written(_network, "10.0.0.0/24")]] = ()
    database_url: Annotated[str, _url("postgresql", "postgres", "postgresql+psycopg", "sqlite")] | None = Field(
        default=None, repr=False
    )
    smtp_url: Annotated[str, _url("smtp", "smtp+starttls", "smtps")] | None = Field(default=None, repr=False)
    mqtt_url: Annotated[str, _url("mqtt", "mqtts")] | None = Field(default=None, repr=False)
    mqtt_ca_file: Text | None = None
    messages_per_hour: Annotated[int, Field(ge=1)] = 3600
    devices: Text | None = None
    channels: dict[ChannelName, ChannelUrl] = Field(default={}, repr=False)
    fees: dict[Name, Price] = Field(default_factory=dict)
    quiet_hours: Annotated[Hours, written(Hours.parse, "22:00-06:00")] | None = None
    heartbeat_url: Annotated[str, _url("https", "http")] | None = Field(default=None, repr=False)
    backup_folder: Text = "backups"
    backups_kept: Annotated[int, Field(ge=0)] = 7


@dataclass(frozen=True)
class Rules:
    settings: Settings
    pack: Pack
    devices: Devices

    @cached_property
    def calendar(self) -> Calendar:
        zone = parse_zone(self.settings.timezone or self.pack.timezone)
        legal = self.pack.hours_leave_out
        left_out = (legal.holidays, legal.days) if legal else None
        if self.settings.closed_days is not None:
            return Calendar(zone, closed_days=frozenset(self.settings.closed_days), hours_leave_out=left_out)
        return Calendar(zone, holidays=tuple(holiday.on for holiday in self.pack.holidays), hours_leave_out=left_out)

    @cached_property
    def dry_gap(self) -> timedelta:
        return (self.settings.dry_gap or self.pack.rain.dry_gap).length

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the same facts could give other obligations, or notices to other channels."""
        chosen = self.settings.model_dump_json(include={"timezone", "closed_days", "dry_gap"})
        return sha256((chosen + self.pack.as_json() + " ".join(self.settings.channels)).encode()).hexdigest()

    def words_of(self, schedules: Iterable[Schedule]) -> str:
        return "; and ".join(self.with_defaults(schedule).words for schedule in schedules)

    def with_defaults(self, schedule: Schedule) -> Schedule:
        """With the pack's periods where it states none."""
        timing = schedule.timing
        match timing:
            case AfterRain():
                rain = self.pack.rain
                defaults = {"window": timing.window or rain.window, "within": timing.within or rain.within}
                return schedule.model_copy(update=defaults)
            case PastLimit():
                return schedule.model_copy(update={"within": timing.within or self.pack.sensors.within})
            case Every() | ByDate() | InSeasons() | InSteps() | AsNeeded() | Unread():
                return schedule
            case _:
                assert_never(timing)
