"""What lets someone in is not in clear in the database, and survives a change of the key."""

import importlib

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.apps import apps

from core.errors import Conflict
from infra.encryption import decrypt
from operations.services.backups import tables
from operations.services.reencryption import ENCRYPTED_FIELDS, reencrypt_all
from teams.notifications.models import Mail
from teams.services import invitations, rollout
from tests.support.server import Stepmark
from tests.support.world import seed_data

SEED = "KRUGS4ZANFZSAYJAONSWKZA"


def dumped():
    return {name: b"".join(tables.dump(table)).decode() for name, table in tables.list_tables(apps).items()}


def test_no_table_has_one_in_clear_and_all_open_under_a_new_key(owner, settings):
    objects, user = seed_data(owner), owner.member.user
    TOTP.activate(user, SEED)
    codes, extension = RecoveryCodes.activate(user).get_unused_codes(), rollout.extension_id()
    settings.SENDS_MAIL = True
    _, invitation = invitations.invite(owner.member, "new@example.com", "member")
    clear = [SEED, objects["links"].secret, objects["webhooks"].secret, invitation]
    assert [each for each in clear if each in str(dumped())] == []

    with pytest.raises(Conflict, match="Nothing was changed"):
        reencrypt_all(new_key="new", old_key="mistyped")
    for _ in range(2):
        reencrypt_all(new_key="new", old_key=settings.SECRET_KEY)
    settings.SECRET_KEY = "new"
    for each in (objects["links"], objects["webhooks"]):
        each.refresh_from_db()
    totp, recovery = Authenticator.objects.order_by("-type")
    mailed = decrypt(Mail.objects.get().encrypted_link)
    assert [
        decrypt(totp.data["secret"]),
        objects["links"].secret,
        objects["webhooks"].secret,
        mailed,
    ] == clear
    assert (recovery.wrap().get_unused_codes(), rollout.extension_id()) == (codes, extension)
    having = {name for name, text in dumped().items() if "gAAAAA" in text}
    assert having <= {f"{model._meta.db_table}.ndjson" for model, _ in ENCRYPTED_FIELDS}


def test_a_two_factor_key_from_the_release_is_encrypted_and_still_right(owner):
    row = Authenticator.objects.create(user=owner.member.user, type="totp", data={"secret": SEED})
    importlib.import_module("teams.migrations.0004_encryption").encrypt_two_factor_keys(apps, None)
    row.refresh_from_db()
    assert decrypt(row.data["secret"]) == SEED


def test_the_command_moves_the_data_folder_to_a_given_key(tmp_path):
    server, asking = (
        Stepmark(tmp_path).migrated(),
        "from teams.services.rollout import *; print(extension_id())",
    )
    before = server.run("shell", "-v0", "-c", asking)
    server.options["env"]["STEPMARK_SECRET_KEY"] = "a new and rather long key"
    server.run("change-key")
    assert (server.run("shell", "-v0", "-c", asking), (server.data / "secret-key").exists()) == (
        before,
        False,
    )
