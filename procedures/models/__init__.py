from procedures.models.drafts import Edit, FormerStep, Review
from procedures.models.folders import Folder, Tag
from procedures.models.imports import GuideImport
from procedures.models.procedures import Procedure, Version
from procedures.models.readers import Assignment, Comment, PublicLink
from procedures.models.search import IndexTerm, SearchText
from procedures.models.steps import WRITTEN_KINDS, Answer, Step

__all__ = [
    "WRITTEN_KINDS",
    "Answer",
    "Assignment",
    "Comment",
    "Edit",
    "Folder",
    "FormerStep",
    "GuideImport",
    "IndexTerm",
    "Procedure",
    "PublicLink",
    "Review",
    "SearchText",
    "Step",
    "Tag",
    "Version",
]
