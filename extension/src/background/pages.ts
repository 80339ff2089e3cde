/** Puts a tab's documents together into one page, measured in its top document's CSS pixels. */
import {
  centre,
  grown,
  intersection,
  isEmpty,
  moved,
  nested,
  type Placement,
  placed,
  placedPoint,
  type Rect,
} from "../shared/geometry";
import type { Layout, Scan } from "../shared/messages";
import type { Element, Provenance, Screen, Target } from "../shared/protocol";

const MOST_ELEMENTS = 20_000;

interface Part extends Placement {
  layout: Layout;
  /** The names of the frames that lead to it. */
  path: string[];
}

/** The last scan of each frame of each tab. */
const scans = new Map<number, Map<number, Scan>>();

export function keepScan(tab: number, frame: number, scan: Scan): void {
  scans.set(tab, (scans.get(tab) ?? new Map()).set(scan.layout.isTop ? 0 : frame, scan));
}

export const forgetPage = (tab: number): boolean => scans.delete(tab);
export const forgetPages = (): void => scans.clear();

/** The tab as it was last scanned, with one document's newer layout if that is given. */
export function lastSeen(tab: number, newer?: Layout): Page | undefined {
  const known = Array.from(scans.get(tab)?.values() ?? [], (scan) => scan.layout);
  return Page.of(newer ? [newer, ...known] : known);
}

export function screenOf(tab: number, page: Page): Screen {
  const known = [...(scans.get(tab)?.values() ?? [])];
  const elements = page.parts.flatMap((part) => {
    const scan = known.find(({ layout }) => layout.document === part.layout.document);
    return scan?.elements.map((element) => page.place(element, part)) ?? [];
  });
  const { url, firstUrl, title, language, document } = page.top;
  const shows: Record<string, number> = {};
  for (const scan of known.filter(({ layout }) => page.partOf(layout.document)))
    for (const [id, count] of Object.entries(scan.shows ?? {})) shows[id] = (shows[id] ?? 0) + count;
  const counted = Object.keys(shows).length > 0 ? { shows } : {};
  return {
    url,
    first_url: firstUrl,
    title,
    language,
    document,
    ...counted,
    elements: elements.slice(0, MOST_ELEMENTS),
  };
}

export class Page {
  readonly parts: Part[] = [];
  /** Frames that nobody has looked into. */
  private readonly unseen: Rect[] = [];

  /** Of several layouts of one document, the first counts. */
  static of(layouts: Layout[]): Page | undefined {
    const top = layouts.find((layout) => layout.isTop);
    return top && new Page(top, layouts);
  }

  private constructor(
    readonly top: Layout,
    layouts: Layout[],
  ) {
    this.parts.push({ layout: top, path: [], origin: [0, 0], scale: [1, 1], clip: [0, 0, ...top.viewport] });
    for (const outer of this.parts) {
      for (const frame of outer.layout.frames) {
        const layout = layouts.find(({ document }) => document === frame.document);
        const placement = nested(frame, outer);
        if (!layout || this.partOf(layout.document)) this.unseen.push(placement.clip);
        else this.parts.push({ ...placement, layout, path: [...outer.path, frame.name] });
      }
    }
  }

  partOf(document: string): Part | undefined {
    return this.parts.find(({ layout }) => layout.document === document);
  }

  /** In the viewport. */
  get masks(): Rect[] {
    const found = this.parts.flatMap((part) =>
      part.layout.masks.map((mask) => intersection(grown(placed(mask, part), 1), part.clip)),
    );
    return [...found, ...this.unseen].filter((mask) => !isEmpty(mask));
  }

  /** Undefined if its document is not part of this page. */
  placeTarget(target: Target, document: string): Target | undefined {
    const part = this.partOf(document);
    return (
      part && {
        ...target,
        language: this.top.language,
        dom: target.dom && this.place(target.dom, part),
        a11y: target.a11y && this.place(target.a11y, part),
        point: target.point && centre(moved([...placedPoint(target.point, part), 0, 0], this.top.scroll)),
      }
    );
  }

  place(element: Element, part: Part): Element {
    const rect_px = element.rect_px && rounded(moved(placed(element.rect_px, part), this.top.scroll));
    return { ...element, rect_px, frame_path: part.path.length > 0 ? part.path : undefined };
  }

  async provenance(tab: number): Promise<Provenance> {
    const { pixelRatio, viewport, scroll, window } = this.top;
    const [zoom, displays] = await surroundingsOf(tab, this.top);
    const scale = pixelRatio / zoom;
    // No API says where the viewport is. It is taken to fill the window's lower left corner.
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

let surroundings:
  | { of: string; known: Promise<[number, chrome.system.display.DisplayUnitInfo[]]> }
  | undefined;

/** The tab's zoom and the displays. Neither changes without the page's own measures changing. */
function surroundingsOf(tab: number, { pixelRatio, window }: Layout) {
  const of = String([tab, pixelRatio, window]);
  if (surroundings?.of !== of) {
    const [zoom, displays] = [
      chrome.tabs.getZoom(tab).catch(() => 1),
      chrome.system.display.getInfo().catch(() => []),
    ];
    surroundings = { of, known: Promise.all([zoom, displays]) };
  }
  return surroundings.known;
}

/** So that an element that has not moved is the same at any scroll position. */
const rounded = (rect: Rect) => rect.map((length) => Math.round(length * 64) / 64) as Rect;
