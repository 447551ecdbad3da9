"""One turn of all that the service does, for a command or a program that runs on a schedule of its own."""

from collections import Counter
from dataclasses import replace

from monitor.actions.gauges.polls import poll_stations
from monitor.actions.mail import deliver
from monitor.actions.operations.heartbeat import beat
from monitor.actions.town import Town
from monitor.notify.channels import Channels
from monitor.notify.transport import Smtp, Transport


def transport_of(town: Town) -> Transport | None:
    url = town.rules.settings.smtp_url
    return Smtp(url) if url else None


def tick_once(town: Town) -> Counter[str]:
    """Returns how many mails and alerts were sent, retrying or failed."""
    town = replace(town, needs_true_clock=True)
    poll_stations(town)
    tally = deliver.tick(town, transport_of(town))
    channels = town.rules.settings.channels
    if channels:
        tally += deliver.tick(town, Channels(channels))
    beat(town)
    return tally
