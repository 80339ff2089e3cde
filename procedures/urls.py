from django.urls import URLPattern, URLResolver, include, path

from procedures.views import (
    bulk,
    editor,
    errands,
    files,
    home,
    library,
    public,
    reading,
    sharing,
    texts,
    versions,
)

one_step = [
    path("", editor.step_save, name="step"),
    path("new/", editor.step_add, name="step-add"),
    path("record/", errands.record_more, name="step-record"),
    path("pick/", errands.pick, name="step-pick"),
    path("input/", editor.step_input, name="step-input"),
    path("access/", editor.step_access, name="step-access"),
    path("forget-requests/", editor.step_forget_requests, name="step-forget-requests"),
    path("heading/", editor.step_heading, name="step-heading"),
    path("markup/", editor.step_markup, name="step-markup"),
    path("texts/", texts.texts, name="step-texts"),
    path("template/", texts.take_template, name="step-template"),
    path("prompt/", texts.prompt, name="step-prompt"),
    path("captures/", texts.capture_add, name="capture-add"),
    path("captures/remove/", texts.capture_remove, name="capture-remove"),
    path("move/", editor.step_move, name="step-move"),
    path("merge/", editor.step_merge, name="step-merge"),
    path("duplicate/", editor.step_duplicate, name="step-duplicate"),
    path("delete/", editor.step_delete, name="step-delete"),
    path("checks/", editor.check_add, name="check-add"),
    path("checks/remove/", editor.check_remove, name="check-remove"),
    path("comments/", reading.comment_add, name="comment-add"),
]
one_version = [
    path("slides/", reading.slides, name="slides"),
    path("export/<slug:format>/", files.procedure_export, name="export"),
]
one_procedure: list[URLPattern | URLResolver] = [
    path("", reading.procedure_detail, name="procedure"),
    path("", include(one_version)),
    path("versions/", versions.history, name="history"),
    path("versions/<int:number>/", reading.procedure_detail, name="version"),
    path("versions/<int:number>/", include(one_version)),
    path("versions/<int:number>/restore/", versions.restore, name="version-restore"),
    path("article/", files.procedure_article, name="article"),
    path("favourite/", library.favourite, name="favourite"),
    path("organise/", library.organise, name="organise"),
    path("share/", sharing.share, name="share"),
    path("share/links/", sharing.link_create, name="link-create"),
    path("assignments/", sharing.assignments, name="assignments"),
    path("edit/", editor.edit, name="edit"),
    path("details/", editor.details_save, name="details"),
    path("undo/", editor.undo, name="undo"),
    path("redo/", editor.redo, name="redo"),
    path("follow/", errands.follow, name="follow"),
    path("review/", versions.review, name="review"),
    path("publish/", versions.publish, name="publish"),
    path("relearn/", versions.learn_again, name="relearn"),
    path("discard/", versions.discard, name="discard"),
    path("archive/", versions.archive, name="archive"),
    path("unarchive/", versions.unarchive, name="unarchive"),
    path("delete/", versions.delete, name="delete"),
    path("steps/new/", editor.step_add, name="step-add"),
    path("steps/record/", errands.record_more, name="step-record"),
    path("steps/<uuid:key>/", include(one_step)),
]
procedures: list[URLPattern | URLResolver] = [
    path("procedures/", library.procedure_list, name="library"),
    path("procedures/bulk/", bulk.bulk, name="bulk"),
    path("procedures/import/", files.procedure_import, name="import"),
    path("procedures/guide-imports/<uuid:pk>/", files.import_detail, name="import-detail"),
    path("procedures/<uuid:pk>/", include(one_procedure)),
    path("workflows/<uuid:pk>/procedure/", versions.create, name="create"),
    path("steps/<uuid:pk>/", reading.step_inspect, name="inspect"),
    path("steps/<uuid:pk>/screenshot/", reading.step_screenshot, name="screenshot"),
    path("steps/<uuid:pk>/picture/", reading.step_picture, name="picture"),
    path("folders/", library.folder_list, name="folders"),
    path("folders/<uuid:pk>/", library.folder_rename, name="folder-rename"),
    path("folders/<uuid:pk>/delete/", library.folder_delete, name="folder-delete"),
    path("comments/<uuid:pk>/resolve/", reading.comment_resolve, name="comment-resolve"),
    path("comments/<uuid:pk>/delete/", reading.comment_delete, name="comment-delete"),
    path("assignments/<uuid:pk>/done/", sharing.assignment_done, name="assignment-done"),
    path("assignments/<uuid:pk>/remove/", sharing.assignment_remove, name="assignment-remove"),
    path("links/<uuid:pk>/revoke/", sharing.link_revoke, name="link-revoke"),
    path("shared/<slug:secret>/", public.page, name="public"),
    path(
        "shared/<slug:secret>/slides/", public.page, {"template": "procedures/slides.html"}, "public-slides"
    ),
    path("shared/<slug:secret>/steps/<uuid:key>/picture/", public.picture, name="public-picture"),
]
urlpatterns = [
    path("", home.home, name="home"),
    path("trash/", home.trash, name="trash"),
    *(
        path(f"trash/{kind}/<uuid:pk>/{view.__name__}/", view, {"kind": kind}, f"trash-{view.__name__}")
        for kind in home.TRASHED
        for view in (home.restore, home.purge)
    ),
    path("", include((procedures, "procedures"))),
]
