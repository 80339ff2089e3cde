"""Between stored procedures and bundles."""

from typing import TypeVar

from core.errors import Forbidden
from core.teams.models import Membership, Site
from core.teams.sites import clean_origins
from procedures.bundles import (
    Bundle,
    BundledProcedure,
    BundledSite,
    BundledStep,
    BundledVersion,
    Manifest,
    path_of,
)
from procedures.models import Procedure, Step, Version
from procedures.services import catalogue, including, library, publishing
from recorder.images import Picture
from recorder.services.screenshots import store_screenshot

_Row = TypeVar("_Row", Site, Procedure)

REFERENCES = {"site", "included", "screenshot"}
STEP_FIELDS = BundledStep.model_fields.keys() - REFERENCES
VERSION_FIELDS = BundledVersion.model_fields.keys() - {"steps"}


class Packer:
    def __init__(self, procedure: Procedure, *, with_drafts: bool) -> None:
        self.procedures, self.sites, self.pictures = [procedure], list[Site](), dict[str, Picture]()
        self.with_drafts = with_drafts

    def bundle(self) -> Bundle:
        # Packing one adds those that it includes to the list.
        procedures = [self._procedure(each) for each in self.procedures]
        sites = [BundledSite(name=each.name, origins=each.origins) for each in self.sites]
        return Bundle(Manifest(sites=sites, procedures=procedures), self.pictures)

    def _procedure(self, procedure: Procedure) -> BundledProcedure:
        versions = sorted(
            procedure.versions.filter(is_trial=False), key=lambda each: (each.is_draft, each.number)
        )
        return BundledProcedure(
            site=_place(self.sites, procedure.site),
            is_redacted=procedure.is_redacted,
            archived_at=procedure.archived_at,
            folder=procedure.folder.name if procedure.folder else None,
            tags=[each.name for each in procedure.tags.all()],
            versions=[self._version(each) for each in versions if self.with_drafts or not each.is_draft],
        )

    def _version(self, version: Version) -> BundledVersion:
        steps = list(map(self._step, version.steps.select_related("site", "included", "screenshot")))
        return BundledVersion(steps=steps, **{name: getattr(version, name) for name in VERSION_FIELDS})

    def _step(self, step: Step) -> BundledStep:
        path = None
        if shot := step.screenshot:
            picture = Picture(
                shot.content(), shot.content_type.removeprefix("image/"), shot.width, shot.height
            )
            self.pictures[path := path_of(picture)] = picture
        return BundledStep(
            site=_place(self.sites, step.site),
            included=_place(
                self.procedures, step.included if step.included and not step.included.deleted_at else None
            ),
            screenshot=path,
            **{name: getattr(step, name) for name in STEP_FIELDS},
        )


def _place(known: list[_Row], row: _Row | None) -> int | None:
    if row is not None and row not in known:
        known.append(row)
    return None if row is None else known.index(row)


def unpack(member: Membership, bundle: Bundle) -> tuple[Procedure, list[tuple[Step, Picture]]]:
    """Always as new procedures, and with pictures still to `attach`. The caller holds a transaction."""
    team, manifest = member.team, bundle.manifest
    is_published = any(version.number for each in manifest.procedures for version in each.versions)
    if is_published and team.requires_review and not member.is_owner:
        raise Forbidden("It would be published without a review, so only an owner can import it.")
    sites = {at: _site(member, each) for at, each in enumerate(manifest.sites)}
    pictured = []
    procedures = {
        at: Procedure.objects.create(team=team, owner=member.user, is_redacted=each.is_redacted)
        for at, each in enumerate(manifest.procedures)
    }
    for procedure, bundled in zip(procedures.values(), manifest.procedures, strict=True):
        for each in sorted(bundled.versions, key=lambda each: each.number or 0):
            by = member.user if each.number else None
            version = procedure.versions.create(
                team=team, published_by=by, **each.model_dump(include=VERSION_FIELDS)
            )
            rows = Step.objects.bulk_create(
                Step(
                    team=team,
                    version=version,
                    position=position,
                    site=None if step.site is None else sites[step.site],
                    included=None if step.included is None else procedures[step.included],
                    **{name: value for name, value in step.as_json().items() if name in STEP_FIELDS}
                    | {"markup": step.markup.as_json()},
                )
                for position, step in enumerate(each.steps)
            )
            pictured += [
                (row, bundle.pictures[step.screenshot])
                for row, step in zip(rows, each.steps, strict=True)
                if step.screenshot
            ]
            setattr(procedure, "published" if each.number else "draft", version)
        procedure.site = None if bundled.site is None else sites[bundled.site]
        procedure.import_notes, procedure.archived_at = bundle.notes, bundled.archived_at
        procedure.save()
        if bundled.folder or bundled.tags:
            folder = library.folder_named(member, bundled.folder) if bundled.folder else None
            library.organise(member, procedure, folder=folder, tags=bundled.tags, owner=None)
    for procedure in procedures.values():
        including.laid_out(procedure.latest)
        catalogue.enter(procedure)
        if procedure.is_in_use:
            publishing.announce(procedure, member.user)
    return procedures[0], pictured


def attach(pictured: list[tuple[Step, Picture]]) -> None:
    for step, picture in pictured:
        step.screenshot = store_screenshot(step.team_id, picture)
    Step.objects.bulk_update([step for step, _ in pictured], ["screenshot"], batch_size=200)


def _site(member: Membership, bundled: BundledSite) -> Site:
    """One that the team has for the same app keeps its name, its addresses and its rules."""
    origins = clean_origins(bundled.origins)
    known = (site for site in Site.objects.visible_to(member) if any(map(site.covers, origins)))
    return next(known, None) or Site.objects.create(team=member.team, name=bundled.name, origins=origins)
