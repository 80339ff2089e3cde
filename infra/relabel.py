"""A migration operation for changes that leave every table as it is, such as new names and help texts."""

from typing import Any

from django.db import migrations
from django.db.migrations.state import ProjectState


class Relabel(migrations.SeparateDatabaseAndState):
    """Django rebuilds all related model classes for each operation, which takes most of a first start."""

    def __init__(self, state_operations: Any) -> None:
        super().__init__(state_operations=state_operations)

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        built = vars(state).pop("apps", None)
        super().state_forwards(app_label, state)
        if built:
            vars(state)["apps"] = built
