"""A check's results as text, and as JUnit XML."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree import ElementTree

from django.db.models import prefetch_related_objects

from automation.checks.models import VERDICT_MESSAGES, Check, CheckResult, Verdict

TAGS = {
    Verdict.BROKEN: "failure",
    Verdict.UNCHECKED: "error",
    Verdict.SKIPPED: "skipped",
    Verdict.PENDING: "skipped",
}
COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
# XML 1.0 has no way to write these, and a terminal would obey some.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def as_text(result: CheckResult) -> str:
    lines = [f"{result.summary}: {result.procedure}", *(f"  {each}" for each in _notes(result))]
    return _printable("\n".join(lines))


def summary_of(check: Check) -> str:
    counts = ", ".join(f"{count} {VERDICT_MESSAGES[verdict].lower()}" for verdict, count in check.tally)
    return f"{counts} ({check.partial} checked only in part)" if check.partial else counts


def as_junit(check: Check) -> bytes:
    """Return JUnit XML with a suite for each site. Broken is a failure, and unchecked an error."""
    prefetch_related_objects([check], "results__procedure__published", "results__procedure__site")
    results = check.results.all()
    root = ElementTree.Element("testsuites", name="stepmark check")
    for site, own in groupby(sorted(results, key=_site_of), _site_of):
        timestamp = check.created_at.strftime("%Y-%m-%dT%H:%M:%S")
        suite = ElementTree.SubElement(root, "testsuite", name=site, timestamp=timestamp)
        suite.extend([_test_case(each) for each in own])
    if check.problem and not results:
        suite = ElementTree.SubElement(root, "testsuite", name="stepmark")
        case = ElementTree.SubElement(suite, "testcase", classname="stepmark", name="The check", time="0")
        ElementTree.SubElement(case, "error", type=Verdict.UNCHECKED.value, message=_printable(check.problem))
    for each in (*root, root):
        _add_totals(each)
    root.attrib.pop("skipped")  # The schema has it only for a suite.
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _test_case(result: CheckResult) -> ElementTree.Element:
    name, seconds = _printable(str(result.procedure)), f"{result.seconds:.3f}"
    case = ElementTree.Element("testcase", classname=_site_of(result), name=name, time=seconds)
    if tag := TAGS.get(Verdict(result.verdict)):
        ElementTree.SubElement(case, tag, type=result.verdict, message=_printable(result.reason))
    steps = [f"{each['number']}. {each['text']}: {each['outcome']}" for each in result.parsed_steps]
    lines = [f"Procedure {result.procedure_id}", result.summary, *_notes(result), *steps]
    ElementTree.SubElement(case, "system-out").text = _printable("\n".join(lines))
    return case


def _add_totals(element: ElementTree.Element) -> None:
    cases = list(element.iter("testcase"))
    element.set("tests", str(len(cases)))
    for name, tag in COUNTS.items():
        element.set(name, str(len(list(element.iter(tag)))))
    element.set("time", f"{sum(float(each.attrib['time']) for each in cases):.3f}")


def _notes(result: CheckResult) -> Iterator[str]:
    if result.reason:
        yield result.reason
    for step in result.parsed_steps:
        if step["outcome"] == "found":
            yield f"Found, and not done: step {step['number']}, {step['text']}"
    if changed := [each["number"] for each in result.steps if each["has_changed"]]:
        yield f"Changed since the recording: {steps_in_words(changed)}"
    if result.unreached:
        yield f"Not reached: {steps_in_words(result.unreached)}"
    if result.kept_back:
        yield f"Kept back: {', '.join(result.requests)}"


def steps_in_words(numbers: Sequence[int]) -> str:
    if len(numbers) > 2 and numbers[-1] - numbers[0] + 1 == len(numbers):
        return f"steps {numbers[0]} to {numbers[-1]}"
    return f"step{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))}"


def _site_of(result: CheckResult) -> str:
    return _printable(str(result.procedure.site or "No site"))


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)
