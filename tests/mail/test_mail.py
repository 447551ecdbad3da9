"""Notices, from the outbox to a real SMTP server."""

import ssl

import pytest
import trustme

from monitor.actions.mail.attempts import MAX_ATTEMPTS
from tests.office import AGREEMENT, ASSOCIATION, FINANCE, PEOPLE, STAFF, rows
from tests.servers import LOOPBACK, MailServer


@pytest.fixture
def storm(town):
    """Two mails wait: the association's and the staff's."""
    town.at("2026-01-10T12:00").rain("2026-01-10T10:00,0.3", "2026-01-10T11:00,0.25")
    return town


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(LOOPBACK).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return context


@pytest.fixture
def secure(certificate):
    server = MailServer((b"clerk", b"p@ss"), tls_context=certificate, require_starttls=True).start()
    yield server
    server.stop()


def outbox(office):
    return rows(office.status()["outbox"], "to", "state")


def test_a_mail_says_what_where_by_when_under_which_clause_and_whom_to_ask(storm, mail):
    storm.set(office="Exampleton Public Works", office_contact="Pat Placeholder, 555-0100")
    storm.set(mail_from="storm@city.example")
    assert "Mails sent: 2" in storm.run("tick")
    (letter,) = mail.to(ASSOCIATION)
    assert letter["Subject"] == "Due after rain: Check the outlet at Heron Hollow"
    assert (letter["From"], letter["Reply-To"]) == ("Exampleton Public Works <storm@city.example>", STAFF)
    for kind in ("plain", "html"):
        text = letter.get_body(kind).get_content()
        for fact in (
            "Water Tower reached 0.55 in on January 10, 2026 at 11:00 AM",
            "North pond, Heron Hollow",
            "Sunday, January 11, 2026 at 11:00 AM",
            "Exhibit C.3; maintenance agreement a1 (recorded as document 0090001)",
            "Pat Placeholder, 555-0100",
        ):
            assert fact in text
    assert "Mails sent: 0" in storm.run("tick")


def test_users_text_stays_text_in_a_mail(office, mail):
    task = r'"<b>Mow</b> {{ 7*7 }} für Zoë\r\nBcc: x@example.org =?utf-8?q?hi?=\n--=_part--"'
    office.set(office='Büro "A", <b>')
    office.load(PEOPLE + AGREEMENT.replace("Check the outlet", task))
    office.rain("2026-01-01T08:00,0.5")
    office.run("tick")
    (letter,) = mail.to(ASSOCIATION)
    assert letter["Bcc"] is None
    assert letter["From"].addresses[0].display_name == 'Büro "A", <b>'
    assert "<b>Mow</b> {{ 7*7 }} für Zoë Bcc: x@example.org" in letter["Subject"]
    assert "&lt;b&gt;Mow&lt;/b&gt; {{ 7*7 }} für Zoë" in letter.get_body("html").get_content()


def test_one_person_gets_one_mail_with_all_their_subjects(town, mail):
    town.at("2026-04-02T12:00").rain("2026-04-02T11:00,0.5")
    town.run("tick")
    (letter,) = mail.to(ASSOCIATION)
    assert letter["Subject"].endswith("(and 1 more)")
    assert sorted(rows(town.status()["notices"], "stage", to=ASSOCIATION)) == ["overdue", "triggered"]


def test_with_no_mail_server_notices_wait_and_are_shown_as_unsent(storm):
    assert "No smtp_url is set" in storm.run("tick")
    assert outbox(storm) == [(ASSOCIATION, "unsent"), (STAFF, "unsent")]
    assert storm.status()["messages"] == []


def test_a_notice_whose_subject_is_closed_meanwhile_is_dropped(storm, mail):
    assert len(outbox(storm)) == 2
    storm.record("{type: work, under: a1, duties: [storm], by: Sam, at: 2026-01-10T11:30}")
    storm.run("tick")
    assert (mail.mails, outbox(storm)) == ([], [])


def test_starttls_and_sign_in(storm, secure):
    storm.set(smtp_url=f"smtp+starttls://clerk:p%40ss@{LOOPBACK}:{secure.port}")
    storm.run("tick")
    assert len(secure.to(ASSOCIATION)) == 1


def test_tls_from_the_first_byte(storm, certificate):
    server = MailServer(ssl_context=certificate).start()
    storm.set(smtp_url=f"smtps://{LOOPBACK}:{server.port}")
    storm.run("tick")
    server.stop()
    assert len(server.to(ASSOCIATION)) == 1


def test_a_wrong_password_is_shown_as_such_and_never_repeated(storm, secure, caplog):
    storm.set(smtp_url=f"smtp+starttls://clerk:hunter2@{LOOPBACK}:{secure.port}")
    shown = storm.run("tick")
    assert "retrying" in shown
    assert "535" in shown
    assert "hunter2" not in shown + caplog.text + repr(storm.contents())


def test_a_certificate_that_is_not_trusted_gets_no_mail(storm, secure, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    storm.set(smtp_url=f"smtp+starttls://clerk:p%40ss@{LOOPBACK}:{secure.port}")
    assert "CERTIFICATE_VERIFY_FAILED" in storm.run("tick")
    assert secure.mails == []


def test_a_busy_server_is_tried_again_after_growing_pauses_with_the_same_id(storm, mail):
    mail.busy_for, tries = 4, []
    for time in ("00:00", "00:14", "00:15", "00:44", "00:45"):
        storm.at(f"2026-01-10T12:{time}").run("tick")
        tries.append(len(mail.turned_down) + len(mail.mails))
    assert tries == [2, 2, 4, 4, 6]
    assert {m["Message-ID"] for m in mail.turned_down if m["To"] == STAFF} == {mail.to(STAFF)[0]["Message-ID"]}


def test_a_refused_address_fails_visibly_and_holds_up_nobody(storm, mail):
    mail.refused[ASSOCIATION] = "550 No such mailbox"
    storm.run("tick")
    assert len(mail.to(STAFF)) == 1
    assert outbox(storm) == [(ASSOCIATION, "failed")]
    assert "550 No such mailbox" in storm.run("status")
    mail.refused.clear()
    storm.run("outbox", "--retry")
    storm.run("tick")
    assert (len(mail.to(ASSOCIATION)), outbox(storm)) == (1, [])


def test_an_address_that_is_put_off_for_a_day_ends_in_a_visible_failure(terminal, mail):
    mail.refused[FINANCE] = "450 4.2.1 Mailbox busy"
    terminal.init_usual()
    terminal.record("{type: as_built, under: a1, at: 2026-01-01, engineer: Alex, license: E-0}")
    for day in range(MAX_ATTEMPTS):
        assert "failed" not in terminal.run("outbox")
        terminal.at(f"2026-01-{2 + day // 2:02}T{day % 2 + 10}:00").run("tick")
    assert rows(terminal.status()["outbox"], "state", "attempts") == [("failed", MAX_ATTEMPTS)]
