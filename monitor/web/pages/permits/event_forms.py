"""Picks the form for each of a permit's events."""

from typing import assert_never

from monitor.model.events.permits import (
    AboutPermit,
    Extended,
    FeePaid,
    Figures,
    Milestone,
    NoticeGiven,
    Reached,
    Ruling,
    Submittal,
)
from monitor.model.events.records import AsBuilt, FinalInspection
from monitor.web.event_form import EventForm, FormContext
from monitor.web.pages.permits import application_forms, step_forms


def permit_form(form_context: FormContext) -> EventForm:
    blank = form_context.blank
    assert isinstance(blank, AboutPermit | AsBuilt | FinalInspection)
    match blank:
        case Milestone() | Reached():
            return step_forms.milestone_form(form_context)
        case NoticeGiven():
            return step_forms.notice_form(form_context)
        case Extended():
            return step_forms.extension_form(form_context)
        case AsBuilt() | FinalInspection():
            return step_forms.completion_form(form_context)
        case Submittal():
            return application_forms.submittal_form(form_context)
        case FeePaid():
            return application_forms.fee_form(form_context)
        case Figures():
            return application_forms.figures_form(form_context)
        case Ruling():
            return application_forms.ruling_form(form_context)
        case _:
            assert_never(blank)
