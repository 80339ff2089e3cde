/** A document as it is at one version: its elements, and where things are. */
import { intersection, isEmpty, type Rect } from "../../shared/geometry";
import type { Layout } from "../../shared/messages";
import type { Element as Facts } from "../../shared/protocol";
import { privateRegions } from "../privacy/regions";
import { rules } from "../privacy/rules";
import { maskUrl } from "../privacy/secrets";
import { measureViewport, placementOf, viewportRect } from "./boxes";
import type { Changes } from "./changes";
import { documentIn, IS_TOP } from "./frames";
import { tidy } from "./names";
import { DOCUMENT } from "./refs";
import { Survey } from "./scan";

export interface Reading {
  survey: Survey;
  layout: Layout;
  mutations: number;
  milliseconds: number;
}

/** The history's current entry, as it was first seen. Replacing its address keeps its key. */
let entry: { key: string; url: string } | undefined;

export function readPage(changes: Changes, sought: Facts[], withMasks: boolean): Reading {
  const started = performance.now();
  measureViewport();
  const survey = new Survey(sought);
  for (const root of survey.shadowRoots) changes.observe(root);
  const layout = {
    ...positionOf(changes),
    frames: survey.frames.map((frame) => ({
      ...placementOf(frame),
      document: documentIn(frame),
      name: tidy((rules.labelsOnly ? "" : frame.title) || frame.name || frame.id || "frame"),
    })),
    controls: controlsInView(survey),
    masks: withMasks ? privateRegions() : [],
  };
  return { survey, layout, mutations: changes.mutations, milliseconds: performance.now() - started };
}

/** The part of a layout that takes no walk. */
export function positionOf({ version, scrolls }: Changes): Omit<Layout, "frames" | "controls" | "masks"> {
  return {
    document: DOCUMENT,
    isTop: IS_TOP,
    version,
    scrolls,
    url: maskUrl(location.href),
    firstUrl: firstUrl(),
    title: rules.labelsOnly ? "" : tidy(document.title),
    language: document.documentElement?.lang.slice(0, 35) || undefined,
    viewport: [innerWidth, innerHeight],
    scroll: [scrollX, scrollY],
    pixelRatio: devicePixelRatio,
    window: [screenX, screenY, outerWidth, outerHeight],
  };
}

function firstUrl(): string | undefined {
  const key = navigation.currentEntry?.key;
  if (key === undefined) return undefined;
  if (entry?.key !== key) entry = { key, url: location.href };
  return entry.url === location.href ? undefined : maskUrl(entry.url);
}

function controlsInView({ found }: Survey): Record<string, Rect> {
  const [viewport, controls] = [viewportRect(), {} as Record<string, Rect>];
  for (const { facts, isControl } of found.values()) {
    if (isControl && !facts.occluded && !isEmpty(intersection(facts.rect_px, viewport)))
      controls[facts.ref] = facts.rect_px;
  }
  return controls;
}
