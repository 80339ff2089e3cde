/** Works out what each page's content script is to do: record, guide, show help, or nothing. */
import { t } from "../../shared/i18n";
import type { PageConfig, Privacy } from "../../shared/messages";
import { matchesOrigin, matchPatternOf, originOf } from "../../shared/origins";
import type { StepView } from "../../shared/protocol";
import { privacyRulesFor, siteAt } from "../base/sites";
import { help, state } from "../base/store";
import { areWritesBlocked } from "./effects/write-blocker";

/** Return a document's config. `url` is the top document's, and `frame` the origin of the one that asks. */
export function pageConfigFor(tab: number, url: string | undefined, frame?: string): PageConfig {
  const [origin, privacy, { recording }] = [
    originOf(url),
    privacyRulesFor(url, originOf(frame) || url),
    state,
  ];
  if (!origin || [origin, frame].includes(state.account?.origin)) return {};
  if (recording) {
    if (!privacy || (recording.paused && !recording.picking)) return {};
    if (recording.picking) return { pickingBlur: true, privacy };
    return {
      watch: "recording",
      pickingTarget: state.errand?.kind === "pick",
      typedValues: recording.typed,
      privacy,
    };
  }
  if (!state.run) return privacy ? helpConfig(tab, url, privacy) : {};
  const { view } = state.run;
  if (view.paused) return tab === state.run.tab ? { view } : {};
  if (view.step?.app)
    return tab === state.run.tab ? { view: { ...view, step: asDesktopStep(view.step) } } : {};
  if (privacy && view.step && matchesOrigin(view.origins, url))
    return { watch: "run", view, blocksWrites: areWritesBlocked(tab), privacy };
  if (tab !== state.run.tab) return {};
  return { view: { ...view, step: view.step?.kind === "action" ? asWrongPageStep(view.step) : view.step } };
}

function helpConfig(tab: number, url: string | undefined, privacy: Privacy): PageConfig {
  if (state.pinning?.tab === tab) return { pinning: true, privacy };
  const site = siteAt(url);
  const pinned = site?.pins.length ? { pins: site.pins, procedures: site.procedures } : undefined;
  if (!(site && state.noticed?.includes(site.id))) return pinned ? { help: pinned, privacy } : {};
  return {
    watch: "suggestions",
    help: pinned,
    offer: state.offer?.tab === tab ? state.offer : undefined,
    privacy,
  };
}

/** Return match patterns for the sites with pins or suggestions, which need a script outside a recording or run. */
export function helpMatchPatterns(): string[] {
  const sites = help.sites.filter(({ id, pins }) => pins.length > 0 || state.noticed?.includes(id));
  return [...new Set(sites.flatMap(({ origins }) => origins.map(matchPatternOf)))];
}

function asWrongPageStep({ number, instruction, example, action, go_to }: StepView): StepView {
  const hint = t("This is not the page for this step.");
  return { number, instruction, example, action, go_to, phase: "elsewhere", hint };
}

function asDesktopStep(step: StepView): StepView {
  if (step.kind !== "action") return step;
  return {
    ...asWrongPageStep(step),
    hint: t("Go on in {app}, where Stepmark’s desktop client guides you.", { app: step.app ?? "" }),
  };
}
