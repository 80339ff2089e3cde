import json


def test_a_recording_that_is_under_way_takes_up_a_new_rule(stage):
    stage.host = "late.test"
    site = stage.desk.api.post("sites/", {"name": "Late", "origins": ["http://late.test:*"]})
    me = stage.begin("customer")
    stage.desk.api.call("PATCH", f"sites/{site['id']}/privacy/", {"masked_selectors": [".customer"]})
    # A new title is how the page shows that it has the rule: its heading's words are masked there too.
    layout = """async () => {
      const func = () => stepmark.layout();
      const [tab] = await chrome.tabs.query({url: "http://late.test/*"});
      const [{ result }] = await chrome.scripting.executeScript({target: {tabId: tab.id}, func});
      return result.title;
    }"""
    me.person.wait_for(lambda: me.person.worker.evaluate(layout) == "•••", seconds=60)
    me.click("Save")
    stage.finish(["Click Save."])
    assert "Wilhelmina" not in json.dumps(
        [stage.rows, stage.desk.api.rows(f"recordings/{stage.recording}/screens/")]
    )
    stage.guide(lambda me: me.click("Save"))
