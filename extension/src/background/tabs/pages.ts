/** Joins the scans of a tab's frames into one page, measured in its top document's CSS pixels. */
import {
  centre,
  composeTransforms,
  type FrameTransform,
  inflate,
  intersection,
  isEmpty,
  mapPoint,
  mapRect,
  type Rect,
  translate,
} from "../../shared/geometry";
import type { Layout, ScanReport } from "../../shared/messages";
import type { Element, Provenance, Reading, Screen, Target } from "../../shared/protocol";

const MAX_ELEMENTS = 20_000;
const MAX_LISTS = 50;

interface PageFrame extends FrameTransform {
  layout: Layout;
  /** The names of the frames that lead to this one. */
  path: string[];
}

/** The last scan of each frame of each tab. */
const scans = new Map<number, Map<number, ScanReport>>();

export function storeScan(tab: number, frame: number, scan: ScanReport): void {
  scans.set(tab, (scans.get(tab) ?? new Map()).set(scan.layout.isTop ? 0 : frame, scan));
}

export const forgetPage = (tab: number): boolean => scans.delete(tab);
export const forgetPages = (): void => scans.clear();

/** Return the tab's page as last scanned, using `newer` in place of one document's layout. */
export function lastScannedPage(tab: number, newer?: Layout): TabPage | undefined {
  const known = Array.from(scans.get(tab)?.values() ?? [], (scan) => scan.layout);
  return TabPage.of(newer ? [newer, ...known] : known);
}

/** Whether the tab's page, as last scanned, has a text field with something in it other than a search. */
export function holdsTyping(tab: number): boolean {
  const elements = [...(scans.get(tab)?.values() ?? [])].flatMap((scan) => scan.elements);
  return elements.some(
    ({ role, tag, state, landmark }) =>
      state?.filled && tag !== "select" && role !== "searchbox" && landmark !== "search",
  );
}

export function screenOf(tab: number, page: TabPage): Screen {
  const known = [...(scans.get(tab)?.values() ?? [])];
  const elements = page.frames.flatMap((frame) => {
    const scan = known.find(({ layout }) => layout.document === frame.layout.document);
    return scan?.elements.map((element) => page.toPageElement(element, frame)) ?? [];
  });
  const { url, firstUrl, title, language, document } = page.top;
  const shows: Record<string, number> = {};
  for (const scan of known.filter(({ layout }) => page.frameOf(layout.document)))
    for (const [id, count] of Object.entries(scan.shows ?? {})) shows[id] = (shows[id] ?? 0) + count;
  const counted = Object.keys(shows).length > 0 ? { shows } : {};
  return {
    url,
    first_url: firstUrl,
    title,
    language,
    document,
    ...counted,
    reading: readingOf(known.filter(({ layout }) => page.frameOf(layout.document))),
    is_busy: known.some(({ isBusy, layout }) => isBusy && page.frameOf(layout.document)) || undefined,
    elements: elements.slice(0, MAX_ELEMENTS),
  };
}

/** Join the frames' readings. The page is quiet once all of them are. */
function readingOf(frames: ScanReport[]): Reading | undefined {
  const top = frames.find(({ layout }) => layout.isTop)?.reading;
  const all = frames.flatMap(({ reading }) => reading ?? []);
  const isCurrent = ({ step, turn }: Reading) => step === top?.step && turn === top?.turn;
  return (
    top && {
      ...top,
      lists: all.flatMap(({ step, lists = [] }) => (step === top.step ? lists : [])).slice(0, MAX_LISTS),
      is_quiet: all.every((each) => each.is_quiet && isCurrent(each)),
      has_failed: all.some((each) => each.has_failed),
    }
  );
}

export class TabPage {
  readonly frames: PageFrame[] = [];
  /** The rectangles of frames that have sent no scan. */
  private readonly unscannedFrames: Rect[] = [];

  /** Build the page from its documents' layouts. Of several for one document, the first counts. */
  static of(layouts: Layout[]): TabPage | undefined {
    const top = layouts.find((layout) => layout.isTop);
    return top && new TabPage(top, layouts);
  }

  private constructor(
    readonly top: Layout,
    layouts: Layout[],
  ) {
    this.frames.push({ layout: top, path: [], origin: [0, 0], scale: [1, 1], clip: [0, 0, ...top.viewport] });
    for (const outer of this.frames) {
      for (const frame of outer.layout.frames) {
        const layout = layouts.find(({ document }) => document === frame.document);
        const transform = composeTransforms(frame, outer);
        if (!layout || this.frameOf(layout.document)) this.unscannedFrames.push(transform.clip);
        else this.frames.push({ ...transform, layout, path: [...outer.path, frame.name] });
      }
    }
  }

  frameOf(document: string): PageFrame | undefined {
    return this.frames.find(({ layout }) => layout.document === document);
  }

  /** The viewport rectangles to mask, including every unscanned frame. */
  get masks(): Rect[] {
    const found = this.frames.flatMap((frame) =>
      frame.layout.masks.map((mask) => intersection(inflate(mapRect(mask, frame), 1), frame.clip)),
    );
    return [...found, ...this.unscannedFrames].filter((mask) => !isEmpty(mask));
  }

  /** Convert a target to page coordinates. Returns undefined if its document is not part of this page. */
  toPageTarget(target: Target, document: string): Target | undefined {
    const frame = this.frameOf(document);
    return (
      frame && {
        ...target,
        language: this.top.language,
        dom: target.dom && this.toPageElement(target.dom, frame),
        a11y: target.a11y && this.toPageElement(target.a11y, frame),
        point: target.point && centre(translate([...mapPoint(target.point, frame), 0, 0], this.top.scroll)),
      }
    );
  }

  toPageElement(element: Element, frame: PageFrame): Element {
    const rect_px = element.rect_px && rounded(translate(mapRect(element.rect_px, frame), this.top.scroll));
    return { ...element, rect_px, frame_path: frame.path.length > 0 ? frame.path : undefined };
  }

  async provenance(tab: number): Promise<Provenance> {
    const { pixelRatio, viewport, scroll, window } = this.top;
    const [zoom, displays] = await zoomAndDisplays(tab, this.top);
    const scale = pixelRatio / zoom;
    // No API says where the viewport is. It is assumed to fill the window's lower left corner.
    const [left, top] = [window[0], window[1] + Math.max(window[3] - viewport[1] * zoom, 0)];
    const showsIt = ({ bounds }: (typeof displays)[number]) =>
      !isEmpty(
        intersection([bounds.left, bounds.top, bounds.width, bounds.height], [...centre(window), 1, 1]),
      );
    return {
      display_index: Math.max(displays.findIndex(showsIt), 0),
      scale_factor: scale,
      zoom,
      viewport_origin: [Math.round(left * scale), Math.round(top * scale)],
      viewport_size: [Math.max(viewport[0], 1), Math.max(viewport[1], 1)],
      scroll,
    };
  }
}

let displayCache:
  | { of: string; known: Promise<[number, chrome.system.display.DisplayUnitInfo[]]> }
  | undefined;

/** Return the tab's zoom and the displays, cached until the page's pixel ratio or window changes. */
function zoomAndDisplays(tab: number, { pixelRatio, window }: Layout) {
  const of = String([tab, pixelRatio, window]);
  if (displayCache?.of !== of) {
    const [zoom, displays] = [
      chrome.tabs.getZoom(tab).catch(() => 1),
      chrome.system.display.getInfo().catch(() => []),
    ];
    displayCache = { of, known: Promise.all([zoom, displays]) };
  }
  return displayCache.known;
}

/** Round a rectangle, so that an element that has not moved compares equal at any scroll position. */
const rounded = (rect: Rect) => rect.map((length) => Math.round(length * 64) / 64) as Rect;
