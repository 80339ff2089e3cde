from procedures.models.drafts import Edit, FormerStep, Review
from procedures.models.library import Cue, Folder, SearchText, Tag
from procedures.models.procedures import WRITTEN_KINDS, Answer, Procedure, Step, Version
from procedures.models.readers import Assignment, Comment, PublicLink

__all__ = [
    "WRITTEN_KINDS",
    "Answer",
    "Assignment",
    "Comment",
    "Cue",
    "Edit",
    "Folder",
    "FormerStep",
    "Procedure",
    "PublicLink",
    "Review",
    "SearchText",
    "Step",
    "Tag",
    "Version",
]
