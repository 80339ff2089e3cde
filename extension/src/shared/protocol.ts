// Generated from core/protocol by `make protocol`. Do not edit.

export interface Protocol {
  client:
    | Hello
    | Ping
    | StartRun
    | StartTask
    | ResumeRun
    | ReportScreen
    | ReportAction
    | ReportResult
    | ReportEffects
    | ReportHeld
    | PressButton
    | ChooseControl
    | PointAtControl
    | DescribeControl
    | Remark;
  server: Welcome | Pong | RunView | Problem;
  upload: EventUpload | BlurUpload | EffectsUpload | ScreenUpload;
  inquiry: NewInquiry | InquiryView;
  help: Help;
}
export interface Hello {
  type: "hello";
  protocol: number;
  /**
   * Any of `screenshot`, `choose`, `point`, `describe`, `act` and `effects`. The server asks for
   * nothing else. With `desktop`, it is sent the view of each run of its person's that has steps
   * in desktop apps.
   */
  capabilities?: string[];
  /**
   * The same whenever this browser connects. It takes one to act.
   */
  client?: string;
  /**
   * For clients that cannot send an Authorization header, as browsers cannot.
   */
  token?: string;
}
export interface Ping {
  type: "ping";
}
export interface StartRun {
  type: "run.start";
  id: string;
  procedure: string;
  /**
   * Which of the site's origins to work on.
   */
  origin?: string;
  /**
   * By their keys. Any that is left out is the person's to choose.
   */
  inputs?: {
    [k: string]: string;
  };
  /**
   * The id of the step to begin with, for someone who has done those before it.
   */
  join_at?: string;
  /**
   * For editors: run the draft as it is now. So does a procedure that has never been published.
   */
  draft?: boolean;
}
/**
 * For the agent. The answer's `execution` is the task's id, which takes the messages of a run.
 */
export interface StartTask {
  type: "task.start";
  id: string;
  goal: string;
  /**
   * Any address on the site where it is to be done.
   */
  url: string;
  /**
   * The names of the secrets that the client keeps. The goal may have `{name}` for each.
   */
  secrets?: string[];
}
export interface ResumeRun {
  type: "run.resume";
  id: string;
  execution: string;
}
export interface ReportScreen {
  screen: Screen;
  /**
   * If given, these take the place of the screen's elements.
   */
  changes?: Changes;
  /**
   * If given, the elements are in the document's CSS pixels, and the server converts them.
   */
  provenance?: Provenance;
  type: "run.screen";
  id: string;
  execution: string;
  /**
   * A data URL, if the step wants one. The server reads its text and does not keep it.
   */
  screenshot?: string;
}
export interface Screen {
  url?: string;
  /**
   * The address that the page had, if the app has since replaced it in the browser's history.
   */
  first_url?: string;
  /**
   * For a desktop app's window, which has no address.
   */
  app?: string;
  /**
   * The app did not say what its window holds, so only a screenshot can.
   */
  is_limited?: boolean;
  title?: string;
  /**
   * The page's own word for it, such as `pt-BR`.
   */
  language?: string;
  /**
   * How often the page's text has each value that is to be read back, by the value's id.
   */
  shows?: {
    [k: string]: number;
  };
  page_type?: "login" | "form" | "list" | "dialog" | "content";
  /**
   * The client's handle for this load of the page.
   */
  document?: string;
  /**
   * What a model noticed about the page as a whole.
   */
  features?: string[];
  /**
   * Whether its elements include the text in a screenshot of it.
   */
  text_read?: boolean;
  elements?: Element[];
  provenance?: Provenance;
}
export interface Element {
  /**
   * The client's handle, good for as long as the element is in its page.
   */
  ref?: string;
  tag?: string;
  role?: string;
  /**
   * The accessible name.
   */
  name?: string;
  text?: string;
  attrs?: {
    [k: string]: string;
  };
  nearby?: string;
  selector?: string;
  xpath?: string;
  id_xpath?: string;
  /**
   * Accessibility ancestors, outermost first.
   */
  path?: string[];
  frame_path?: string[];
  shadow_path?: string[];
  landmark?: string;
  /**
   * The name of the dialog that it is in.
   */
  dialog?: string;
  /**
   * What its table row is about: the row's header, or its first cell with text.
   */
  row?: string;
  state?: ElementState;
  /**
   * In the viewport, but behind something else or scrolled out of its container.
   */
  occluded?: boolean;
  /**
   * Typing goes into it. Only desktop clients tell.
   */
  focused?: boolean;
  /**
   * @minItems 4
   * @maxItems 4
   */
  rect_px?: [number, number, number, number];
  /**
   * For an element that was recognised in pixels.
   */
  confidence?: number;
}
export interface ElementState {
  disabled?: boolean;
  checked?: boolean;
  selected?: boolean;
  expanded?: boolean;
  pressed?: boolean;
  /**
   * A field that the app rejected, or a message that reports an error.
   */
  invalid?: boolean;
  filled?: boolean;
  /**
   * Of a secret field only `filled` is known.
   */
  secret?: boolean;
  value?: string;
  /**
   * The app's own value for a list's chosen option, if that is not its label. A date as it is shown.
   */
  option?: string;
}
/**
 * How a measurement was taken. The defaults make all three coordinate spaces the same.
 */
export interface Provenance {
  display_index?: number;
  /**
   * Physical pixels to one CSS pixel at 100% zoom.
   */
  scale_factor?: number;
  zoom?: number;
  /**
   * The viewport's corner in global physical pixels. For a browser, the estimate that was used.
   *
   * @minItems 2
   * @maxItems 2
   */
  viewport_origin?: [number, number];
  /**
   * In CSS pixels.
   *
   * @minItems 2
   * @maxItems 2
   */
  viewport_size?: [number, number];
  /**
   * In CSS pixels.
   *
   * @minItems 2
   * @maxItems 2
   */
  scroll?: [number, number];
  /**
   * What the image shows, in global physical pixels. The viewport, if absent.
   *
   * @minItems 4
   * @maxItems 4
   */
  crop_region?: [number, number, number, number];
  /**
   * The image's size in its own pixels.
   *
   * @minItems 2
   * @maxItems 2
   */
  resolution?: [number, number];
}
export interface Changes {
  /**
   * The earlier screen: its `seq` in a recording, or its message's `id` in a run.
   */
  base: string;
  /**
   * The elements in order. `[start, count]` stands for that many of the earlier screen's.
   */
  parts: ([number, number] | Element)[];
}
export interface ReportAction {
  type: "run.action";
  /**
   * An id counts once, however often it is sent.
   */
  id: string;
  execution: string;
  action:
    | "click"
    | "double_click"
    | "right_click"
    | "hover"
    | "input"
    | "select"
    | "check"
    | "key"
    | "copy"
    | "paste"
    | "upload"
    | "drag"
    | "scroll"
    | "submit"
    | "navigate"
    | "tab"
    | "gap"
    | "other";
  /**
   * The desktop app that it was done in. Its window is then the document.
   */
  app?: string;
  ref?: string;
  label?: string;
  key?: string;
  /**
   * Where the pointer went down, in the document's CSS pixels.
   *
   * @minItems 2
   * @maxItems 2
   */
  point?: [number, number];
  /**
   * Where a drag ended.
   *
   * @minItems 2
   * @maxItems 2
   */
  drop?: [number, number];
  /**
   * The browser did it for the person, as Enter in a field presses its form's button.
   */
  implied?: boolean;
}
/**
 * What came of an act. Send it before any screen that follows from it.
 */
export interface ReportResult {
  type: "run.result";
  id: string;
  execution: string;
  act: string;
  outcome: "done" | "withheld" | "unapproved" | "failed" | "unknown";
  reason?: string;
}
/**
 * What the app did in answer to the action or act that the view `awaits`.
 */
export interface ReportEffects {
  type: "run.effects";
  id: string;
  execution: string;
  cause: string;
  /**
   * Absent if the client has lost them.
   */
  effects?: Effect[];
  /**
   * The effects of the actions and acts since the last such message, by their ids.
   */
  earlier?: {
    /**
     * This interface was referenced by `undefined`'s JSON-Schema definition
     * via the `patternProperty` "\S".
     */
    [k: string]: Effect[];
  };
  /**
   * The browser's dialog that `cause` opened, for a step that has none recorded to learn.
   */
  dialog?: NativeDialog;
}
export interface Effect {
  /**
   * A page's load, a script's request, a message on a WebSocket, a change to the browser's storage,
   * or a dialog of the browser's. Only the first two have a method, a pattern and an answer.
   */
  kind?: "page" | "script" | "socket" | "storage" | "dialog";
  method?: string;
  pattern?: string;
  /**
   * Of the last answer, after any redirects. Absent if none came.
   */
  status?: number;
  /**
   * Where the first redirect led.
   */
  redirect?: string;
  /**
   * What the answer was, if JSON, a download, a sign-in page, or other HTML for a script to show.
   */
  content?: "json" | "file" | "login" | "html";
  /**
   * Of a JSON answer, by key. A key within an object is written `outer.inner`. Plain text is under `$`.
   */
  shape?: {
    [k: string]: string;
  };
  /**
   * What set it off, if not the action itself: leaving the field, the load of the page that the action
   * led to, or a timer of the page's own. `idle` is a request that the page also sends with no action.
   */
  trigger?: "leaving" | "load" | "timer" | "idle";
  /**
   * Its query carries a one-time token.
   */
  has_token?: boolean;
  /**
   * It is a GraphQL query, which is posted but changes nothing.
   */
  only_asks?: boolean;
  /**
   * The same request, with the same body, had been sent a moment before.
   */
  is_repeat?: boolean;
}
/**
 * The browser's own `confirm`, `alert` or `prompt`, which the action opened.
 */
export interface NativeDialog {
  kind?: "alert" | "confirm" | "prompt";
  message: string;
  accepted: boolean;
}
/**
 * The page has tried to send these during an act that only reads, and the client holds them back.
 */
export interface ReportHeld {
  type: "run.held";
  id: string;
  execution: string;
  act: string;
  requests: Effect[];
  /**
   * One of them could not be held back, and was sent.
   */
  has_escaped?: boolean;
  /**
   * The act is known to have caused them. Otherwise they only came soon after it.
   */
  is_certain?: boolean;
}
export interface PressButton {
  type: "run.press";
  id: string;
  execution: string;
  /**
   * `point` begins pointing and `cancel` ends it. `undo` takes back a choice. `follow` takes advice.
   * `do` has one step done and `auto` all the rest, until `hold`.
   */
  button:
    | "skip"
    | "stop"
    | "point"
    | "cancel"
    | "undo"
    | "back"
    | "forward"
    | "pause"
    | "resume"
    | "follow"
    | "confirm"
    | "do"
    | "auto"
    | "hold"
    | "approve";
  /**
   * The number of the step that the person was looking at.
   */
  step?: number;
  /**
   * With `confirm` on a question: the answer's place among its `options`, from 0.
   */
  option?: number;
  /**
   * With `do` and `auto`. If absent, the run first asks for those that it lacks.
   */
  inputs?: {
    [k: string]: string;
  };
  /**
   * With `approve`: the id of what the person was shown.
   */
  approval?: string;
}
export interface ChooseControl {
  type: "run.choose";
  id: string;
  execution: string;
  step: number;
  /**
   * One of the step's candidates.
   */
  ref: string;
}
export interface PointAtControl {
  id: string;
  execution: string;
  step: number;
  /**
   * As in a recorded event. Its element needs a `ref`.
   */
  target: Target;
  /**
   * If given, the target is in the document's CSS pixels, and the server converts it.
   */
  provenance?: Provenance;
  type: "run.point";
}
export interface Target {
  /**
   * The best evidence in the bundle: dom, a11y, ocr, vision or position.
   */
  strategy?: string;
  dom?: Element;
  a11y?: Element;
  ocr?: OcrAnchor;
  vision?: VisionAnchor;
  /**
   * Where the pointer was.
   *
   * @minItems 2
   * @maxItems 2
   */
  point?: [number, number];
  /**
   * The same, by a desktop client that saw the click in a page too. `a11y` then has its bounds, if any.
   *
   * @minItems 2
   * @maxItems 2
   */
  desktop_point?: [number, number];
  /**
   * What it is drawn on, if it is no element of its own.
   */
  surface?: "canvas";
  container?: Container;
  /**
   * Of the page that it was on.
   */
  language?: string;
  provenance?: Provenance;
  /**
   * The controls beside it in the recording that it is most easily mistaken for.
   */
  lookalikes?: Element[];
  /**
   * What it was before its repairs, latest first, for people who are still on the old app.
   */
  alternatives?: Target[];
}
export interface OcrAnchor {
  text: string;
  /**
   * @minItems 4
   * @maxItems 4
   */
  rect_px?: [number, number, number, number];
}
export interface VisionAnchor {
  type?: string;
  /**
   * @minItems 4
   * @maxItems 4
   */
  rect_px?: [number, number, number, number];
  confidence?: number;
}
/**
 * The list that the control was scrolled to in. Some lists draw only the rows that are in view.
 */
export interface Container {
  selector: string;
  /**
   * @minItems 2
   * @maxItems 2
   */
  scroll: [number, number];
}
/**
 * The control that the step names in `describe`, from which a repair may be made.
 */
export interface DescribeControl {
  id: string;
  execution: string;
  step: number;
  /**
   * As in a recorded event. Its element needs a `ref`.
   */
  target: Target;
  /**
   * If given, the target is in the document's CSS pixels, and the server converts it.
   */
  provenance?: Provenance;
  type: "run.describe";
  /**
   * A data URL of the viewport, masked and without the overlay.
   */
  screenshot?: string;
}
/**
 * An answer to the agent's question, or anything else that it should know.
 */
export interface Remark {
  type: "task.remark";
  id: string;
  execution: string;
  text: string;
}
export interface Welcome {
  type: "welcome";
  protocol: number;
  email: string;
  team: string;
}
export interface Pong {
  type: "pong";
}
/**
 * All that a client shows of a run. Each replaces those with a lower revision.
 */
export interface RunView {
  type: "run.view";
  reply_to?: string;
  execution: string;
  revision: number;
  status: "running" | "completed" | "stopped";
  title: string;
  total: number;
  skipped: number;
  /**
   * Report nothing until `resume`.
   */
  paused?: boolean;
  start_url?: string;
  /**
   * The run is about whichever record the person has open. `start_url` is for when they have none.
   */
  starts_on_a_record?: boolean;
  /**
   * Report from pages on these origins and no others.
   */
  origins: string[];
  /**
   * The desktop apps that it has steps in.
   */
  apps?: string[];
  /**
   * Targets that a scan would pass over, since nothing marks them as controls. One that has only a `text`
   * stands for whatever says that.
   */
  seek?: Element[];
  /**
   * Treat a field with one of these refs, names or labels as a password's.
   */
  secret_fields?: Element[];
  /**
   * Report the page's plain text too, as elements with the tag `#text`.
   */
  wants_text?: boolean;
  step?: StepView;
  outputs?: OutputView[];
  /**
   * The person may have it done for them.
   */
  can_pilot?: boolean;
  pilot?: PilotView;
  /**
   * Of a run that was done for someone: how many steps had an effect that nothing showed.
   */
  unverified?: number;
  awaits?: AwaitedEffects;
  /**
   * Values by their ids. Each screen says in `shows` how often the page's text has them.
   */
  read_back?: {
    [k: string]: string;
  };
  /**
   * The outcome of each step that may have changed data.
   */
  writes?: WriteView[];
  task?: TaskView;
}
export interface StepView {
  number: number;
  /**
   * Any other than an action ends with the button `confirm`. The server does a `compose` itself, and
   * waits for that button only while its phase is `ready`.
   */
  kind?: "action" | "note" | "manual" | "question" | "compose";
  /**
   * A question's answers.
   */
  options?: string[];
  instruction: string;
  example?: string;
  /**
   * What to enter, if the run knows.
   */
  value?: string;
  /**
   * The path of the output that `value` is.
   */
  output?: string;
  /**
   * Skipping it, or going on to the next control, leaves it out.
   */
  optional?: boolean;
  phase: "looking" | "ready" | "checking" | "lost" | "elsewhere" | "blocked";
  /**
   * The ref of the element to highlight.
   */
  highlight?: string;
  /**
   * What to highlight, in the document's CSS pixels, if it is no element.
   *
   * @minItems 4
   * @maxItems 4
   */
  area?: [number, number, number, number];
  /**
   * The desktop app in which it is done. Pages are not asked about until it is.
   */
  app?: string;
  location?: Location;
  /**
   * The ref of the element that a drag is to end on.
   */
  destination?: string;
  action:
    | "click"
    | "double_click"
    | "right_click"
    | "hover"
    | "input"
    | "select"
    | "check"
    | "key"
    | "copy"
    | "paste"
    | "upload"
    | "drag"
    | "scroll"
    | "submit"
    | "navigate"
    | "tab"
    | "gap"
    | "other";
  /**
   * The key to press.
   */
  key?: string;
  /**
   * The control is missing, and scrolling there may bring it.
   */
  look_in?: Container;
  wants_screenshot?: boolean;
  hint?: string;
  /**
   * For someone who hesitates.
   */
  briefing?: Briefing;
  advice?: string;
  /**
   * The step that `follow` goes to.
   */
  advised_step?: number;
  /**
   * The person came back to it, and `forward` leaves it as it was.
   */
  is_reviewed?: boolean;
  /**
   * Where the step can be done, when that is not here.
   */
  go_to?: string;
  /**
   * The controls to choose from, likeliest first.
   */
  candidates?: CandidateView[];
  can_point?: boolean;
  /**
   * The next click says which control is meant, and must not reach the page.
   */
  pointing?: boolean;
  /**
   * The person has chosen or pointed at a control, and may take that back.
   */
  picked?: boolean;
  /**
   * What the control looked like, since it is in doubt or cannot be found.
   */
  recorded?: RecordedPicture;
  /**
   * The ref of a control to describe and photograph before it is used.
   */
  describe?: string;
  /**
   * What to paint over in that picture.
   */
  blurred?: BlurredPart[];
}
/**
 * Where a step's control is in a desktop app, as its window stood in the last screen.
 */
export interface Location {
  /**
   * In global physical pixels.
   *
   * @minItems 4
   * @maxItems 4
   */
  rect_px: [number, number, number, number];
  confidence: number;
  method: "dom" | "a11y" | "ocr" | "vision";
}
/**
 * What the guidance adviser says of a step.
 */
export interface Briefing {
  instruction: string;
  hints?: string[];
  /**
   * How long it is likely to take.
   */
  seconds: number;
}
export interface CandidateView {
  /**
   * It stays the same when the list is ranked again.
   */
  number: number;
  ref: string;
  label: string;
  /**
   * What tells it from the others.
   */
  nearby?: string;
  /**
   * A model thinks it the likeliest.
   */
  suggested?: boolean;
}
export interface RecordedPicture {
  /**
   * Of the step's screenshot on the server. It takes the token.
   */
  path: string;
  /**
   * The part to show, in the image's pixels.
   *
   * @minItems 4
   * @maxItems 4
   */
  view: [number, number, number, number];
  /**
   * @minItems 4
   * @maxItems 4
   */
  marker?: [number, number, number, number];
}
export interface BlurredPart {
  selector: string;
  /**
   * The pattern of the address where it was blurred. If it is not found there, paint over everything.
   */
  page: string;
}
/**
 * A text that a step has written.
 */
export interface OutputView {
  step: number;
  path: string;
  label: string;
  markdown: string;
  text: string;
  html: string;
}
export interface PilotView {
  /**
   * Touching the page while it is `working` is the button `hold`.
   */
  status: "needs_inputs" | "working" | "asking" | "handed" | "held";
  is_one_step?: boolean;
  inputs?: InputView[];
  act?: Act;
  approval?: Approval;
  handover?: Handover;
  /**
   * Why it is held.
   */
  reason?: string;
}
export interface InputView {
  key: string;
  label: string;
  choices?: string[];
  default?: string;
  example?: string;
  is_optional?: boolean;
}
export interface Act {
  /**
   * A client performs an id once, however often it is shown.
   */
  id?: string;
  action:
    | "click"
    | "double_click"
    | "right_click"
    | "hover"
    | "input"
    | "select"
    | "check"
    | "key"
    | "copy"
    | "paste"
    | "upload"
    | "drag"
    | "scroll"
    | "submit"
    | "navigate"
    | "tab"
    | "gap"
    | "other";
  /**
   * The address on which it was decided. Nothing is done on another.
   */
  page?: string;
  /**
   * Its ref, and the signature by which it is known again: tag, role, name, row, nearby and dialog.
   */
  control?: Element;
  /**
   * The text, the option, the key, "true" or "false" for a box, or "up" or "down" for a scroll.
   * For a tab, the pattern of its address.
   */
  value?: string;
  /**
   * In place of a value, the name of a secret that the client keeps. It goes only into a secret field.
   */
  secret?: string;
  /**
   * Where a move leads.
   */
  url?: string;
  destination?: Element;
  /**
   * Where to take hold of the control, as shares of its width and height.
   *
   * @minItems 2
   * @maxItems 2
   */
  grip?: [number, number];
  /**
   * Where to let go, in CSS pixels from the destination's corner.
   *
   * @minItems 2
   * @maxItems 2
   */
  drop?: [number, number];
  may_submit?: boolean;
  /**
   * Headings and fields that must still say the same.
   */
  witnesses?: Element[];
  /**
   * A record's name, which the page's text must have, and more often than any of its `neighbours`.
   */
  mentions?: string;
  /**
   * Without `mentions`, the text around the control must name none of these.
   */
  neighbours?: string[];
  /**
   * No message will confirm this write. For a client that reports no effects, its result has to wait
   * until the app has answered it.
   */
  is_silent?: boolean;
  /**
   * Fields that only the page can compare, such as masked ones, each with the value that it must hold as
   * its `state.value`. With `filled` false, the page's text may show the value instead.
   */
  entries?: Element[];
  /**
   * Values that the page's text has to show, as it showed the recording's.
   */
  summary?: string[];
  /**
   * The app may save the field when the focus leaves it. With the action `other`, only leave the field.
   */
  leaves_field?: boolean;
  /**
   * Nobody knows whether the field saves itself, so leave it before the person takes over.
   */
  may_save_later?: boolean;
  /**
   * If given, the step only reads: hold back each unsafe request but these, and report it in `run.held`.
   */
  allowed?: Effect[];
  /**
   * Do nothing but send the requests that are held back.
   */
  releases?: boolean;
  /**
   * The dialog that may open, with this run's values in its message, and the answer to give.
   */
  dialog?: NativeDialog;
  /**
   * Any other `confirm` or `prompt` fails the act, and nothing is sent after it.
   */
  refuses_dialogs?: boolean;
}
export interface Approval {
  /**
   * Goes with the button `approve`. Another record or value on the page makes it another.
   */
  id: string;
  words: string;
  details?: string[];
  /**
   * The unsafe requests that it is known to send, each as a method and a path.
   */
  requests?: string[];
  /**
   * What to ask, if it is not whether to do the open step.
   */
  question?: string;
}
/**
 * Why a step is the person's to do.
 */
export interface Handover {
  kind: "person" | "input" | "secret" | "file" | "captcha" | "login" | "doubt" | "failed" | "unknown";
  words: string;
  /**
   * The key of the input that it takes.
   */
  input?: string;
}
/**
 * Asks for `run.effects`, once the app has answered.
 */
export interface AwaitedEffects {
  /**
   * The id of the action or act. Empty for all that was done since the step began.
   */
  cause: string;
  /**
   * Requests to wait for, even if the page is slow to send them.
   */
  expected?: Effect[];
  may_write?: boolean;
}
export interface WriteView {
  /**
   * From 1.
   */
  step: number;
  outcome: "verified" | "refused" | "unknown";
  reason?: string;
}
export interface TaskView {
  plan?: Subtask[];
  /**
   * The last ten.
   */
  steps?: TaskStepView[];
  /**
   * Behind the step that is under way.
   */
  thought?: string;
  awaits_answer?: boolean;
  /**
   * Of the published procedure that is being done for it. The view's step is then that run's.
   */
  run?: string;
  /**
   * Its title.
   */
  procedure?: string;
  /**
   * How many of its steps have changed data, or may have.
   */
  writes?: number;
  conclusion?: Conclusion;
  can_be_saved?: boolean;
}
export interface Subtask {
  words: string;
  status: "done" | "open" | "ahead";
}
export interface TaskStepView {
  number: number;
  by: "agent" | "person";
  words: string;
  thought?: string;
  outcome: "done" | "withheld" | "failed" | "unknown" | "declined" | "handed";
  effect?: string;
}
export interface Conclusion {
  /**
   * The model's own account.
   */
  words: string;
  /**
   * What the server has found to bear it out. Without this, the task is unverified.
   */
  evidence?: string;
  /**
   * Why there is none.
   */
  doubt?: string;
}
export interface Problem {
  type: "error";
  reply_to?: string;
  /**
   * As in HTTP.
   */
  status: number;
  field?: string;
  message: string;
}
export interface EventUpload {
  event: Event;
  /**
   * If given, the target is in the document's CSS pixels, and the server converts it.
   */
  provenance?: Provenance;
  /**
   * A data URL of the viewport, from the moment before the action.
   */
  screenshot?: string;
}
export interface Event {
  type:
    | "click"
    | "double_click"
    | "right_click"
    | "hover"
    | "input"
    | "select"
    | "check"
    | "key"
    | "copy"
    | "paste"
    | "upload"
    | "drag"
    | "scroll"
    | "submit"
    | "navigate"
    | "tab"
    | "gap"
    | "other";
  /**
   * Milliseconds since 1970.
   */
  timestamp?: number;
  url?: string;
  app?: string;
  title?: string;
  target?: Target;
  /**
   * The text typed, the option's label, the key, "true" or "false" for a checkbox, or a gap's cause.
   */
  value?: string;
  /**
   * The app's own value for a selected option.
   */
  option?: string;
  /**
   * Where a drag ended.
   */
  destination?: Target;
  native_dialog?: NativeDialog;
  /**
   * What the app did in answer. Absent if that was not observed.
   */
  effects?: Effect[];
  /**
   * Why the target of an event in a desktop app has no `a11y`.
   */
  limitation?: Limitation;
  id?: string;
  client?: string;
  seq?: number;
  /**
   * The id of an event that this one completes, as more typing in the same field does.
   * It takes that one's place in the order.
   */
  replaces?: string;
}
/**
 * Why less was recorded than might have been.
 */
export interface Limitation {
  reason: string;
  remedy: string;
}
/**
 * A part of a page that the person has blurred, to be erased from the steps before too.
 */
export interface BlurUpload {
  origin: string;
  url: string;
  selector: string;
  /**
   * In the document's CSS pixels, or the viewport's if it `is_fixed`. Absent in a frame.
   *
   * @minItems 4
   * @maxItems 4
   */
  rect?: [number, number, number, number];
  is_fixed?: boolean;
  /**
   * Of each run of up to three words, in lower case between spaces: ten hex digits of the SHA-256.
   */
  digests?: string[];
}
/**
 * Effects come after their events. Each list replaces the one that its event has.
 */
export interface EffectsUpload {
  /**
   * By the event's id.
   */
  effects: {
    /**
     * This interface was referenced by `undefined`'s JSON-Schema definition
     * via the `patternProperty` "\S".
     */
    [k: string]: Effect[];
  };
}
/**
 * A settled screen. It follows the client's last event and precedes its next.
 */
export interface ScreenUpload {
  screen: Screen;
  /**
   * If given, these take the place of the screen's elements.
   */
  changes?: Changes;
  /**
   * If given, the elements are in the document's CSS pixels, and the server converts them.
   */
  provenance?: Provenance;
  client: string;
  seq: number;
}
export interface NewInquiry {
  /**
   * A later inquiry of the same session takes this one's place.
   */
  session_id: string;
  question?: string;
  /**
   * The person's last actions, oldest first.
   */
  events?: Event[];
  /**
   * The one that they have now.
   */
  screen?: Screen;
}
export interface InquiryView {
  id: string;
  /**
   * Until then a model may improve the findings.
   */
  is_final: boolean;
  findings?: Findings;
}
export interface Findings {
  intent: Intent;
  selection?: Suggestion;
  /**
   * Those that fit less well, or that cannot be told apart yet.
   */
  others?: Suggestion[];
}
export interface Intent {
  /**
   * What the person is trying to do, in a few words.
   */
  description: string;
  category: "create" | "change" | "delete" | "find" | "other";
  /**
   * From 0 to 1.
   */
  confidence: number;
  /**
   * What in the data says so.
   */
  evidence: string[];
  /**
   * What else it may be, or other words for it.
   */
  alternatives: string[];
}
export interface Suggestion {
  procedure: string;
  title: string;
  relevance: number;
  reasons?: string[];
  problems?: string[];
  /**
   * The number of the step that the person has got to.
   */
  step?: number;
  /**
   * That step's id, for `run.start`.
   */
  join_at?: string;
}
export interface Help {
  sites: SiteHelp[];
  can_pin: boolean;
}
export interface SiteHelp {
  id: string;
  name: string;
  origins: string[];
  procedures: ProcedureHelp[];
  pins: PinView[];
  /**
   * What this person may have done for them here.
   */
  features?: ("autopilot" | "batches" | "agent")[];
}
export interface ProcedureHelp {
  id: string;
  title: string;
  pages: Page[];
}
export interface Page {
  pattern: string;
  /**
   * A run can begin here, since all before it is only the way here.
   */
  is_a_start?: boolean;
  join_at?: string;
}
export interface PinView {
  id: string;
  kind: "menu" | "launcher" | "tip";
  /**
   * A pattern of addresses. If it is empty, every page of the site.
   */
  page: string;
  signature: Signature;
  text: string;
  /**
   * A menu that has none lists those for the page.
   */
  procedures: string[];
}
/**
 * A pin shows only where exactly one element has all of this.
 */
export interface Signature {
  tag: string;
  role?: string;
  name?: string;
  /**
   * Its `name` attribute.
   */
  field?: string;
  id?: string;
  dialog?: string;
  landmark?: string;
}
