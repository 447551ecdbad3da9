"""Who works here, in which roles."""

from collections.abc import Collection

from monitor.actions.access.accounts import Person, has_admin, people
from monitor.actions.records.imports import store_records
from monitor.actions.town import Town
from monitor.model.access.staff import Staff
from monitor.model.errors import BadInput, Outdated
from monitor.model.fields import ROLES
from monitor.model.mail.notices import Announcement
from monitor.store.access import credentials
from monitor.store.mail import announcements
from monitor.store.records import records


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
            lead = f"{by} has given you an account."
            office = session.rules.settings.office
            announcement = Announcement(
                "invited", "Your account", office, lead, (), "The link works once, for seven days."
            )
            announcements.queue(session, announcement, [given.email])
        return people(session)[given.email]
