/** Reads a document's state at one version: its elements and its layout. */
import { intersection, isEmpty, type Rect } from "../../shared/geometry";
import type { Layout } from "../../shared/messages";
import type { Element as Facts } from "../../shared/protocol";
import { privateRegions } from "../privacy/regions";
import { rules } from "../privacy/rules";
import { maskUrl } from "../privacy/secrets";
import { frameTransformOf, measureViewport, viewportRect } from "./boxes";
import type { ChangeTracker } from "./changes";
import { ElementScan } from "./element-scan";
import { documentIn, IS_TOP } from "./frames";
import { cleanText } from "./names";
import { DOCUMENT_ID } from "./refs";

export interface PageState {
  scan: ElementScan;
  layout: Layout;
  mutations: number;
  milliseconds: number;
}

/** The current history entry with the URL it had at first. Replacing the URL keeps the key. */
let entry: { key: string; url: string } | undefined;

export function readPage(changes: ChangeTracker, sought: Facts[], withMasks: boolean): PageState {
  const started = performance.now();
  measureViewport();
  const scan = new ElementScan(sought);
  for (const root of scan.shadowRoots) changes.observe(root);
  const layout = {
    ...basicLayout(changes),
    frames: scan.frames.map((frame) => ({
      ...frameTransformOf(frame),
      document: documentIn(frame),
      name: cleanText((rules.labelsOnly ? "" : frame.title) || frame.name || frame.id || "frame"),
    })),
    controls: controlsInView(scan),
    masks: withMasks ? privateRegions() : [],
  };
  return { scan, layout, mutations: changes.mutations, milliseconds: performance.now() - started };
}

/** Return the part of a layout that needs no scan. */
export function basicLayout({
  version,
  scrolls,
}: ChangeTracker): Omit<Layout, "frames" | "controls" | "masks"> {
  return {
    document: DOCUMENT_ID,
    isTop: IS_TOP,
    version,
    scrolls,
    url: maskUrl(location.href),
    firstUrl: firstUrl(),
    title: rules.labelsOnly ? "" : cleanText(document.title),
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

function controlsInView({ elements }: ElementScan): Record<string, Rect> {
  const [viewport, controls] = [viewportRect(), {} as Record<string, Rect>];
  for (const { facts, isControl } of elements.values()) {
    if (isControl && !facts.occluded && !isEmpty(intersection(facts.rect_px, viewport)))
      controls[facts.ref] = facts.rect_px;
  }
  return controls;
}
