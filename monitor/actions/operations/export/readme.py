"""The README.txt of an export."""

from collections.abc import Mapping, Sequence
from shlex import quote

from monitor.actions.operations.export.settings import left_behind
from monitor.model.gauges.sources import Source
from monitor.model.records.records_file import Exported
from monitor.store.access import codes, keys
from monitor.store.session import Session

_TEXT = """\
{office}: a full export
Made on {made} by stormwater-monitor {release}, in export format {format}.

It holds names, addresses, mail and guarantee numbers. Keep it as you would the records themselves.

LOADING IT

Stop the old service first, or both will send mail. Then, with MONITOR_HOME naming a new folder, run here:

    monitor init
    monitor import records.yaml

That loads all of this folder, readings included, or nothing. "monitor import" also takes the folder or its ZIP.
Load it as it is, and make changes afterwards: a file that no longer fits its checksum is refused.

SETTING UP AGAIN

No password, token, key or private link is in here. In the new home:

{again}

WHAT IS HERE

records.yaml   Users, parties, gauges, sites, agreements, permits, guarantees and events, as they stand.
               In a large town they go on in records-2.yaml and so on.
readings/      The readings that count, for each gauge or sensor that has any.
files/         Photos, documents, letters and filed reports. history/files.jsonl gives each one's own name and
               its checksum, and history/attachments.jsonl what it belongs to. A filed report's JSON may have
               its rows packed, by zlib and then base64; its workbook has them plain.
settings/      The town's rules, and its own checklists and letters if it has any.
history/       One JSON object a line: earlier versions, who recorded what and when, every reading that arrived,
               obligations, mail and the audit trail. Depths there are in nanometres, and money in cents.
SHA256SUMS     The checksums. "sha256sum -c SHA256SUMS" checks them.
"""
_READINGS = """
READINGS

Each table is in its source's unit, and also loads by itself. After the import above, it adds nothing.

"""


def readme(session: Session, mark: Exported, tables: Mapping[str, Source], notes: Sequence[str]) -> str:
    settings = session.rules.settings
    made = session.rules.calendar.words(mark.made)
    again = "\n".join(f"- {step}" for step in _to_set_up(session))
    text = _TEXT.format(office=settings.office, made=made, release=mark.release, format=mark.format, again=again)
    commands = [f"    monitor readings {name} --source {quote(source.id)}\n" for name, source in tables.items()]
    if commands:
        text += _READINGS + "".join(commands)
    return text + ("\nNOTES\n\n" + "".join(f"- {note}\n" for note in notes) if notes else "")


def _to_set_up(session: Session) -> list[str]:
    settings = session.rules.settings
    steps = ['Passwords: "monitor password EMAIL" prints a link at which a user chooses one.']
    if codes.holders(session.db):
        steps.append("One-time codes: each user sets them up again.")
    if settings.provider:
        steps.append("Work accounts: each user ties theirs again, once single sign-on is set up.")
    names = left_behind(settings)
    if names:
        steps.append(f"These settings: {', '.join(names)}.")
    if settings.channels:
        steps.append(f"Keep the channels' names, so that no alert is sent twice: {', '.join(settings.channels)}.")
    keyed = sorted(keys.with_keys(session.db))
    if keyed:
        steps.append(f"The key of each of these, from its page or as 'key' in a records file: {', '.join(keyed)}.")
    tokens = [f"{token.name} ({token.role})" for token in keys.tokens(session.db) if not token.revoked_at]
    if tokens:
        steps.append(f'API tokens, from "monitor token": {", ".join(tokens)}.')
    return [*steps, "Owners' links and calendar feeds. The next mail to each owner has a new link."]
