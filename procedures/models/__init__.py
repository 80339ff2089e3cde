from procedures.models.drafts import Edit, FormerStep, Review
from procedures.models.imports import GuideImport
from procedures.models.library import Cue, Folder, SearchText, Tag
from procedures.models.procedures import Procedure, Version
from procedures.models.readers import Assignment, Comment, PublicLink
from procedures.models.steps import WRITTEN_KINDS, Answer, Step

__all__ = [
    "WRITTEN_KINDS",
    "Answer",
    "Assignment",
    "Comment",
    "Cue",
    "Edit",
    "Folder",
    "FormerStep",
    "GuideImport",
    "Procedure",
    "PublicLink",
    "Review",
    "SearchText",
    "Step",
    "Tag",
    "Version",
]
