import json

import pytest

from automation.runner.driver import secret_name
from automation.runner.logins import read_login
from core.errors import Invalid

COOKIE = {"name": "id", "value": "7", "domain": "a.example", "path": "/", "expires": 2e9, "sameSite": "None"}
OF_AN_EXTENSION = {"name": "id", "value": 7, "domain": "a.example", "hostOnly": True, "storeId": None}
OF_AN_EXTENSION |= {"expirationDate": 2e9, "sameSite": "no_restriction"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "saved", [{"cookies": [COOKIE], "origins": []}, [COOKIE], [OF_AN_EXTENSION], [COOKIE | {"expires": 2e12}]]
)
def test_each_way_of_saving_a_login_reads_the_same(saved, encoding):
    assert read_login(json.dumps(saved).encode(encoding)) == {"cookies": [COOKIE], "origins": []}


def test_what_an_origin_stores_is_kept_whole():
    origins = [
        {"origin": "https://a.example", "localStorage": [{"name": "a", "value": "b"}], "indexedDB": []}
    ]
    assert read_login(json.dumps({"origins": origins}))["origins"] == origins


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("# Netscape HTTP Cookie File", "not valid JSON"),
        ("{}", "no `cookies` or `origins`"),
        ("7", "cookies: Input should be a valid list"),
        ('[{"name": "id", "value": "hush"}]', r"cookies\[0\]: A cookie needs a `domain`"),
        ('[{"value": "hush", "domain": "a"}]', r"cookies\[0\].name: Field required"),
    ],
)
def test_a_fault_is_named_and_no_value_quoted(content, words):
    with pytest.raises(Invalid, match=words) as refusal:
        read_login(content)
    assert "hush" not in str(refusal.value)


def test_no_input_is_read_from_the_servers_own_key():
    assert [secret_name("pin"), secret_name("key")] == ["STEPMARK_SECRET_PIN", "STEPMARK_SECRET_KEY_INPUT"]
