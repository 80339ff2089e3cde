"""Migration operations that move models to another app and leave their tables as they are."""

from typing import Any, cast

from django.db import migrations
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ProjectState
from django.db.migrations.utils import get_references


def move_models(old_app: str, *names: str) -> list[Operation]:
    """Return the operations for the first migration of the app that gets the models."""
    return [
        migrations.SeparateDatabaseAndState(
            state_operations=[MoveModel(old_app, name) for name in names],
            database_operations=[MoveContentType(old_app, name) for name in names],
        )
    ]


class MoveModel(Operation):
    def __init__(self, old_app: str, name: str) -> None:
        self.old_app, self.name = old_app, name

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        old = self.old_app, self.name.lower()
        for owner, name, field, _ in list(get_references(state, old)):
            owner.fields[name] = field = field.clone()
            cast(Any, field.remote_field).model = f"{app_label}.{old[1]}"
        model = state.models.pop(old)
        model.app_label = app_label
        model.options["db_table"] = "_".join(old)
        state.models[app_label, old[1]] = model
        # Django works both out again when they are next read.
        vars(state).pop("apps", None)
        vars(state)["_relations"] = None


class MoveContentType(MoveModel):
    """A model's permissions refer to its content type, so they move with it."""

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        pass

    def database_forwards(self, app_label: str, schema_editor: Any, *states: Any) -> None:
        self._move(schema_editor, self.old_app, app_label)

    def database_backwards(self, app_label: str, schema_editor: Any, *states: Any) -> None:
        self._move(schema_editor, app_label, self.old_app)

    def _move(self, schema_editor: Any, old_app: str, new_app: str) -> None:
        schema_editor.execute(
            "UPDATE django_content_type SET app_label = %s WHERE app_label = %s AND model = %s",
            [new_app, old_app, self.name.lower()],
        )
