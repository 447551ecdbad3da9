"""What would take too much memory is refused before it is read."""

import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from monitor.ingest.documents import parse_document
from monitor.model.errors import BadInput


@pytest.mark.parametrize("name", ["records.yaml", "records.json"])
def test_keys_and_values_are_counted_but_not_the_marks_in_text(name):
    text = json.dumps({"sites": [{"id": "a", "name": 'Pond ", [{:' * 50}]})
    assert parse_document(Path(name), text, 8).data["sites"][0]["id"] == "a"
    with pytest.raises(BadInput, match="more keys and values than the limit of 6"):
        parse_document(Path(name), text, 6)


def test_a_records_file_that_lists_too_much_stores_nothing(terminal, tmp_path):
    terminal.init()
    file = tmp_path / "records.json"
    file.write_text(json.dumps({"sites": [{"id": "s", "facilities": [{}] * 100_000}]}))
    assert "limit of 100,000; split it" in terminal.run("import", str(file), status=2)


def test_a_part_of_an_earlier_export_loads_by_itself_though_it_holds_more(terminal, tmp_path, monkeypatch):
    with ZipFile(Path(__file__).parents[2] / "exports/0.1.0.zip") as export:
        heading = export.read("records.yaml").decode().partition("\n")[0]
    text = f"{heading}\nparties:\n- id: a\n- id: b\n"
    assert len(parse_document(Path("part.yaml"), text, 5).data["parties"]) == 2  # Of its nine values.
    terminal.init()
    monkeypatch.setattr("monitor.model.records.records_file.MAX_LISTED", 1)
    file = tmp_path / "part.yaml"
    file.write_text(text.removeprefix(heading))
    assert "limit of 1; split it" in terminal.run("import", str(file), status=2)
    file.write_text(text)
    terminal.run("import", str(file))


def test_a_decoder_that_grows_is_ended_with_a_refusal():
    program = """
import time
from monitor.ingest.printed import memory
memory.LARGEST_PROGRAM_MB = 60
memory.refuse_if_it_grows()
page = b"x" * 80_000_000
time.sleep(60)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert "too much memory" in json.loads(done.stdout)["refusal"]
