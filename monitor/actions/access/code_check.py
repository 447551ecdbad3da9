"""Judges a one-time code (RFC 6238) or a recovery code. Each is good once."""

import re
from datetime import datetime

from monitor.actions.access import throttle
from monitor.actions.town import Town
from monitor.model.errors import BadInput
from monitor.store.access import audit, codes, credentials
from monitor.store.session import Session

WRONG = "is wrong. If that goes on, check that the phone's clock is right"


def plain(code: str) -> str:
    """Apps and printouts show a code in groups."""
    return re.sub(r"[\s-]", "", code).lower()


def step_of(key: str, code: str, now: datetime) -> int | None:
    """Which half minute the code belongs to: this one, or either neighbour, for a phone whose clock is a little off."""
    from pyotp import TOTP
    from pyotp.exceptions import OTPVerificationError

    try:
        return TOTP(key).verify_and_get_timecode(plain(code), for_time=now, valid_window=1)
    except OTPVerificationError:
        return None


def spend_code(town: Town, person_id: str, email: str, code: str, who: str) -> int | None:
    """Refuses a wrong one, having counted the try. After a recovery code, returns how many are left."""
    with town.change(about=throttle.tries) as session:
        row = codes.of(session.db, person_id)
        if not row or not plain(code):
            raise BadInput("is required" if row else "is no longer needed. Open this page afresh", "code")
        throttle.CODES_IN_A_DAY.count(session, person_id)
        throttle.CODES_IN_A_ROW.count(session, person_id)
        step = step_of(row.secret, code, session.now)
        if step and codes.use_step(session.db, person_id, step):
            forget_tries(session, person_id)
            return None
        if codes.use_recovery(session.db, row, plain(code)):
            forget_tries(session, person_id)
            left = codes.recovery_left(row) - 1
            audit.add(session, email, "used a recovery code of", "user", email, f"{left} left")
            return left
        audit.add(session, who, f"gave a {'used' if step else 'wrong'} code for", "user", email)
    if step:
        raise BadInput("is one that has been used. Wait for the app to show the next", "code")
    raise BadInput(WRONG if plain(code).isdecimal() else "is wrong, or is a recovery code that has been used", "code")


def forget_tries(session: Session, person_id: str, everything: bool = False) -> None:
    """A right code leaves the day's wrong ones counted, or a guesser would start afresh at each of its owner's."""
    credentials.forget_attempts(session.db, throttle.CODES_IN_A_ROW.key(person_id))
    credentials.forget_attempts(session.db, throttle.CODES_IN_A_DAY.key(person_id), only_last=not everything)
