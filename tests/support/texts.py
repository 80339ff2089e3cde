"""Documents, written briefly or made up by Hypothesis."""

from hypothesis import strategies as st

from composer.text.outputs import read_outputs
from composer.text.rendering import render

PATHS = ["a", "b", "c"]


def text(words, *marks):
    return {"type": "text", "text": words, "marks": list(marks)}


def ref(path, *marks):
    return {"type": "reference", "path": path, "marks": list(marks)}


def paragraph(*children):
    return {
        "type": "paragraph",
        "children": [text(each) if isinstance(each, str) else each for each in children],
    }


def document(*blocks):
    return {"version": 1, "blocks": list(blocks)}


def output(label, *children, **more):
    return {"label": label, "document": document(paragraph(*children)), **more}


def translated(default, **languages):
    """Give an output translations, each as a list of children."""
    return default | {"translations": {code: document(paragraph(*own)) for code, own in languages.items()}}


def rendered(given, context):
    return render(read_outputs([{"label": "A", "document": given}]), context)["a"]


FRAGMENTS = [
    *"*_`~[]()<>&#\\!-+=|:.,\"'@;/ \n\t1a€中é😀\xa0\u3000",
    *(
        "**",
        "__",
        "~~",
        "```",
        "---",
        "===",
        "1. ",
        "2)",
        "- ",
        "# ",
        "> ",
        "    ",
        "\n\n",
        "\r\n",
        "word",
        "x",
    ),
    *(
        "[x](y)",
        "[x]: y",
        "]:",
        "[ ] ",
        "<b>",
        "<div",
        "<!--",
        "<a@b.c>",
        "<http://a>",
        "&amp;",
        "&#35;",
        "|-|",
    ),
]
words = st.lists(st.sampled_from(FRAGMENTS), max_size=5).map("".join) | st.text(
    st.characters(exclude_categories=["Cc", "Cs", "Co", "Cn"]), max_size=6
)
plain_words = st.sampled_from(
    ["x", "12", "1.", "Done.", "a_b", "(a)", "-", "#", "x!", "a b", ";", "=", "|", ":"]
)
links = st.sampled_from(
    ["https://a.example/(ü)?a=1&b", "http://a.example/(a_b)*?c=`&amp;<d>\\", "mailto:a@b.example"]
)
marks = st.builds(
    lambda styles, shift, link: [*styles, *shift, *([{"type": "link", "href": link}] if link else [])],
    st.sets(st.sampled_from(["bold", "italic", "strike", "code"])).map(sorted),
    st.sampled_from([[], [], [], ["superscript"], ["subscript"]]),
    st.none() | st.none() | links,
)


def _children(texts, *more):
    nodes = [
        st.builds(lambda words, marks: text(words, *marks), texts, marks | st.just([])),
        st.builds(lambda path, marks: ref(path, *marks), st.sampled_from(PATHS), marks | st.just([])),
    ]
    return st.lists(st.one_of(*nodes, *more), max_size=6)


def _node(kind, **fields):
    return st.fixed_dictionaries({"type": st.just(kind), **fields})


def _containers(inner):
    blocks = st.lists(inner, max_size=3)
    items = st.lists(blocks, min_size=1, max_size=3)
    numbered = _node(
        "ordered_list",
        items=items,
        start=st.sampled_from([0, 1, 1, 9]),
        numbering=st.sampled_from([None, "a"]),
    )
    return _node("quote", blocks=blocks) | _node("bullet_list", items=items) | numbered


_texts = words | plain_words | st.just(" ")
paragraphs = _node("paragraph", children=_children(_texts, _node("break")))
_leaves = st.one_of(
    paragraphs,
    _node(
        "heading", level=st.integers(1, 6), children=_children(_texts.filter(lambda each: "\n" not in each))
    ),
    _node(
        "table", rows=st.lists(st.lists(_children(_texts), min_size=2, max_size=2), min_size=1, max_size=2)
    ),
    _node("code_block", text=words, language=st.sampled_from(["", "c++"])),
)
_nested = _leaves | _containers(_leaves | _containers(_leaves | _containers(_leaves)))
documents = st.lists(paragraphs | _nested, max_size=4).map(lambda blocks: document(*blocks))
contexts = st.fixed_dictionaries(dict.fromkeys(PATHS, words | plain_words))
