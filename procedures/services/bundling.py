"""Conversion between stored procedures and bundles."""

from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import TypeVar
from uuid import UUID

from core.errors import Forbidden
from core.messages import say
from infra.jobs.batching import short_transaction
from infra.jobs.services import keep_lease
from procedures import bundles
from procedures.bundles import (
    Bundle,
    BundledPicture,
    BundledProcedure,
    BundledSite,
    BundledStep,
    BundledTranslation,
    BundledVersion,
    Manifest,
)
from procedures.models import Folder, GuideImport, Procedure, Step, StepPicture, Translation, Version
from procedures.services import includes, library, search, withheld_titles
from recorder.images import Picture
from recorder.models import Screenshot
from recorder.services.screenshots import store_screenshot
from teams.models import Membership, Site
from teams.services.sites import clean_origins

_Row = TypeVar("_Row", Site, Procedure)

STEPS_A_TRANSACTION = 50
REFERENCES = {"site", "included", "screenshot", "result_screenshot"}
STEP_FIELDS = BundledStep.model_fields.keys() - REFERENCES
VERSION_FIELDS = BundledVersion.model_fields.keys() - {"steps"}


class Packer:
    def __init__(self, procedure: Procedure, hidden: Container[UUID | None], *, with_drafts: bool) -> None:
        self.procedures, self.sites, self.pictures = [procedure], list[Site](), dict[str, Picture]()
        self.hidden, self.with_drafts = hidden, with_drafts

    def pack(self) -> Bundle:
        # The list grows during the loop: packing a procedure appends those that it includes.
        procedures = [self._procedure(each) for each in self.procedures]
        sites = [BundledSite(name=each.name, origins=each.origins) for each in self.sites]
        return Bundle(Manifest(sites=sites, procedures=procedures), self.pictures)

    def _procedure(self, procedure: Procedure) -> BundledProcedure:
        versions = list(procedure.versions.filter(is_trial=False))
        versions.sort(key=lambda each: (each.is_draft, each.number))
        return BundledProcedure(
            site=_index_of(self.sites, procedure.site),
            is_redacted=procedure.is_redacted,
            archived_at=procedure.archived_at,
            folder=_path_of(procedure.folder) or None,
            tags=[each.name for each in procedure.tags.all()],
            versions=[self._version(each) for each in versions if self.with_drafts or not each.is_draft],
            language=procedure.language,
            translations=self._translations(procedure) or None,
            local_pictures=self._local_pictures(procedure) or None,
        )

    def _translations(self, procedure: Procedure) -> list[BundledTranslation]:
        rows = procedure.translations.order_by("language", "passage", "is_live")
        rows = rows if self.with_drafts else rows.filter(is_live=True)
        return [BundledTranslation(**each) for each in rows.values(*BundledTranslation.model_fields)]

    def _local_pictures(self, procedure: Procedure) -> list[BundledPicture]:
        current = {(each.key, each.control_digest) for each in procedure.current.steps.all()}
        rows = procedure.step_pictures.filter(is_accepted=True).select_related("screenshot")
        return [
            BundledPicture(language=each.language, step=each.step, screenshot=path, target=each.target)
            for each in rows.order_by("language", "step")
            if (each.step, each.source) in current and (path := self._picture(each.screenshot))
        ]

    def _version(self, version: Version) -> BundledVersion:
        steps = list(map(self._step, version.steps.select_related("site", "included", "screenshot")))
        return BundledVersion(steps=steps, **{name: getattr(version, name) for name in VERSION_FIELDS})

    def _step(self, step: Step) -> BundledStep:
        other = step.included
        included = other if other and not other.deleted_at and other.folder_id not in self.hidden else None
        return BundledStep(
            site=_index_of(self.sites, step.site),
            included=_index_of(self.procedures, included),
            screenshot=self._picture(step.screenshot),
            result_screenshot=self._picture(step.result_screenshot),
            **{name: getattr(step, name) for name in STEP_FIELDS},
        )

    def _picture(self, shot: Screenshot | None) -> str | None:
        if shot is None:
            return None
        picture = Picture(shot.content(), shot.content_type.removeprefix("image/"), shot.width, shot.height)
        self.pictures[path := bundles.picture_path(picture)] = picture
        return path


def _path_of(folder: Folder | None) -> str:
    return library.SEPARATOR.join(filter(None, [_path_of(folder.parent), folder.name])) if folder else ""


def _index_of(known: list[_Row], row: _Row | None) -> int | None:
    if row is not None and row not in known:
        known.append(row)
    return None if row is None else known.index(row)


class Unpacker:
    """A writer of bundles as new procedures, which stay hidden until their import ends."""

    def __init__(self, member: Membership, staged_in: GuideImport, folder: Path) -> None:
        """`folder` has the pictures' files, as `imports.spooling` leaves them."""
        self.member, self.staged_in, self.folder = member, staged_in, folder

    def unpack(self, bundle: Bundle) -> Procedure:
        member, manifest = self.member, bundle.manifest
        member.require_editor()
        is_published = any(version.number for each in manifest.procedures for version in each.versions)
        if is_published and member.team.requires_review and not member.is_owner:
            raise Forbidden(say("It would be published without a review, so only an owner can import it."))
        sites = [self._site(each) for each in manifest.sites]
        common = {"owner": member.user, "staged_in": self.staged_in, "deleted_at": self.staged_in.created_at}
        procedures = [
            Procedure.objects.create(team=member.team, is_redacted=each.is_redacted, **common)
            for each in manifest.procedures
        ]
        for procedure, bundled in zip(procedures, manifest.procedures, strict=True):
            shots = {path: self._screenshot(bundle.pictures[path], procedure) for path in bundled.pictures}
            for each in sorted(bundled.versions, key=lambda each: each.number or 0):
                version = self._version(procedure, each, sites, procedures, shots)
                setattr(procedure, "published" if each.number else "draft", version)
            procedure.site = None if bundled.site is None else sites[bundled.site]
            procedure.import_notes, procedure.archived_at = bundle.notes, bundled.archived_at
            procedure.language = bundled.language or procedure.language
            procedure.save()
            self._add_languages(procedure, bundled, shots)
            if bundled.folder or bundled.tags:
                folder = library.ensure_folder(member, bundled.folder) if bundled.folder else None
                library.organise(member, procedure, folder=folder, tags=bundled.tags, owner=None)
        for procedure in procedures:
            includes.expand_steps(procedure.latest)
            withheld_titles.withhold(Step.objects.filter(version__procedure=procedure))
            search.reindex(procedure)
        keep_lease()
        return procedures[0]

    def _version(
        self,
        procedure: Procedure,
        bundled: BundledVersion,
        sites: list[Site],
        procedures: list[Procedure],
        shots: dict[str, Screenshot],
    ) -> Version:
        team, user = self.member.team, self.member.user
        details = bundled.model_dump(include=VERSION_FIELDS)
        version = procedure.versions.create(
            team=team, published_by=user if bundled.number else None, **details
        )
        if version.is_draft:
            version.authors.add(user)
        rows = [
            Step(
                team=team,
                version=version,
                position=position,
                site=None if step.site is None else sites[step.site],
                included=None if step.included is None else procedures[step.included],
                screenshot=shots.get(step.screenshot or ""),
                result_screenshot=shots.get(step.result_screenshot or ""),
                **{name: value for name, value in step.as_json().items() if name in STEP_FIELDS}
                | {"markup": step.markup.as_json()},
            )
            for position, step in enumerate(bundled.steps)
        ]
        for at in range(0, len(rows), STEPS_A_TRANSACTION):
            with short_transaction():
                Step.objects.bulk_create(rows[at : at + STEPS_A_TRANSACTION])
        return version

    def _add_languages(
        self, procedure: Procedure, bundled: BundledProcedure, shots: dict[str, Screenshot]
    ) -> None:
        own = {"team": self.member.team, "procedure": procedure}
        Translation.objects.bulk_create(
            Translation(**own, **each.as_json(), author=self.member.user)
            for each in bundled.translations or ()
        )
        digests = {each.key: each.control_digest for each in procedure.current.steps.all()}
        StepPicture.objects.bulk_create(
            StepPicture(
                **own,
                step=each.step,
                language=each.language,
                source=digests.get(each.step, ""),
                screenshot=shots[each.screenshot],
                target=each.target.as_json(),
                is_accepted=True,
            )
            for each in bundled.local_pictures or ()
        )

    def _screenshot(self, spooled: Picture, procedure: Procedure) -> Screenshot:
        keep_lease()
        picture = replace(spooled, content=(self.folder / spooled.content.decode()).read_bytes())
        return store_screenshot(procedure.team_id, picture, procedure.pk)

    def _site(self, bundled: BundledSite) -> Site:
        """Return the team's site for the same app, unchanged, or create one."""
        origins = clean_origins(bundled.origins)
        known = (site for site in Site.objects.visible_to(self.member) if any(map(site.covers, origins)))
        return next(known, None) or Site.objects.create(
            team=self.member.team, name=bundled.name, origins=origins
        )
