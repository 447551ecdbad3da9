"""The report as tables for a person to read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, cast

from monitor.cli.common import print_table, short
from monitor.reports import status_schema

_LATEST = 10
_MAX_UNSENT = 10


def print_report(report: status_schema.Report, everything: bool) -> None:
    print_parts(report.items(), everything)


def print_parts(parts: Iterable[tuple[str, Any]], everything: bool) -> None:
    """Of the long ones, it keeps only what it shows."""
    kept: dict[str, Any] = {}
    statuses = Counter[str]()
    groups: dict[str, list[tuple[str, ...]]] = {"overdue": [], "open": [], "closed": []}
    mails = 0
    for name, part in parts:
        if name == "obligations":
            for o in part:
                statuses[o["status"]] += 1
                if everything or o["status"] in groups:
                    row = (short(o["due"]), o["status"], o["task"], o["party"], o["id"])
                    groups.get(o["status"], groups["closed"]).append(row)
        elif name == "messages":
            mails = sum(1 for _ in part)
        elif name != "notices":
            kept[name] = part if isinstance(part, str) else list(part)
    report = cast(status_schema.Report, kept)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    print(f"As of {short(report['as_of'])}. Obligations: {counts or 'none'}. Mails sent: {mails}.")
    for title, rows in groups.items():
        print_table(title.capitalize(), ["Due", "Status", "Task", "Party", "Id"], rows)
    _print_rain(report, everything)
    _print_money(report)
    print_table(
        "Permits",
        ["Id", "Site", "Type", "Status"],
        ([p["id"], p["site"], p["type"], p["status"]] for p in report["permits"]),
    )
    print_outbox(report["outbox"])
    print_table(
        "Could not be brought up to date",
        ["Subject", "Error"],
        ([p["subject"], p["error"]] for p in report["problems"]),
    )
    print_table("Refused", ["Event", "Reason"], ([r["event"], r["reason"]] for r in report.get("refused", [])))


def print_outbox(rows: Sequence[status_schema.OutboxRow]) -> None:
    print_table(
        "Mail not sent",
        ["To", "State", "About", "Since", "Next try", "Error"],
        ([r["to"], r["state"], r["stages"], short(r["since"]), short(r["next_try"]), r["error"]] for r in rows),
    )


def print_outbox_briefly(rows: Sequence[status_schema.OutboxRow]) -> None:
    """Past a screenful, a row for each state and cause."""
    if len(rows) <= _MAX_UNSENT:
        print_outbox(rows)
        return
    groups = defaultdict(list)
    for row in rows:
        groups[row["state"], (row["error"] or "").replace(row["to"], "ADDRESS")].append(row)
    largest = sorted(groups.items(), key=lambda group: -len(group[1]))
    table = []
    for (state, error), same in largest[:_MAX_UNSENT]:
        to = same[0]["to"] + (f" and {len(same) - 1:,} more" if len(same) > 1 else "")
        since = min((row["since"] for row in same), key=datetime.fromisoformat)
        table.append([f"{len(same):,}", state, to, f"{sum(row['notices'] for row in same):,}", short(since), error])
    print_table("Mail not sent", ["Mails", "State", "To", "Notices", "Since", "Error"], table)
    others = sum(len(same) for _, same in largest[_MAX_UNSENT:])
    print(f"And {others:,} more, for other causes. " * bool(others) + f"'monitor outbox' lists all {len(rows):,}.")


def print_corrections(rows: Sequence[status_schema.CorrectionRow]) -> None:
    print_table(
        "Corrections that wait for staff",
        ["Source", "At", "Counts now", "Proposed"],
        ([row["source"], row["at"], row["counts"], row["proposed"]] for row in rows),
    )


def _print_rain(report: status_schema.Report, everything: bool) -> None:
    units = {source["id"]: source["unit"] for source in report["sources"]}
    print_table(
        "Gauges and sensors",
        ["Id", "Health", "Readings", "Total rain", "Last reading"],
        (
            [s["id"], s["health"], s["readings"], s["total"] and f"{s['total']} {s['unit']}", short(s["last"])]
            for s in report["sources"]
        ),
    )
    storms = sorted(report["storms"], key=lambda storm: storm["start"])[0 if everything else -_LATEST :]
    print_table(
        "Storms" if len(storms) == len(report["storms"]) else f"The latest storms, of {len(report['storms'])}",
        ["Gauge", "Start", "End", "Depth"],
        ([s["source"], short(s["start"]), short(s["end"]), f"{s['depth']} {units[s['source']]}"] for s in storms),
    )
    print_corrections(report["corrections"])
    aside = report["set_aside"]
    print_table(
        f"The latest messages that were refused, of {sum(row['count'] for row in report['refusals'])}",
        ["Received", "Source", "Way", "Reason"],
        (
            [short(m["received"]), m["source"], m["topic"], m["reason"]]
            for m in aside[: None if everything else _LATEST]
        ),
    )


def _print_money(report: status_schema.Report) -> None:
    print_table(
        "Guarantees",
        ["Id", "Portion", "Posted", "Released", "Drawn", "Held", "City costs", "Releasable", "Expires"],
        (
            [
                g["id"],
                g["portion"],
                *map(_dollars, (g["posted"], g["released"], g["drawn"], g["held"], g["withheld"], g["releasable"])),
                f"{g['expires']} (expired)" if g["expired"] else g["expires"],
            ]
            for g in report["guarantees"]
        ),
    )
    print_table(
        "City costs",
        ["Under", "Costs", "Unpaid", "Refundable"],
        ([a["under"], *map(_dollars, (a["costs"], a["unpaid"], a["refundable"]))] for a in report["accounts"]),
    )
    print_table(
        "Enforcement",
        ["Case", "Under", "Step", "Status", "Proposed", "Why"],
        ([c["id"], c["under"], c["step"], c["status"], c["proposed"], c["why"]] for c in report["cases"]),
    )
    print_table(
        "City costs that no guarantee covers",
        ["Under", "Amount"],
        ([row["under"], _dollars(row["amount"])] for row in report["shortfalls"]),
    )


def _dollars(amount: str) -> str:
    return f"${Decimal(amount):,}"
