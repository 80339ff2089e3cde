from contextlib import nullcontext

import pytest

from tests.support.no_words import without_words


@pytest.fixture(scope="module", params=[nullcontext, without_words], ids=["with words", "no words"])
def word_lists(request):
    with request.param():
        yield
