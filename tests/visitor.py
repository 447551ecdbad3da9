"""Someone at a browser with no JavaScript: follows links by their words, and sends forms as they are drawn."""

import re
import time
from io import BytesIO
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from PIL import Image

PDF = b"%PDF-1.4\n1 0 obj<<>>endobj\ntrailer<<>>\n%%EOF\n"


def photo(colour="green", size=(64, 48), format="JPEG", **options):
    file = BytesIO()
    Image.new("RGB", size, colour).save(file, format, **options)
    return file.getvalue()


def pdf_text(content):
    from pypdfium2 import PdfDocument

    return " ".join(" ".join(page.get_textpage().get_text_range() for page in PdfDocument(content)).split())


def link_in(mail):
    return re.search(r"http://\S+", mail.get_body("plain").get_content())[0]


def words(tag):
    return " ".join(tag.get_text(" ").split())


class Visitor:
    def __init__(self, http, waits=True):
        self.http = http
        self.waits = waits
        """Whether it stays with a page that reloads itself, until that moves on."""

    def open(self, address, status=200):
        return self._arrive(self.http.get(address), status)

    def follow(self, text):
        links = [a for a in self.page.select("main a") if words(a).startswith(text)]
        assert links, f"no link {text!r} in: {self.text}"
        return self.open(urljoin(self.url, links[0]["href"]))

    def submit(self, fields=(), /, status=200, **more):
        """Fills in the page's main form. A file is a name and its bytes."""
        return self._send(self.page.select_one("#form"), dict(fields) | more, status)

    def confirm(self, status=200):
        """Answers "Is this right?" with yes."""
        return self.submit(confirmed=self.page.select_one("[name=confirmed]")["value"], status=status)

    def press(self, text, status=200):
        button = next(one for one in self.page.select("button") if words(one).startswith(text))
        form = self.page.find(id=button["form"]) if button.get("form") else button.find_parent("form")
        return self._send(form, {button["name"]: button["value"]} if button.get("name") else {}, status)

    def entries(self, form=None):
        """What the form would send as it stands."""
        values = {}
        for one in (form or self.page.select_one("#form")).select("input[name], select, textarea"):
            kind = one.get("type")
            if one.has_attr("disabled") or one.find_parent("fieldset", disabled=True) or kind == "file":
                continue
            if one.name == "select":
                values[one["name"]] = [option["value"] for option in one.select("option[selected]")] or [""]
            elif kind not in ("radio", "checkbox") or one.has_attr("checked"):
                values.setdefault(one["name"], []).append(one.text if one.name == "textarea" else one.get("value", ""))
        return values

    @property
    def page(self):
        """Parsed when first read, since many a page is only passed through."""
        if self._page is None:
            self._page = BeautifulSoup(self.response.text, "html.parser")
        return self._page

    @property
    def text(self):
        return words(self.page.main)

    @property
    def errors(self):
        return {a["href"][1:]: words(a) for a in self.page.select("#errors a")}

    def download(self, text):
        link = next(a for a in self.page.select("main a") if words(a).startswith(text))
        return self.http.get(urljoin(self.url, link["href"])).raise_for_status().content

    def section(self, heading):
        return next(words(h.parent) for h in self.page.select("main h2") if words(h).startswith(heading))

    def column(self, number=0):
        return [words(row.select("th, td")[number]) for row in self.page.select("#list tbody tr")]

    def _send(self, form, changes, status):
        drawn = {one["name"] for one in [*form.select("[name]"), *self.page.select(f"[name][form='{form.get('id')}']")]}
        assert drawn >= set(changes), f"the form has no {set(changes) - drawn}"
        values, files = self.entries(form), []
        for name, given in changes.items():
            each = given if isinstance(given, list) else [given]
            if each and isinstance(each[0], tuple):
                files += [(name, file) for file in each]
            else:
                values[name] = [str(one) for one in each]
        address = urljoin(self.url, form.get("action", ""))
        return self._arrive(self.http.post(address, data=values, files=files or None), status)

    def _arrive(self, response, status):
        while self.waits and response.url.path == "/job" and 'http-equiv="refresh"' in response.text:
            time.sleep(0.02)
            response = self.http.get(response.url)
        self.response = response
        self.url = str(response.url)
        self._page = None
        assert response.status_code == status, self.text if self.page.main else response.text
        return self
