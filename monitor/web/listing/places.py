"""A list with a map. When it has many places, the page comes first and its script asks for them."""

from monitor.web.page_request import PageRequest

MAX_SENT_WITH_PAGE = 300


def wants_places(request: PageRequest) -> bool:
    return bool(request.query("places"))
