from procedures.models.collections import Collection, CollectionItem, Enrolment
from procedures.models.drafts import Edit, FormerStep, Review
from procedures.models.folders import Folder, Tag, readable_by
from procedures.models.imports import GuideImport
from procedures.models.procedures import Procedure, Version, unrunnable_by
from procedures.models.readers import Assignment, Comment, GroupAssignment, PublicLink
from procedures.models.search import IndexTerm, SearchText
from procedures.models.steps import WRITTEN_KINDS, Answer, Step
from procedures.models.translations import PictureRequest, StepPicture, Translation, TranslationJob
from procedures.models.videos import Video

__all__ = [
    "WRITTEN_KINDS",
    "Answer",
    "Assignment",
    "Collection",
    "CollectionItem",
    "Comment",
    "Edit",
    "Enrolment",
    "Folder",
    "FormerStep",
    "GroupAssignment",
    "GuideImport",
    "IndexTerm",
    "PictureRequest",
    "Procedure",
    "PublicLink",
    "Review",
    "SearchText",
    "Step",
    "StepPicture",
    "Tag",
    "Translation",
    "TranslationJob",
    "Version",
    "Video",
    "readable_by",
    "unrunnable_by",
]
