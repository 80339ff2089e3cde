"""An app with a long, dull task, whose server notes every single action."""

from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote

from tests.support.shop import Shop

PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Depot</title>
<main><h1></h1><p id="label"></p>
<label>Shelf <input></label>
<label>Carrier <select><option></option><option>Road</option><option>Rail</option></select></label>
<label><input type="checkbox"> Inspected</label>
<button>Next</button></main>
<script>
  const [$, total] = [(selector) => document.querySelector(selector), TOTAL];
  let at = 0;
  const note = (what, method) => fetch(`/?${at} ${what}`, { method });
  const next = () => {
    if (++at > total) return $("main").innerHTML = `<p role="status">All ${total} parcels are shelved.</p>`;
    $("h1").textContent = `Parcel ${at} of ${total}`;
    $("#label").textContent = `Its label says S-${at * 7}.`;
    $("input").value = $("select").value = $("[type=checkbox]").checked = "";
    $("button").textContent = at % 10 ? "Next" : "Save";
  };
  $("input").oninput = ({ target }) => note(target.value);
  $("select").onchange = ({ target }) => note(target.value);
  $("[type=checkbox]").onclick = () => note("inspected");
  $("button").onclick = () => (note("next", "POST"), next());
  next();
</script>"""


class Depot(Shop):
    def __init__(self, parcels):
        super().__init__()
        self.parcels, self.RequestHandlerClass = parcels, Handler

    @property
    def all_actions(self):
        parcels = range(1, self.parcels + 1)
        return [f"{at} {what}" for at in parcels for what in (f"S-{at * 7}", "Rail", "inspected", "next")]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if "?" in self.path:
            self.do_POST()
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(PAGE.replace("TOTAL", str(self.server.parcels)).encode())

    def do_POST(self):
        self.server.writes.append(unquote(self.path.partition("?")[2]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *arguments):
        pass
