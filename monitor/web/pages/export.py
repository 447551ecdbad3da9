"""The full export."""

from monitor.web.guard import Pages

router = Pages()
