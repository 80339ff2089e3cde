"""The part of `stepmark check` that checks procedures."""

import json
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management import CommandError

from automation.checks.api import CheckSerializer
from automation.checks.models import Check, Verdict
from automation.checks.services import checks, reports
from automation.checks.services.procedure_checks import CheckConfig
from automation.runner import browser, command_options, headless
from automation.runner.driver import secret_name
from automation.schedules.models import Schedule
from automation.schedules.services import schedules
from core import limits
from core.errors import Conflict, Invalid, NotFound, Refusal
from core.protocol.run_view import RunView, StepView
from core.screen.urls import origin_of
from guidance.runs.models import Execution
from infra.commands import DatabaseCommand
from procedures.models import Procedure
from teams.models import Site
from teams.services.people import teams_named

BROKEN, MISUSED, UNCHECKED = 1, 2, 3


class ProcedureCheck(DatabaseCommand):
    def handle(self, *ids: Any, **options: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
        try:
            if options["junit"]:
                _write(options["junit"], b"")  # An earlier report must not pass for this one's.
            check = self._by_schedule(options) if options["schedule"] else self._by_options(ids, options)
        except Refusal as refusal:
            raise CommandError(" ".join(str(refusal).split()), returncode=MISUSED) from None
        if (ended := Check.objects.filter(pk=check.pk).first()) is None:
            raise CommandError("Its schedule has been deleted.", returncode=UNCHECKED)
        self._report(ended, options)

    def _by_options(self, ids: Sequence[UUID], options: dict[str, Any]) -> Check:
        origin, procedures = _parse_origin(options), _select_procedures(ids, options)
        inputs, login = _parse_inputs(procedures, options), command_options.load_login(options)
        allowed = schedules.clean_patterns(options["allowed"], field="--allow")
        if not (seconds := limits.CHECK_STEP_SECONDS)[0] <= options["timeout"] <= seconds[-1]:
            raise Invalid(f"Give between {seconds[0]} and {seconds[-1]} seconds.", field="--timeout")
        team_id = procedures[0].team_id
        if options["user"]:
            headless.member_for(procedures[0], options["user"])
        with command_options.ensure_server() as server:
            check = Check.objects.create(team_id=team_id, origin=origin, goes_through=options["yes"])
            setup = command_options.build_setup(server, login, options)
            setup = replace(setup, starter=Execution.Starter.CHECK, origin=origin or None)
            self._run(check, procedures, CheckConfig(setup, inputs, allowed, options["user"]), options)
        return check

    def _by_schedule(self, options: dict[str, Any]) -> Check:
        if (schedule := Schedule.objects.filter(pk=options["schedule"]).first()) is None:
            raise NotFound(f"There is no schedule {options['schedule']}.")
        if options["waiting"]:
            check = schedule.checks.get(pk=options["waiting"])
        else:
            check, is_new = schedules.open_check(schedule)
            if not is_new:
                raise Conflict("This schedule’s check is under way. Wait for it, or stop it in the portal.")
        with command_options.ensure_server() as server:
            try:
                config = schedules.check_config(schedule, server)
            except Refusal as refusal:
                checks.end(check, refusal.message)
            else:
                self._run(check, list(schedules.procedures_on(schedule.site)), config, options)
        return check

    def _run(
        self, check: Check, procedures: list[Procedure], config: CheckConfig, options: dict[str, Any]
    ) -> None:
        if missing := browser.what_is_missing():
            checks.end(check, missing)
            return
        setup = replace(config.setup, on_step=self._print_step, token_name=check.token_name)
        for result in checks.run_check(check, procedures, replace(config, setup=setup)):
            if not options["as_json"]:
                self.stdout.write(reports.as_text(result))

    def _print_step(self, view: RunView, step: StepView) -> None:
        self.stderr.write(f"{view.title} {step.number}/{view.total} {step.instruction}", str)

    def _report(self, check: Check, options: dict[str, Any]) -> None:
        if options["junit"]:
            _write(options["junit"], reports.as_junit(check))
        if options["as_json"]:
            self.stdout.write(json.dumps(CheckSerializer(check).data, ensure_ascii=False, default=str))
        verdicts, summary = dict(check.tally), reports.summary_of(check)
        parts = filter(None, [summary and f"{summary}.", check.problem])
        words = " ".join(parts) or "The site has no procedures."
        if Verdict.BROKEN in verdicts:
            raise CommandError(words, returncode=BROKEN)
        if Verdict.UNCHECKED in verdicts or check.problem or not verdicts.keys() - {Verdict.SKIPPED}:
            raise CommandError(words, returncode=UNCHECKED)
        if not options["as_json"]:
            self.stdout.write(words)


def _select_procedures(ids: Sequence[UUID], options: dict[str, Any]) -> list[Procedure]:
    if options["yes"] and not (ids or options["site"] or options["team"]):
        raise Invalid("Say what it may change data in: ids, --site or --team.", field="--yes")
    rows = Procedure.objects.in_use().select_related("published", "site").order_by("published__title")
    if name := options["team"]:
        if (team := next(iter(teams_named(name)), None)) is None:
            raise NotFound(f"There is no team {name}.")
        rows = rows.filter(team=team)
    if name := options["site"]:
        sites = [each for each in Site.objects.all() if _site_matches(each, name.strip())]
        if not sites:
            raise NotFound(f"No site is called {name}, or has that address.")
        rows = rows.filter(site__in=sites)
    found = list(rows.filter(pk__in=ids) if ids else rows)
    if unknown := set(ids) - {each.pk for each in found}:
        raise NotFound(f"There is no published procedure {min(unknown)} here.")
    if (origin := options["origin"]) and not ids:
        found = [each for each in found if each.site and each.site.covers(origin)] or found
    if not found:
        raise NotFound("There is no published procedure to check.")
    if len({each.team_id for each in found}) > 1:
        raise Invalid("These procedures are of several teams. Choose one with --team.")
    # At another app's address, a sound procedure would be found broken.
    if origin and len(names := sorted(each.name for each in {each.site for each in found} if each)) > 1:
        raise Invalid(f"It stands in for one site. Choose with --site: {', '.join(names)}.", field="--origin")
    return found


def _site_matches(site: Site, name: str) -> bool:
    hosts = (each.partition("://")[2] for each in site.origins)
    return name.casefold() in (site.name.casefold(), str(site.pk), *hosts) or site.covers(name)


def _parse_origin(options: dict[str, Any]) -> str:
    origin = origin_of(options["origin"])
    if options["origin"] is not None and (not origin or "*" in origin):
        raise Invalid("Give an address such as https://staging.example.com.", field="--origin")
    return origin


def _parse_inputs(procedures: list[Procedure], options: dict[str, Any]) -> dict[str, str]:
    inputs, kinds = command_options.parse_inputs(options), schedules.kinds_of_inputs(procedures)
    for key in inputs:
        if key not in kinds:
            raise Invalid(f"None has {key}. Their inputs are: {', '.join(kinds) or 'none'}.", field="--input")
        if kinds[key] == "secret":
            raise Invalid(f"Others can read a command line. Set {secret_name(key)}.", field="--input")
    return inputs


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise Invalid(f"Cannot write {path}: {error.strerror}.", field="--junit") from None
