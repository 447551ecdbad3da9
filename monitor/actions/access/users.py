"""Who works here, in which roles."""

from collections.abc import Collection

from monitor.actions.access.accounts import Person, able_to_sign_in, has_admin, people
from monitor.actions.access.staff_ids import unused_id
from monitor.actions.records.at_once.running import all_at_once
from monitor.actions.records.imports import Imported, store_records
from monitor.actions.town import Town
from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput, Outdated
from monitor.model.fields import ROLES
from monitor.model.mail.notices import Announcement
from monitor.store.access import credentials
from monitor.store.access.roster import roster
from monitor.store.mail import announcements, notices
from monitor.store.records import records
from monitor.store.session import Session


def edition_of(person: Person | None) -> str:
    return f"{person.id} {person.name} {sorted(person.roles)}" if person else ""


def save_user(town: Town, email: str, name: str, roles: Collection[str], seen: str, by: str) -> Person:
    """With no roles the user is shut out. Someone who gains a first role is invited by mail."""
    given = Staff.parse({"email": email, "name": name})
    with town.change() as session:
        before = people(session).get(given.email)
        had_admin = has_admin(session)
        if before and not seen:
            if before.roles or before.name.casefold() == name.casefold():
                raise BadInput("is already a user's", "email")
            before = None
        if edition_of(before) != seen:
            raise Outdated("Someone else changed this user while you were editing.")
        if before and roles and not before.roles and before.name.casefold() not in (name.casefold(), before.email):
            cause = f"was {before.name}. For another person use Add a user, which can take this address. "
            raise BadInput(cause + "For the same person, save the name first and then the roles", "name")
        if not before and not roles:
            raise BadInput("needs at least one", "roles")
        stored = records.every(session.db, Staff)
        person_id = before.id if before else unused_id(given.email, roster(session.db).ids)
        each = [given.model_copy(update={"role": role, "active": role in roles, "id": person_id}) for role in ROLES]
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
    """The person keeps their id, and so their roles, sign-in and history. The address may be a former user's."""
    new = Staff.parse({"email": email}).email

    def correct(session: Session) -> Imported:
        db = session.db
        everyone = people(session)
        if old not in everyone:
            raise BadInput("This user's address has already been corrected.")
        if new == old or (new in everyone and everyone[new].roles):
            raise BadInput("is the present one" if new == old else f"is already {everyone[new].name}'s", "email")
        own = [staff for staff in records.every(db, Staff).values() if staff.email == old]
        moved = {"email": new, "corrected_to": None, "id": everyone[old].id}
        result = store_records(session, [((), staff.model_copy(update=moved)) for staff in own], by)
        if everyone[old].roles and new not in able_to_sign_in(session):
            result.mail.setdefault(new, []).append("invited")
            if not any((one.recipient, one.stage) == (new, "invited") for one in notices.in_state(db, "waiting")):
                _invite(session, new, by)
        return result

    return all_at_once(town, correct, dry_run)


def former_addresses(session: Session, email: str) -> list[str]:
    """Those under which the same person's earlier entries stand."""
    return [address for address in roster(session.db).addresses_of(people(session)[email].id) if address != email]


def _invite(session: Session, email: str, by: str) -> None:
    lead = f"{by} has given you an account."
    office = session.rules.settings.office
    announcement = Announcement("invited", "Your account", office, lead, (), "The link works once, for seven days.")
    announcements.queue(session, announcement, [email])
