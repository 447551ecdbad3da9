"""The records packet."""

from monitor.web.guard import Pages

router = Pages()
