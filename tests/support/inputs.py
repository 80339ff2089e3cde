"""Inputs for a procedure that was published as it was mined, whose keys the test cannot know."""


def inputs_like(version, replacements):
    """Each input gets what the recording had there, or the value that `replacements` has for that."""
    inputs, keys = {}, {slot["key"] for slot in version["inputs"]}
    for step in version["steps"]:
        binding = step["binding"]
        for slot in (binding.get("enters"), binding.get("record", {}).get("slot")):
            if slot and slot["key"] in keys:
                inputs.setdefault(slot["key"], replacements.get(step["example"], step["example"]))
    return inputs


def inputs_of(procedure, *values):
    return {each["key"]: value for each, value in zip(procedure["published"]["inputs"], values, strict=True)}
