"""The list of the mail that has gone."""

from sqlalchemy import case, select

from monitor.store import tables
from monitor.store.selection import Part, Selection
from monitor.store.session import Session
from monitor.store.texts import may_hold, naturally

_c = tables.message.c
_TO = _c.recipient + case((_c.error.is_not(None), " (bounced)"), else_="")


def sent(session: Session) -> Selection:
    """The latest first."""
    db, rules, _ = session
    return Selection(
        select(_c.id, _TO, _c.subject, _c.sent_at),
        [Part(_c.state == "sent", [_c.sent_at, _c.recipient, _c.id], [True, False, False])],
        sorts={"Subject": [naturally(db, _c.subject)], "To": [naturally(db, _TO)], "Sent": [_c.sent_at]},
        between=lambda first, last: _c.sent_at.between(rules.calendar.start(first), rules.calendar.end(last)),
        holding=lambda word: may_hold(db, _TO, word) | may_hold(db, _c.subject, word),
    )
