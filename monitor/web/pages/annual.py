"""The annual report, and a site's inspection log."""

from monitor.web.guard import Pages

router = Pages()
