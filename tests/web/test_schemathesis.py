"""Schemathesis makes requests from /openapi.json, in this process. Each answer must be below 500 and as described."""

import json
import socket
from collections import Counter

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from monitor.model.events.any_event import EVENT_TYPES
from tests.office import KEY
from tests.records.fuzzing import MARKS, NUMBERS, SHAPES, TIMES, examples, patience

pytestmark = pytest.mark.thorough
EVENTS = "/api/v1/events"
RECORDS = f"""
sources:
  - {{id: ws, kind: daily_total, unit: in, key: {KEY}}}
  - {{id: l1, measures: level, unit: mm, field: value, time_field: at, key: {KEY}}}
sites: [{{id: s2, gauge: g1, parcels: ["1", "2"], facts: {{disturbed_acres: 6, site_acres: 8, development: new}}}}]
permits: [{{id: p1, site: s2, party: dev, type: erosion}}, {{id: p2, site: s2, party: dev, type: stormwater}}]
guarantees: [{{id: b2, under: a1, instrument: letter_of_credit, construction: "100000.00", maintenance: "20000.00"}}]
events:
  - {{id: e1, type: as_built, under: a1, at: 2026-01-01, engineer: A, license: E}}
  - {{id: e2, type: applied, under: p1, at: 2026-01-01}}
  - {{id: e3, type: cost, under: a1, at: 2026-01-01, portion: construction, amount: "5000"}}
  - {{id: e4, type: default_notice, guarantee: b1, at: 2026-01-01}}
"""
CASE = """{id: c1, type: enforcement, under: a1, at: 2026-05-01, step: notice, obligations: "a1:inspect:2026-01-01",
    violation: Not inspected, remedy: Inspect it}"""
# Made-up ids would be refused before any rule is reached.
REAL = {
    "under": ["a1", "a1", "p1", "p2"],
    "guarantee": ["b1", "b2"],
    "to": ["dev", "hoa", "b2"],
    "duty": ["inspect", "storm", "weekly"],
    "duties": [["inspect"], ["storm", "inspect"], []],
    "obligations": [[], ["a1:inspect:2026-01-01"]],
    "event": ["e1", "e3", "e4", "c1", "c1"],
    "case": ["c1"],
    "facility": ["pond"],
    "step": ["notice", "intent", "city_work", "emergency", "conviction", "bill"],
    "of": ["work_started"],
    "fee": ["erosion", "stormwater"],
    "items": [["form"]],
    "about": ["site"],
    "values": [{"tss_reduction": "80"}],
    "shares": [{}],
    "results": [[{"standard": "tss", "result": "mep", "reason": "No room"}]],
    "at": ["2026-05-20", "2026-06-01T08:00", "2026-01-01"],
    "until": ["2026-09-01"],
    "value": ["0.6", "0", "12"],
}
ODD = [*MARKS, *NUMBERS, *TIMES, *SHAPES]


@pytest.fixture
def api(town, monkeypatch):
    set_hypothesis_home_dir(town.folder / "hypothesis")
    # Here, because importing it changes how Hypothesis behaves for every other test in the process.
    import schemathesis

    def refuse(*address):
        pytest.fail(f"a connection was tried: {address}")

    town.load(RECORDS)
    town.at("2026-06-01T09:00").record(CASE)
    town.set(messages_per_hour=10**6)
    web = town.web()
    monkeypatch.setattr(socket.socket, "connect", refuse)  # PostgreSQL's driver has sockets of its own.
    yield schemathesis.openapi.from_asgi("/openapi.json", web.app, config=schemathesis.Config())
    set_hypothesis_home_dir(None)


def made_real(body, example_of, random):
    """With values that fit the town in place of most of the made-up ones, and now and then an odd one."""
    if isinstance(body, list):
        return [made_real(item, example_of, random) for item in body]
    if not isinstance(body, dict):
        return body
    real = {}
    for name, value in body.items():
        fitting = REAL.get(name) or (name != "id" and example_of.get(name)) or [made_real(value, example_of, random)]
        real[name] = value if random.random() < 0.03 else random.choice(fitting)
    if real and random.random() < 0.3:
        real[random.choice(list(real))] = random.choice(ODD)
    return real


def examples_in(document):
    found = {}
    for model in document["components"]["schemas"].values():
        for name, field in model.get("properties", {}).items():
            for form in field.get("anyOf", [field]):
                if "examples" in form:
                    found.setdefault(name, form["examples"])
    return found


def test_no_request_gets_a_server_error_or_an_answer_that_is_not_described(town, api):
    from schemathesis import GenerationMode, checks
    from schemathesis.specs.openapi import checks as described

    wanted = [checks.not_a_server_error, described.status_code_conformance, described.response_schema_conformance]
    token, example_of, answers, recorded = town.token("admin"), examples_in(api.raw_schema), Counter(), set()

    def send(case, random):
        path, is_known = case.operation.path, random.random() < 0.9
        is_device = path.startswith(("/api/v1/sources", "/stations", "/weatherstation"))
        if is_known and path.startswith("/api/v1/sources"):
            case.path_parameters = {"id": "l1" if path.endswith("webhook") else "g1"}
            case.body = {"value": "", "at": ""} | case.body if isinstance(case.body, dict) else case.body
        elif is_known and is_device:
            case.path_parameters = {"id": "ws", "key": KEY}
            odd = [text for text in ODD if isinstance(text, str) and text.isascii()]
            case.query = {"ID": "ws", "PASSWORD": KEY, "dailyrainin": random.choice([*odd, *REAL["value"] * 30])}
            case.query["dateutc"] = random.choice([*TIMES, *REAL["at"] * 10, "now"])
            if case.method == "POST" and random.random() < 0.7:
                case.body, case.media_type, case.query = case.query, "application/x-www-form-urlencoded", {}
        kind = None
        if case.media_type == "application/json" and not isinstance(case.body, bytes):
            body = made_real(case.body, example_of, random) if is_known else case.body
            kind = body.get("type") if isinstance(body, dict) else None
            case.body = json.dumps(body, default=repr).encode()  # As bytes, or a lone surrogate would not be sent.
        with patience():
            answer = case.call(headers={"Authorization": f"Bearer {KEY}"} if is_device else token)
        case.validate_response(answer, checks=wanted)
        answers[case.operation.label, answer.status_code] += 1
        if answer.status_code == 201:
            recorded.add(kind)

    operations = [found.ok() for found in api.get_all_operations()]
    for operation in sorted(operations, key=lambda one: one.path != EVENTS):  # The reports then have more to show.
        has_input = operation.body or operation.query or operation.path_parameters
        for mode, share in ((GenerationMode.POSITIVE, 4), (GenerationMode.NEGATIVE, 1))[: 2 if has_input else 1]:
            count = examples(share * (100 if operation.path == EVENTS else 8)) if has_input else 2
            # No shrinking: the town changes with each request, so a failure need not come again.
            run = settings(max_examples=count, phases=[Phase.generate])
            run(given(operation.as_strategy(mode), st.randoms(use_true_random=True))(send))()

    assert town.at("2026-12-01T09:00").status()["problems"] == []  # Nothing that was accepted fails later.
    print(f"{answers.total()} requests; {len(recorded)} of {len(EVENT_TYPES)} types recorded", sorted(answers.items()))
    assert {label for label, status in answers if status < 300} == {operation.label for operation in operations}
    assert len(recorded) >= len(EVENT_TYPES) // 3
