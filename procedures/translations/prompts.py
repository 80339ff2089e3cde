"""The question with which a model drafts a translation."""

import re
from collections.abc import Sequence

from lxml import etree

from composer.text.plain import plain_inlines
from core.documents import Document
from core.errors import Invalid
from core.screen.bindings import PLACEHOLDER
from infra.llm.gateway import Question
from procedures.translations.segments import Segment, from_markup, to_markup

_QUOTED = re.compile(r'[“"„«「]\s*([^“”"„«»「」]+?)\s*[”"“»」]')


class Texts(Document):
    texts: list[str]


def translate(segments: Sequence[Segment], labels: Sequence[str], language: str) -> Question[Texts]:
    """Ask for the segments in this language. `labels` has the names of the app's controls."""
    kept = [_names_in(each, labels) for each in segments]

    def validate(answer: Texts) -> None:
        if len(answer.texts) != len(segments):
            raise Invalid(f"Give exactly {len(segments)} texts, in order.", field="texts")
        for at, (text, source, names) in enumerate(zip(answer.texts, segments, kept, strict=True)):
            own = plain_inlines(read_answer(text, source))
            if missing := next((each for each in names if each not in own), None):
                raise Invalid(f"It must keep {missing} as it is.", field=f"texts[{at}]")
            if not own.strip() or set(PLACEHOLDER.findall(own)) - set(names):
                raise Invalid("It must translate its own text, and add nothing.", field=f"texts[{at}]")

    return Question(
        purpose="translate",
        instructions=(
            f"Translate each text of this guide to a web app into {language}. Return as many texts, in the "
            "same order. Keep the XML tags around the words that they belong to. Leave everything in `keep` "
            "exactly as it is, since those are the app's own labels and the guide's inputs."
        ),
        data={
            "texts": [etree.tostring(to_markup("text", each), encoding="unicode")[6:-7] for each in segments],
            "keep": sorted({name for names in kept for name in names}),
        },
        answer_type=Texts,
        validate=validate,
    )


def read_answer(text: str, source: Segment) -> Segment:
    try:
        return from_markup(etree.fromstring(f"<text>{text}</text>"), source)
    except etree.XMLSyntaxError:
        raise Invalid("Each text must be valid XML, with & as &amp;.", field="texts") from None


def _names_in(segment: Segment, labels: Sequence[str]) -> list[str]:
    """Return the inputs, and the quoted or bold words, with which guides name controls."""
    text = plain_inlines(segment)
    bold = (plain_inlines([each]).strip() for each in segment if "bold" in getattr(each, "marks", ()))
    return [*PLACEHOLDER.findall(text), *_QUOTED.findall(text), *(each for each in bold if each in labels)]
