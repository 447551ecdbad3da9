import pytest

from tests.office import AGREEMENT, ASSOCIATION
from tests.visitor import link_in


@pytest.fixture
def board(town, mail):
    """The association, having opened the link in its first reminder."""
    town.load(AGREEMENT.replace("clause: Exhibit C.2", "clause: Exhibit C.2, estimate: 250"))
    visitor = town.visitor()
    town.at("2026-03-01T07:00").run("tick")
    return visitor.open(link_in(mail.to(ASSOCIATION)[0]))
