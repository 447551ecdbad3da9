"""A mailbox that is read through Microsoft Graph, in all its folders.

Its place is when the last mail came, with those of the minutes before that have been fetched already.
"""

import json
from collections.abc import Generator
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlencode

from monitor.model.settings import Settings
from monitor.notify.advice import in_one_line
from monitor.notify.bounces.mailbox import LOOK_BACK, Batch, MailboxError
from monitor.notify.bounces.reports import LONGEST, may_be_report
from monitor.notify.graph import Graph
from monitor.notify.transport import SendError, SlowDown
from monitor.notify.web_calls import body_of, fault_of

if TYPE_CHECKING:
    from requests import Response

_OVERLAP = timedelta(minutes=15)
"""A mail can be listed a little after one that came later."""
_AT_ONCE = 100
_KIND = "singleValueExtendedProperties"
_STEADY_IDS = {"Prefer": 'IdType="ImmutableId"'}  # Otherwise a mail gets another id when someone moves it.


class GraphMailbox:
    def __init__(self, settings: Settings) -> None:
        self._graph = Graph(settings)
        self._host = settings.graph_url.rstrip("/")
        self.name = f"{settings.mail_from or 'the mailbox'} through Graph"

    def try_reading(self) -> None:
        """The body is asked for since a lesser permission, Mail.ReadBasic.All, would let the list be read."""
        self._page("/messages?$top=1&$select=bodyPreview")

    def read(self, place: str, now: datetime) -> Generator[Batch, None, None]:
        kept = json.loads(place or "{}")
        last = datetime.fromisoformat(kept["last"]) if kept else now - LOOK_BACK
        fetched: dict[str, str] = kept.get("fetched", {})
        query = {
            "$filter": f"receivedDateTime ge {(last - _OVERLAP).astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "$orderby": "receivedDateTime",
            "$select": "receivedDateTime,from",
            "$expand": f"{_KIND}($filter=id eq 'String 0x001A')",  # Its class, such as REPORT.IPM.Note.NDR.
            "$top": _AT_ONCE,
        }
        address = "/messages?" + urlencode(query, safe="$", quote_via=quote)
        while address:
            page = self._page(address)
            mails = []
            for listed in (one for one in page["value"] if one.get("receivedDateTime")):
                came = datetime.fromisoformat(listed["receivedDateTime"])
                key = sha256(listed["id"].encode()).hexdigest()[:12]
                if key not in fetched and _may_be_report(listed):
                    mails.append(self._content(listed["id"]))
                    fetched[key] = came.isoformat()
                last = max(last, min(came, now))  # One that is dated ahead must not hide those that follow it.
            fetched = {key: at for key, at in fetched.items() if datetime.fromisoformat(at) >= last - 2 * _OVERLAP}
            yield Batch(mails, json.dumps({"last": last.isoformat(), "fetched": fetched}))
            address = page.get("@odata.nextLink", "")

    def _page(self, address: str) -> dict[str, Any]:
        reply = self._get(address)
        page = body_of(reply)
        if reply.status_code != 200 or not isinstance(page.get("value"), list):
            raise _refusal(reply)
        return page

    def _content(self, mail_id: str) -> bytes:
        """Empty if it has been deleted meanwhile, or is an item that cannot be had as a mail."""
        with self._get(f"/messages/{quote(mail_id, safe='')}/$value", stream=True) as reply:
            content = b""
            try:
                if reply.status_code == 404 or (reply.status_code != 200 and "ErrorMimeContent" in reply.text):
                    return b""
                if reply.status_code != 200:
                    raise _refusal(reply)
                for chunk in reply.iter_content(65536):
                    content += chunk
                    if len(content) >= LONGEST:
                        break
            except OSError:
                raise MailboxError("Graph broke off its answer") from None
            return content

    def _get(self, address: str, stream: bool = False) -> "Response":
        if not address.startswith(("/", f"{self._host}/")):
            raise MailboxError("Graph named another host for the next page")  # The token must not go there.
        try:
            url = self._graph.mailbox_url + address if address.startswith("/") else address
            return self._graph.request("GET", url, headers=_STEADY_IDS, stream=stream)
        except SendError as error:
            raise _as_ours(error) from None


def _may_be_report(listed: dict[str, Any]) -> bool:
    return not listed.get(_KIND) or may_be_report(json.dumps([listed[_KIND], listed.get("from")]))


def _refusal(reply: "Response") -> MailboxError:
    error = body_of(reply).get("error")
    said = error if isinstance(error, dict) else {}
    cause = in_one_line(f"Graph answered {reply.status_code} {said.get('code', '')} {said.get('message', '')}")
    if reply.status_code == 403:
        return MailboxError(f"{cause} (the app needs the permission Mail.Read for this mailbox)")
    return _as_ours(fault_of(reply, cause))


def _as_ours(error: SendError) -> MailboxError:
    return MailboxError(str(error), error.wait if isinstance(error, SlowDown) else None)
