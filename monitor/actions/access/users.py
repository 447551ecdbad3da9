"""Who works here, in which roles."""

from collections.abc import Collection

from monitor.actions.access.accounts import Person, has_admin, people
from monitor.actions.records.imports import Imported, store_records
from monitor.actions.town import Town
from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput, Outdated
from monitor.model.fields import ROLES
from monitor.model.mail.notices import Announcement
from monitor.store.access import audit, credentials
from monitor.store.mail import announcements
from monitor.store.records import records
from monitor.store.session import Session


def edition_of(person: Person | None) -> str:
    return f"{person.name} {sorted(person.roles)}" if person else ""


def save_user(town: Town, email: str, name: str, roles: Collection[str], seen: str, by: str) -> Person:
    """With no roles the user is shut out. Someone who gains a first role is invited by mail."""
    given = Staff.parse({"email": email, "name": name})
    with town.change() as session:
        before = people(session).get(given.email)
        had_admin = has_admin(session)
        if before and not seen:
            raise BadInput("is already a user's", "email")
        if edition_of(before) != seen:
            raise Outdated("Someone else changed this user while you were editing.")
        if not before and not roles:
            raise BadInput("needs at least one", "roles")
        stored = records.every(session.db, Staff)
        each = [given.model_copy(update={"role": role, "active": role in roles}) for role in ROLES]
        store_records(session, [((), staff) for staff in each if staff.active or staff.id_in_store in stored], by)
        if had_admin and not has_admin(session):
            raise BadInput("must keep admin, because no other admin can sign in", "roles")
        if not roles:
            credentials.revoke(session, "session", email=given.email)
            credentials.revoke(session, "password", email=given.email)
        elif not (before and before.roles):
            _invite(session, given.email, by)
        return people(session)[given.email]


def correct_email(town: Town, old: str, email: str, by: str, dry_run: bool) -> Imported:
    """The roles, password and sessions go to the new address. What was recorded under the old one stays as it is."""
    new = Staff.parse({"email": email}).email
    with town.change(keep=not dry_run) as session:
        db = session.db
        everyone = people(session)
        if old not in everyone:
            raise BadInput("This user's address has already been corrected.")
        if new in everyone:
            raise BadInput("is the present one" if new == old else f"is already {everyone[new].name}'s", "email")
        own = [staff for staff in records.every(db, Staff).values() if staff.email == old]
        changed = [staff.model_copy(update={"active": False, "corrected_to": new}) for staff in own]
        changed += [staff.model_copy(update={"email": new, "corrected_to": None}) for staff in own]
        result = store_records(session, [((), staff) for staff in changed], by)
        credentials.revoke(session, "password", email=old)  # A stranger may have had those links.
        credentials.move_user(db, old, new)
        is_invited = "invited" in announcements.readdress(db, old, new)
        if everyone[old].roles and not credentials.password_of(db, new):
            result.mail.setdefault(new, []).append("invited")
            if not is_invited:
                _invite(session, new, by)
        audit.add(session, by, "corrected the address of", "user", new, f"was {old}")
        return result


def former_addresses(session: Session, email: str) -> list[str]:
    """Those under which the same person's earlier entries stand."""
    moves = {staff.email: staff.corrected_to for staff in records.every(session.db, Staff).values()}
    found = [email]
    for address in found:
        found += [old for old, new in moves.items() if new == address and old not in found]
    return found[1:]


def _invite(session: Session, email: str, by: str) -> None:
    lead = f"{by} has given you an account."
    office = session.rules.settings.office
    announcement = Announcement("invited", "Your account", office, lead, (), "The link works once, for seven days.")
    announcements.queue(session, announcement, [email])
