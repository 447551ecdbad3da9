"""The report as tables for a person to read."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from monitor.cli.common import print_table, short
from monitor.reports import status_schema

_LATEST = 10


def print_report(report: status_schema.Report, everything: bool) -> None:
    owed = report["obligations"]
    counts = ", ".join(f"{count} {status}" for status, count in Counter(o["status"] for o in owed).most_common())
    print(f"As of {short(report['as_of'])}. Obligations: {counts or 'none'}. Mails sent: {len(report['messages'])}.")
    groups = {
        "Overdue": [o for o in owed if o["status"] == "overdue"],
        "Open": [o for o in owed if o["status"] == "open"],
        "Closed": [o for o in owed if everything and o["status"] not in ("open", "overdue")],
    }
    for title, rows in groups.items():
        print_table(
            title,
            ["Due", "Status", "Task", "Party", "Id"],
            ([short(o["due"]), o["status"], o["task"], o["party"], o["id"]] for o in rows),
        )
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
