"""Staff's review of what owners have sent."""

from fastapi import Response

from monitor.actions.submissions import decide
from monitor.model.submissions import TimeRequest
from monitor.notify.letters import facts_of
from monitor.store import context, files, obligations, submissions
from monitor.web.forms import Entered, Field, Form
from monitor.web.guard import ANY_ROLE, Here, Pages
from monitor.web.listing import Cell, Listing, dated, status
from monitor.web.templating import url
from monitor.web.visit import found

router = Pages()


@router.page("/submissions", ANY_ROLE)
def list_submissions(here: Here) -> Response:
    with here.town.view() as (db, rules, _):
        sent, names = submissions.where(db), context.whole(db, rules)
        owed = obligations.named(db, {one.obligation for one in sent if one.obligation})
    rows = [
        (
            Cell(one.request.heading, url("submission", one.id)),
            owed[one.obligation].task if one.obligation else getattr(one.request, "under", ""),
            Cell(names.party(one.party), url("party", one.party)),
            dated(one.sent_at, rules.calendar),
            status(one.state),
        )
        for one in sorted(sent, key=lambda one: (one.state == "waiting", one.sent_at), reverse=True)
    ]
    return Listing(
        here, "Submissions", ("Kind", "About", "From", "Sent", "Status"), rows, ("Status", "Kind"), "Sent"
    ).show()


@router.form("/submission", ANY_ROLE)
def review(here: Here) -> Response:
    with here.town.view() as (db, rules, _):
        sent = found(next(iter(submissions.where(db, id=here.query("id"))), None))
        owed = obligations.one(db, sent.obligation)
        names = context.load(db, rules, [owed] if owed else [], parties=[sent.party])
        photos = files.attached(db, "event", [sent.event])[sent.event]

    def save(entered: Entered) -> Response:
        here.require(("staff", "director"))
        accept = entered["decision"] == "accept"
        decide(here.town, sent.id, accept, entered["reply"], here.by, here.person.roles, entered.get("until"))
        return here.go("/submissions", f"{'Accepted' if accept else 'Returned'}. They will be told by mail.")

    choices = {"accept": "Accept it", "return": "Return it"}
    fields = [Field("decision", "Decision", "radios", required=True, choices=choices)]
    if isinstance(sent.request, TimeRequest):
        fields.append(Field("until", "Allow until", "date", "If you accept. It may differ from the day asked for."))
    fields.append(Field("reply", "Reply", "area", "They will read this. It is needed if you return it."))
    form = Form(here, sent.request.heading, fields, sent.request.as_dict(), "Save the decision", back="/submissions")
    form.template = "submission.html"
    form.extra = {"sent": sent, "owed": owed, "names": names, "photos": photos, "facts": facts_of(sent, owed, names)}
    return form.handle(save)
