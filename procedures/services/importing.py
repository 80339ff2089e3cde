"""Files become procedures: all of them, or none."""

from collections.abc import Iterable
from typing import IO

from django.db import transaction

from core import limits
from core.errors import Invalid, Refusal, TooLarge
from core.teams.models import Membership
from procedures.bundles import Bundle
from procedures.models import Procedure
from procedures.services.bundling import attach, unpack


def import_files(member: Membership, files: Iterable[tuple[str, IO[bytes]]]) -> list[Procedure]:
    """A bundle keeps its versions. All else becomes a draft."""
    # Its parsers take a while to import, which every command would pay.
    from procedures.imports.files import Reader

    member.require_editor()
    reader, bundles, room = Reader(), list[tuple[str, Bundle]](), limits.GUIDES_BYTES
    for name, file in files:
        if (room := room - len(content := file.read(room + 1))) < 0:
            raise TooLarge(f"{name}: One import may have {limits.GUIDES_BYTES // limits.MB} MB.")
        bundles += [(name, each) for each in reader.read(content, name)]
    if not 0 < len(bundles) <= limits.GUIDES_AN_IMPORT:
        raise Invalid(f"Choose between 1 and {limits.GUIDES_AN_IMPORT:,} guides to import.", field="files")
    with transaction.atomic():
        unpacked = []
        for name, bundle in bundles:
            try:
                unpacked.append(unpack(member, bundle))
            except Refusal as refusal:
                raise Invalid(f"{name}: {refusal.message}") from None
        # Last, since a file that has been written is not rolled back.
        for _, pictured in unpacked:
            attach(pictured)
    return [procedure for procedure, _ in unpacked]
