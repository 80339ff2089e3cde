"""The data behind lists.html: a helpdesk whose list of tickets is drawn in several ways."""

from urllib.parse import parse_qsl, urlsplit


class Tickets:
    """Call it as a `Backend`'s `answer`. `closed` has an id for each request to close a ticket."""

    def __init__(self, count=12, *, keeps_closed=False):
        self.rows = [
            {"id": 100 + at, "subject": f"Printer {at} jams", "owner": "Ann"} for at in range(1, count + 1)
        ]
        self.closed, self.added, self.keeps_closed = [], [], keeps_closed
        self.after_closing = lambda ticket: None
        self.fault = lambda request: False
        """Gives an answer in the app's place, or False."""

    @property
    def ids(self):
        return [each["id"] for each in self.rows]

    def __call__(self, request):
        if (fault := self.fault(request)) is not False:
            return fault
        address = urlsplit(request.path)
        query = dict(parse_qsl(address.query))
        if address.path == "/api/export":
            return (
                200,
                {"Content-Type": "text/csv", "Content-Disposition": "attachment; filename=open.csv"},
                b"id\n101\n",
            )
        if request.method == "GET":
            shown = [each | {"closed": each["id"] in self.closed} for each in self.rows]
            shown = [each for each in shown if self.keeps_closed or not each["closed"]]
            start = int(query.get("from", 0))
            return 200, {}, {"total": len(shown), "rows": shown[start : start + int(query["count"])]}
        if address.path == "/api/tickets":
            self.added.append(request.body)
            self.rows.append({"id": 900 + len(self.added), "owner": "Bo"} | request.body)
        else:
            self.closed.append(ticket := int(address.path.split("/")[3]))
            self.after_closing(ticket)
        return 200, {}, {"ok": True}


def close(me, subject="Printer 2 jams"):
    me.click(me.page.locator(".ticket", has_text=subject).get_by_role("button", name="Close"))
    me.see("The ticket has been closed.")


def add(me, subject="Lamp flickers"):
    me.click("New ticket")
    me.type("#subject", subject)
    me.click("#urgent")
    me.click("Save")
    me.see("The ticket has been added.")
