import pytest

from monitor.ingest.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["cite: § 565-27\n" * 40, "Zoë Muñoz, 20°", "O\u2019Example"])
def test_a_file_reads_as_it_was_typed(tmp_path, text, encoding):
    path = tmp_path / "records.yaml"
    path.write_bytes(text.encode(encoding))
    assert read_text(path, 1) == text
