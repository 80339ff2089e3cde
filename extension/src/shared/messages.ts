/** The messages between the extension's own contexts. Those to the server are in protocol.ts and api.ts. */

import type { BatchRequest, OpenBatch } from "./batches";
import type { FrameTransform, Point, Rect } from "./geometry";
import type { Translations } from "./locales";
import type { OutgoingRequest, ResponseSummary } from "./page-world";
import type {
  Act,
  BlurUpload,
  Element,
  Event,
  InquiryView,
  NativeDialog,
  PinView,
  PressButton,
  ProcedureHelp,
  Reading,
  ReportResult,
  RunView,
  Signature,
  SiteHelp,
  Suggestion,
  Target,
} from "./protocol";

export interface FrameBox extends FrameTransform {
  /** Absent until the frame answers. One that Chrome keeps extensions out of never does. */
  document?: string;
  name: string;
}

/** Where things are in one document. Rectangles are in the CSS pixels of its own viewport. */
export interface Layout {
  document: string;
  isTop: boolean;
  /** Rises with every change to the document. */
  version: number;
  /** Rises whenever anything in the document scrolls. */
  scrolls: number;
  url: string;
  /** The URL that this history entry had at first, if the app has replaced it. */
  firstUrl?: string;
  title: string;
  language?: string;
  viewport: Point;
  scroll: Point;
  pixelRatio: number;
  window: Rect;
  frames: FrameBox[];
  /** The controls that can be seen, by ref. */
  controls: Record<string, Rect>;
  /** The rectangles that no screenshot may show. */
  masks: Rect[];
}

export interface ScanReport {
  layout: Layout;
  elements: Element[];
  secretFields: string[];
  /** The values typed into secret fields. The background keeps them in memory only, to mask on later pages. */
  secrets: string[];
  shows?: Record<string, number>;
  /** A list is being scrolled in search of a row. */
  isBusy?: boolean;
  reading?: Reading;
}

export interface NetworkState {
  isLoading: boolean;
  hasFailed: boolean;
}

/** The page just before someone acted on it. */
export interface ActionSnapshot {
  id: string;
  /** When the action began, in milliseconds since 1970. */
  at: number;
  layout: Layout;
  target?: Target;
}

export interface Action
  extends Pick<Event, "type" | "value" | "option" | "replaces" | "destination" | "native_dialog"> {
  id: string;
  timestamp: number;
  snapshot: ActionSnapshot;
  /** When the action began, if later than its snapshot, which a quick second click shares with the first. */
  began?: number;
  /** The action is no step in itself, though it may be how someone performs one. */
  implied?: boolean;
}

export interface Privacy {
  labelsOnly: boolean;
  /** Whether e-mail addresses and phone numbers are masked. */
  contacts: boolean;
  selectors: string[];
  /** The names of the secret fields that have been seen on this origin. */
  parameters: string[];
  /** The values typed into secret fields in this recording or run. */
  secrets: string[];
  /** In a run, the fields that an editor has marked as secret. */
  secretFields?: Element[];
}

/** What a page's content script is to do. An empty config means nothing at all. */
export interface PageConfig {
  /** Why the page is watched. `suggestions` is on a site where the person has opted in to them. */
  watch?: "recording" | "run" | "suggestions";
  view?: RunView;
  /** The person is pointing at what to blur. */
  pickingBlur?: boolean;
  /** An editor is pointing at a step's control. */
  pickingTarget?: boolean;
  /** An editor is pointing at where a pin goes. */
  pinning?: boolean;
  help?: Pick<SiteHelp, "pins" | "procedures">;
  offer?: Offer;
  /** The page has to ask the background before it sends an unsafe request. */
  blocksWrites?: boolean;
  /** In a recording, the typed values by event id. */
  typedValues?: Record<string, string>;
  privacy?: Privacy;
  /** The person's language, if the page shows text. It is empty if it is the browser's. */
  language?: string;
  /** Sent only if the page does not hold them yet. */
  translations?: Translations;
}

export interface Offer {
  suggestion: Suggestion;
  /** When the offer expires. */
  until: number;
}

export type OfferReply = "join" | "decline" | "close";

export interface PinDraft extends Pick<PinView, "kind" | "text" | "procedures"> {
  everywhere: boolean;
}

/** A recording that the portal's editor asks for in the app. The portal's page `back` receives the result. */
export interface InAppEdit {
  kind: "insert" | "pick" | "follow";
  title: string;
  url?: string | null;
  /** The instructions of the steps that the edit concerns. */
  script: string[];
  back: string;
}

export type Button = PressButton["button"] | "go";

export type ButtonPress = { button: Button } & Pick<PressButton, "step" | "option" | "inputs" | "approval">;

export interface ActResult extends Pick<ReportResult, "act" | "outcome" | "reason" | "sentence"> {
  /** The address of a link that wants a new tab. */
  opens?: string;
}

/** A message from the background to a page that is in a run. */
export type RunMessage =
  RunView | { type: "act"; act: Act } | { type: "halt" } | { type: "present"; ref: string; asItIs: boolean };

/** A request that both the card and the panel make. `picture` asks for the step's recorded screenshot. */
export type RunRequest =
  ({ kind: "press" } & ButtonPress) | { kind: "choose"; ref: string; step: number } | { kind: "picture" };

/** A page's request. `url` and `page` only serve to recognise it, and `path` is its masked path. */
export type PageRequest = OutgoingRequest & {
  path: string;
  page: string;
  /** A read-only act triggered the request, though the person has taken over since. */
  isLate?: boolean;
};
export type RequestVerdict = "send" | "hold";

export type PageMessage =
  | { kind: "request"; request: PageRequest }
  | { kind: "answer"; answer: ResponseSummary; dialog?: NativeDialog }
  | { kind: "user-input" }
  | { kind: "network" }
  | { kind: "config"; language?: string }
  | { kind: "scan"; scan: ScanReport }
  | { kind: "snapshot"; snapshot: ActionSnapshot }
  | { kind: "action"; action: Action }
  | ({ kind: "result" } & ActResult)
  | { kind: "blur"; part: Omit<BlurUpload, "origin" | "digests">; lines: string[] }
  | { kind: "picking-ended" }
  | { kind: "target-picked" }
  | { kind: "pin"; signature: Signature; url: string }
  | { kind: "launch"; procedure: string }
  | { kind: "reply"; answer: OfferReply }
  | { kind: "point" | "describe"; snapshot: ActionSnapshot; step: number }
  | RunRequest;

/** What the background calls in a page. It lives in the extension's isolated world, out of the page's reach. */
export interface ContentScriptApi {
  isAlive(): boolean;
  /** Fetch the page's config and apply it. */
  sync(): Promise<void>;
  /** Flush buffered actions and the screen, and resolve once the background has them. */
  conclude(): Promise<unknown>;
  rescan(): void;
  layout(): Layout | undefined;
  /** Hide the overlay for a screenshot. */
  hideOverlay(): Promise<void>;
  showOverlay(): Promise<void>;
}

declare global {
  var stepmark: ContentScriptApi | undefined;
}

export type BridgeRequest =
  | { kind: "identify" }
  | { kind: "connect"; token: string }
  | { kind: "guide"; procedure: string; draft?: boolean; inputs?: Record<string, string> }
  // Released portals send an in-app edit under this name.
  | { kind: "errand"; errand: InAppEdit };

export interface BridgeAnswer {
  error?: string;
  member?: string;
  /** The portal's page for the run that was started. */
  page?: string;
}

export type PanelRequest =
  | { kind: "status" }
  | { kind: "procedures" }
  | { kind: "choose-server"; address: string }
  | { kind: "record" | "pause" | "resume" | "finalize" | "discard" | "pick" | "unblur" }
  | { kind: "guide"; procedure: string; tab?: number; isAutomatic?: boolean }
  | { kind: "task"; goal: string; secrets: Record<string, string>; tab: number }
  | { kind: "remark"; text: string }
  | { kind: "save-task" }
  | { kind: "page"; url?: string; refresh?: boolean }
  | { kind: "inquire"; question: string }
  | { kind: "final-findings"; inquiry: InquiryView }
  | { kind: "request"; question: string; url?: string }
  | { kind: "notice"; site: string; isOn: boolean }
  | { kind: "cancel-edit" }
  | { kind: "offer-again" }
  | { kind: "pin"; tab: number; draft: PinDraft }
  | { kind: "stop-pinning" }
  | { kind: "unpin"; pin: string }
  | BatchRequest
  | RunRequest;

/** What the panel shows for one page. */
export interface PageHelp {
  site: Pick<SiteHelp, "id" | "name">;
  procedures: ProcedureHelp[];
  pins: PinView[];
  wantsSuggestions: boolean;
  /** How many of the site's procedures the person has declined. */
  declined: number;
  canPin: boolean;
}

export interface ListedStep {
  id: string;
  text: string;
  sent: boolean;
}

export interface Status {
  /** The portal to connect at, if one is known. */
  server?: string;
  account?: { email: string; team: string };
  /** The language that the server says the person reads in. */
  language?: string;
  recording?: "recording" | "paused" | "picking";
  /** How many parts of pages the person has blurred. */
  blurred: number;
  steps: ListedStep[];
  /** The number of steps that the server does not have yet, from this recording and earlier ones. */
  unsent: number;
  /** A recording has been stopped, and the server has not heard of that. */
  finalizing: boolean;
  /** The portal's page for the last recording that was finalized. */
  finished?: string;
  edit?: InAppEdit;
  run?: RunView;
  batch?: OpenBatch;
  pinning: boolean;
  /** By site id, the automation features that the person may use there. */
  features: Record<string, SiteHelp["features"]>;
  problem?: string;
}

export type Envelope =
  | { from: "page"; message: PageMessage }
  | { from: "bridge"; message: BridgeRequest }
  | { from: "panel"; message: PanelRequest };

export type Reply<T> = { value: T } | { error: string };

/** The background understood the request and said no, so sending it again would not help. */
export class RefusedError extends Error {}

export async function askBackground<T>(envelope: Envelope): Promise<T> {
  const reply: Reply<T> = await chrome.runtime.sendMessage(envelope);
  if ("error" in reply) throw new RefusedError(reply.error);
  return reply.value;
}

export const errorMessage = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
