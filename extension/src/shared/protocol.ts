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
  upload: EventUpload | BlurUpload | EffectsUpload | ResultUpload | ScreenUpload;
  inquiry: NewInquiry | InquiryView;
  help: Help;
}
export interface Hello {
  type: "hello";
  protocol: number;
  /**
   * Any of `screenshot`, `choose`, `point`, `describe`, `act` and `effects`. The server asks only for what
   * is listed. A client that lists `desktop` is sent the views of its user's runs that have steps in desktop
   * apps.
   */
  capabilities?: string[];
  /**
   * An id that is the same whenever this browser connects. A client needs one to perform acts.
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
   * Values by input key. The person chooses any that is left out.
   */
  inputs?: {
    [k: string]: string;
  };
  /**
   * The id of the step to begin with, for someone who has done those before it.
   */
  join_at?: string;
  /**
   * For editors: run the current draft. A procedure that was never published always runs its draft.
   */
  draft?: boolean;
}
/**
 * Starts a task for the agent. The answer's `execution` is the task's id, for use in `run.*` messages.
 */
export interface StartTask {
  type: "task.start";
  id: string;
  goal: string;
  /**
   * Any address on the site where the task is to be done.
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
   * If given, the screen's elements are built from these changes.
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
   * The name of the desktop app, for a window, which has no address.
   */
  app?: string;
  /**
   * The app did not report the window's elements, so only a screenshot shows them.
   */
  is_limited?: boolean;
  title?: string;
  /**
   * The language that the page declares, such as `pt-BR`.
   */
  language?: string;
  /**
   * How often each value to be read back occurs in the page's text, by the value's id.
   */
  shows?: {
    [k: string]: number;
  };
  page_type?: "login" | "form" | "list" | "dialog" | "content";
  /**
   * The client's id for this load of the page.
   */
  document?: string;
  /**
   * What a model noticed about the page as a whole.
   */
  features?: string[];
  /**
   * The client is scrolling through a list, and will report another screen.
   */
  is_busy?: boolean;
  reading?: Reading;
  /**
   * Whether its elements include the text in a screenshot of it.
   */
  text_read?: boolean;
  elements?: Element[];
  provenance?: Provenance;
}
/**
 * A screen's answer to a run's `query`.
 */
export interface Reading {
  step: number;
  turn?: number;
  lists?: PageList[];
  /**
   * The page has loaded, awaits no answer and has stopped changing, after any scrolling that was asked.
   */
  is_quiet?: boolean;
  /**
   * A request for the page or its data has failed, so what it lacks proves nothing.
   */
  has_failed?: boolean;
  /**
   * The site's privacy rules keep the page's text from being reported.
   */
  is_private?: boolean;
}
export interface PageList {
  /**
   * A selector for its rows, which has no positions in it.
   */
  selector: string;
  /**
   * The names of its columns.
   */
  header?: string[];
  /**
   * Whether the page itself names the columns.
   */
  is_table?: boolean;
  /**
   * The last heading before it.
   */
  heading?: string;
  xpath?: string;
  /**
   * The query's text, if the cells were compared with it before they were masked.
   */
  sought?: string;
  rows?: ListedRow[];
  /**
   * The ref of a control that leads to its next page.
   */
  next?: string;
  /**
   * Whether the page's structure says so. Otherwise the control only looks like one.
   */
  is_next_certain?: boolean;
  /**
   * Whether its numbered pages end with this one.
   */
  is_last_page?: boolean;
  is_scrolled?: boolean;
  /**
   * Whether scrolling down may bring more rows.
   */
  can_scroll?: boolean;
}
export interface ListedRow {
  cells: string[];
  /**
   * The screen's elements that are in the row.
   */
  refs?: string[];
  /**
   * Where its first link leads.
   */
  url?: string;
  /**
   * Its distance from the top of what scrolls, in CSS pixels.
   */
  top?: number;
}
export interface Element {
  /**
   * The client's id for the element, valid for as long as the element is in its page.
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
  /**
   * Two checksums, joined by a dot: of its icon's name, and of its `data-` attributes and handlers.
   */
  markup?: string;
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
   * The record that its table row is about: the row's header, or its first cell with text.
   */
  row?: string;
  state?: ElementState;
  /**
   * In the viewport, but behind something else or scrolled out of its container.
   */
  occluded?: boolean;
  /**
   * The element has the keyboard focus. Only desktop clients report this.
   */
  focused?: boolean;
  /**
   * @minItems 4
   * @maxItems 4
   */
  rect_px?: [number, number, number, number];
  /**
   * Present only for an element that was recognised in a screenshot.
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
  /**
   * The browser's validation or a style marks the field as wrong. That only shows what to correct.
   */
  flagged?: boolean;
  filled?: boolean;
  /**
   * The field is secret, so only `filled` is reported of its content.
   */
  secret?: boolean;
  value?: string;
  /**
   * The app's own value for a chosen option, if not its label. For a date field, the date as shown.
   */
  option?: string;
}
/**
 * The display and viewport that a measurement was taken in. By default, all kinds of pixel coincide.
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
   * The region that the image shows, in global physical pixels. The viewport, if absent.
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
   * The server handles each id only once, however often it is sent.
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
   * The desktop app that the action was done in. Coordinates are then relative to its window.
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
 * The result of an act. Send it before any screen that follows from the act.
 */
export interface ReportResult {
  type: "run.result";
  id: string;
  execution: string;
  act: string;
  outcome: "done" | "withheld" | "unapproved" | "failed" | "unknown";
  reason?: string;
  /**
   * The parts of `reason`, by which it is translated.
   */
  sentence?: Sentence;
}
/**
 * The parts of the English sentence beside it. It is ignored unless they give exactly that sentence.
 */
export interface Sentence {
  /**
   * A template that the server knows. Any other is ignored.
   */
  message:
    | "I no longer have that secret."
    | "This tab has gone to another site."
    | "The page was closed or replaced."
    | "That page is outside this run’s sites. Go there yourself."
    | "It was paused."
    | "It keeps moving."
    | "It is hidden."
    | "It is switched off."
    | "Something covers it."
    | "Something covers its buttons."
    | "“{value}” may be two dates. Write it as year-month-day."
    | "The calendar does not offer “{value}”."
    | "The app asked “{question}”, which it did not ask in the recording. Do this step yourself."
    | "A script cannot do this step."
    | "A script cannot drag from one frame to another."
    | "A script cannot type into this."
    | "The place to drop it is out of view."
    | "This is a secret. Type it yourself."
    | "This is not a field."
    | "This field does not take “{value}”."
    | "This field does not take typing."
    | "The field did not take the value. Enter it yourself."
    | "Several options are called “{option}”."
    | "There is no option “{option}”."
    | "The page keeps changing, so I’m not sure what I would be using."
    | "This page does not show all that was entered, as it did in the recording."
    | "I can’t tell that this page is about “{record}”. Check that it is the right one."
    | "This question is about “{record}”, which is not the one that is meant."
    | "“{field}” is in another frame, where I can’t compare it. Check it, and do this step yourself."
    | "A field is in another frame, where I can’t compare it. Check it, and do this step yourself."
    | "“{field}” holds another value. That is not what was entered."
    | "A field holds another value. That is not what was entered."
    | "The browser was closed."
    | "You started another run or a recording."
    | "The procedure’s first page did not open."
    | "Chrome lets no extension record in its Web Store."
    | "Chrome lets no extension record on {scheme}:// pages."
    | "An owner has turned off recording on this site."
    | "This part of the page is in a frame that may not be recorded."
    | "The server refused this step: {problem}";
  values?: {
    [k: string]: string;
  };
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
   * The native dialog that `cause` opened, from which a step with none recorded can learn it.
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
   * The status of the last answer, after any redirects. Absent if no answer came.
   */
  status?: number;
  /**
   * Where the first redirect led.
   */
  redirect?: string;
  /**
   * The kind of answer: JSON, a download, a sign-in page, or other HTML for a script to show.
   */
  content?: "json" | "file" | "login" | "html";
  /**
   * A JSON answer's kinds of value by key. A nested key is `outer.inner`, and plain text is under `$`.
   */
  shape?: {
    [k: string]: string;
  };
  /**
   * The cause, if not the action itself: leaving the field, the load of the page that the action led to, or
   * the page's own timer. `idle` is a request that the page also sends with no action.
   */
  trigger?: "leaving" | "load" | "timer" | "idle";
  /**
   * The request's query carries a one-time token.
   */
  has_token?: boolean;
  /**
   * The request is a GraphQL query, which is posted but changes nothing.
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
  /**
   * What was typed into a `prompt`. Absent if that is private.
   */
  answer?: string;
}
/**
 * Unsafe requests that the page tried to send during a read-only act, and that the client holds back.
 */
export interface ReportHeld {
  type: "run.held";
  id: string;
  execution: string;
  act: string;
  requests: Effect[];
  /**
   * One of the requests could not be held back, and was sent.
   */
  has_escaped?: boolean;
  /**
   * The act is known to have caused the requests. Otherwise they only came soon after it.
   */
  is_certain?: boolean;
}
export interface PressButton {
  type: "run.press";
  id: string;
  execution: string;
  /**
   * `point` begins pointing and `cancel` ends it. `undo` takes back a choice. `follow` accepts advice. `do`
   * has the autopilot do one step, and `auto` all the rest, until `hold`. `skip_row` leaves a loop's row.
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
    | "skip_row"
    | "do"
    | "auto"
    | "hold"
    | "approve";
  /**
   * The number of the step that the person was looking at.
   */
  step?: number;
  /**
   * With `confirm`: the answer's index in its `options`, from 0.
   */
  option?: number;
  /**
   * With `do` and `auto`: values by input key. If absent, the run first asks for missing inputs.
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
   * The target's best evidence: dom, a11y, ocr, vision or position.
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
   * Where a desktop client saw the same click in a page. `a11y` then has the control's bounds, if any.
   *
   * @minItems 2
   * @maxItems 2
   */
  desktop_point?: [number, number];
  /**
   * The surface that the control is drawn on, if it is not an element.
   */
  surface?: "canvas";
  container?: Container;
  /**
   * The list that it is in, if an editor has pointed at it.
   */
  in_list?: ListTarget;
  /**
   * The box of its label or of its row's name, in CSS pixels from the control's own corner.
   *
   * @minItems 4
   * @maxItems 4
   */
  caption?: [number, number, number, number];
  /**
   * The labels that a drop-down offers.
   */
  options?: string[];
  /**
   * The language of the page that the control was on.
   */
  language?: string;
  /**
   * Checksums of the address or id, and of the label, of some controls on that page. They show a
   * translation that the page does not declare.
   */
  wording?: [number, number][];
  /**
   * What identifies the control when its label is in another language.
   */
  markup?: MarkupView[];
  provenance?: Provenance;
  /**
   * The other controls on the recorded screen that are most easily mistaken for this one.
   */
  lookalikes?: Element[];
  /**
   * The target as it was before each repair, latest first, for people who are still on the old app.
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
 * A list that an editor has pointed at.
 */
export interface ListTarget {
  /**
   * A selector for its rows, which has no positions in it.
   */
  selector: string;
  /**
   * The names of its columns.
   */
  header?: string[];
  /**
   * Whether the page itself names the columns.
   */
  is_table?: boolean;
  /**
   * The last heading before it.
   */
  heading?: string;
  /**
   * The selectors of the page's other lists.
   */
  others?: string[];
  /**
   * The index of the column that was pointed at.
   */
  column?: number;
  /**
   * A control looks like the way to its next page, and nothing else says so.
   */
  may_have_pages?: boolean;
}
/**
 * Some facts of a control's markup, and how many controls on the recorded screen shared them.
 */
export interface MarkupView {
  /**
   * A checksum of the facts.
   */
  key: number;
  among: number;
  /**
   * The control's index among those, unless their order depends on their labels.
   */
  place?: number;
  /**
   * Only the controls in its own row or list item were counted.
   */
  in_item?: boolean;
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
 * Everything that a client shows of a run. A view replaces any with a lower revision.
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
   * The desktop apps that the run has steps in.
   */
  apps?: string[];
  /**
   * Elements to report although nothing marks them as controls, so that a scan would miss them. An entry
   * with only `text` matches any element with that text.
   */
  seek?: Element[];
  /**
   * Treat a field with one of these refs, names or labels as a password field.
   */
  secret_fields?: Element[];
  /**
   * Report the page's plain text too, as elements with the tag `#text`.
   */
  wants_text?: boolean;
  query?: PageQuery;
  /**
   * Rises whenever the run turns a page, scrolls a list or takes another row.
   */
  turn?: number;
  loop?: LoopView;
  /**
   * What came of a run that has looped, read rows or ended early.
   */
  result?: string;
  step?: StepView;
  /**
   * All steps, except those for another answer to a question.
   */
  steps?: StepSummary[];
  outputs?: OutputView[];
  /**
   * The person may use the autopilot for this run.
   */
  can_pilot?: boolean;
  pilot?: PilotView;
  /**
   * For an autopilot run: the number of steps whose result could not be verified.
   */
  unverified?: number;
  awaits?: AwaitedEffects;
  /**
   * Values by id. Each reported screen says in `shows` how often they occur in the page's text.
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
/**
 * What each screen has to say in its `reading`.
 */
export interface PageQuery {
  step: number;
  turn: number;
  /**
   * Report the screen again once it is quiet.
   */
  wants_quiet?: boolean;
  /**
   * Report the page's tables, and the lists that the next two fields lead to.
   */
  wants_lists?: boolean;
  /**
   * A selector for the rows of a list.
   */
  rows?: string;
  /**
   * A control that each row of a list has.
   */
  control?: Element;
  /**
   * Report a cell that is this text as it is, even if it would be masked.
   */
  sought?: string;
  /**
   * Scroll the list at `xpath`, once for each `turn`.
   */
  scroll?: "down" | "top";
  xpath?: string;
}
export interface LoopView {
  /**
   * The open row's number, from 1.
   */
  number: number;
  total: number;
  name: string;
}
export interface StepView {
  number: number;
  /**
   * A step that is not an `action` ends with the button `confirm`. The server does a `compose` step itself,
   * and waits for that button only while its phase is `ready`. It does the kinds from `decide` on itself too,
   * and gives `options` if it needs the person.
   */
  kind?:
    | "action"
    | "note"
    | "manual"
    | "question"
    | "compose"
    | "decide"
    | "wait"
    | "repeat"
    | "read"
    | "webhook"
    | "end";
  /**
   * The answers to offer.
   */
  options?: string[];
  /**
   * How long the step may go on waiting.
   */
  seconds?: number;
  instruction: string;
  /**
   * The instruction with its formatting, if it has any.
   */
  formatted?: Formatted[];
  example?: string;
  /**
   * The value to enter, if the run has one.
   */
  value?: string;
  /**
   * The path of the composed output that `value` comes from.
   */
  output?: string;
  /**
   * The person may leave the step out, by skipping it or by using the next step's control.
   */
  optional?: boolean;
  phase: "looking" | "ready" | "checking" | "lost" | "elsewhere" | "blocked";
  /**
   * The ref of the element to highlight.
   */
  highlight?: string;
  /**
   * The region to highlight, in the document's CSS pixels, if the control is not an element.
   *
   * @minItems 4
   * @maxItems 4
   */
  area?: [number, number, number, number];
  /**
   * The desktop app in which the step is done. No web page needs reporting until it is done.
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
   * The list to scroll, when the control is missing and scrolling may reveal it.
   */
  look_in?: Container;
  /**
   * The name of a row that is missing. Scroll through any list that draws only the rows in view.
   */
  seek_row?: string;
  /**
   * The field already holds a value, and the button `confirm` keeps it.
   */
  can_keep?: boolean;
  wants_screenshot?: boolean;
  hint?: string;
  /**
   * Extra explanation for a person who hesitates.
   */
  briefing?: Briefing;
  advice?: string;
  /**
   * The step that `follow` goes to.
   */
  advised_step?: number;
  /**
   * The person has gone back to this step, and `forward` leaves it as it was.
   */
  is_reviewed?: boolean;
  /**
   * The address at which the step can be done, if not the current page.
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
   * The recorded screenshot, sent when the control is ambiguous or missing.
   */
  recorded?: RecordedPicture;
  /**
   * The ref of a control to describe and photograph before it is used.
   */
  describe?: string;
  /**
   * The parts to paint over in the screenshot for `describe`.
   */
  blurred?: BlurredPart[];
}
/**
 * An HTML element of a formatted text. A string among its children is text, and never markup.
 */
export interface Formatted {
  tag:
    | "p"
    | "h3"
    | "h4"
    | "pre"
    | "blockquote"
    | "ul"
    | "ol"
    | "li"
    | "table"
    | "tbody"
    | "tr"
    | "th"
    | "td"
    | "b"
    | "i"
    | "s"
    | "sup"
    | "sub"
    | "code"
    | "a"
    | "br"
    | "bdi"
    | "var";
  children?: (Formatted | string)[];
  /**
   * A link's http, https, mailto or tel address.
   */
  href?: string;
  /**
   * A numbered list's first number.
   */
  start?: number;
  /**
   * A numbered list's `type`, if it has letters or Roman numerals.
   */
  numbering?: "a" | "A" | "i" | "I";
  /**
   * A code block's language.
   */
  language?: string;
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
 * An adviser's explanation of a step.
 */
export interface Briefing {
  instruction: string;
  hints?: string[];
  /**
   * How long the step is likely to take.
   */
  seconds: number;
}
export interface CandidateView {
  /**
   * The number to show, which stays the same when the list is ranked again.
   */
  number: number;
  ref: string;
  label: string;
  /**
   * Nearby text that distinguishes this candidate from the others.
   */
  nearby?: string;
  /**
   * A model has ranked this candidate first.
   */
  suggested?: boolean;
}
export interface RecordedPicture {
  /**
   * The path of the step's screenshot on the server. Fetching it needs the token.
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
 * A step in the list of all of a run's steps.
 */
export interface StepSummary {
  number: number;
  instruction: string;
  status: "done" | "passed" | "open" | "later";
}
/**
 * A text that a compose step has produced.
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
   * If the person touches the page while this is `working`, send the button `hold`.
   */
  status: "needs_inputs" | "working" | "asking" | "handed" | "held";
  is_one_step?: boolean;
  inputs?: InputView[];
  act?: Act;
  approval?: Approval;
  handover?: Handover;
  /**
   * Why the status is `held`.
   */
  reason?: string;
}
export interface InputView {
  key: string;
  label: string;
  type?: "number" | "date" | "yes_no" | "choice" | "list";
  choices?: string[];
  default?: string;
  example?: string;
  is_optional?: boolean;
}
export interface Act {
  /**
   * A client performs each id only once, however often it is sent.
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
   * The address of the page that the act was planned on. Do not perform it on another.
   */
  page?: string;
  /**
   * The control's ref, and the signature to confirm it by: tag, role, name, row, nearby and dialog.
   */
  control?: Element;
  /**
   * The text, the option, the key, "true" or "false" for a box, or "up" or "down" for a scroll.
   * For a tab, the pattern of its address.
   */
  value?: string;
  /**
   * The app's own value for the option to choose, on a page that has translated its label.
   */
  option?: string;
  /**
   * In place of a value, the name of a secret that the client keeps. It goes only into a secret field.
   */
  secret?: string;
  /**
   * The address to navigate to.
   */
  url?: string;
  destination?: Element;
  /**
   * Where to start a drag on the control, as fractions of its width and height.
   *
   * @minItems 2
   * @maxItems 2
   */
  grip?: [number, number];
  /**
   * Where to end a drag, in CSS pixels from the destination's corner.
   *
   * @minItems 2
   * @maxItems 2
   */
  drop?: [number, number];
  may_submit?: boolean;
  /**
   * Headings and fields that must be unchanged when the act is performed.
   */
  witnesses?: Element[];
  /**
   * A record's name, which must occur in the page's text more often than any of the `neighbours`.
   */
  mentions?: string;
  /**
   * Other records' names. Without `mentions`, the text around the control must have none of them.
   */
  neighbours?: string[];
  /**
   * No message will confirm this write. A client that reports no effects must wait for the app's answer
   * before it reports the result.
   */
  is_silent?: boolean;
  /**
   * Fields that only the page can compare, such as masked ones, each with the value that it must hold as
   * its `state.value`. With `filled` false, the page's text may show the value instead.
   */
  entries?: Element[];
  /**
   * Values that the page's text must show, since the recorded page showed the recorded values.
   */
  summary?: string[];
  /**
   * The app may save the field when the focus leaves it. With the action `other`, only leave the field.
   */
  leaves_field?: boolean;
  /**
   * The field may save itself, so move the focus out of it before the person takes over.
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
   * If given, the page is translated: the dialog may have other words, but these texts and its numbers.
   */
  dialog_mentions?: string[];
  /**
   * Any other `confirm` or `prompt` fails the act, and nothing is sent after it.
   */
  refuses_dialogs?: boolean;
}
export interface Approval {
  /**
   * Send this with the button `approve`. It changes when the record or a value on the page does.
   */
  id: string;
  words: string;
  details?: string[];
  /**
   * The unsafe requests that the step is known to send, each as a method and a path.
   */
  requests?: string[];
  /**
   * The rows of a loop. The approval covers the loop's steps for all of them.
   */
  rows?: string[];
  /**
   * The question to ask, if it is not whether to do the current step.
   */
  question?: string;
}
/**
 * Why the person has to do a step.
 */
export interface Handover {
  kind: "person" | "input" | "secret" | "file" | "captcha" | "login" | "doubt" | "failed" | "unknown";
  words: string;
  /**
   * The key of the input that the step needs.
   */
  input?: string;
}
/**
 * A request to send `run.effects` once the app has answered.
 */
export interface AwaitedEffects {
  /**
   * The id of the action or act. Empty means everything done since the step began.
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
   * The step's number, from 1.
   */
  step: number;
  outcome: "verified" | "refused" | "unknown";
  reason?: string;
}
export interface TaskView {
  plan?: Subtask[];
  /**
   * The last ten steps.
   */
  steps?: TaskStepView[];
  /**
   * The model's reasoning for the current step.
   */
  thought?: string;
  awaits_answer?: boolean;
  /**
   * The run of a published procedure that the agent has started. The view's step is then that run's.
   */
  run?: string;
  /**
   * That procedure's title.
   */
  procedure?: string;
  /**
   * How many of the task's steps have changed data, or may have.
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
   * The server's evidence that the task is done. Without it, the task is unverified.
   */
  evidence?: string;
  /**
   * Why there is no evidence.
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
   * The parts of a gap's cause, by which it is translated.
   */
  sentence?: Sentence;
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
   * The id of an earlier event that this one supersedes, as more typing in the same field does. This event
   * takes that one's place in the order.
   */
  replaces?: string;
}
/**
 * Why a desktop client could not record something, and how to remedy that.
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
   * Ten hex digits of the SHA-256 of each run of up to three words, in lower case and joined by spaces.
   */
  digests?: string[];
}
/**
 * The effects of events that were sent earlier. Each list replaces the one that its event has.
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
 * The page on which a recording ends.
 */
export interface ResultUpload {
  /**
   * A data URL of the viewport.
   */
  screenshot: string;
  provenance: Provenance;
}
/**
 * A settled screen. It follows the client's last event and precedes its next.
 */
export interface ScreenUpload {
  screen: Screen;
  /**
   * If given, the screen's elements are built from these changes.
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
   * A later inquiry with the same session id replaces this one.
   */
  session_id: string;
  question?: string;
  /**
   * The person's last actions, oldest first.
   */
  events?: Event[];
  /**
   * The person's current screen.
   */
  screen?: Screen;
}
export interface InquiryView {
  id: string;
  /**
   * While this is false, a model may still improve the findings.
   */
  is_final: boolean;
  findings?: Findings;
}
export interface Findings {
  intent: Intent;
  selection?: Suggestion;
  /**
   * Procedures that match less well, or that cannot be told apart yet.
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
   * The kinds of automation that this person may use on the site.
   */
  features?: ("autopilot" | "batches" | "agent" | "calls" | "schedules")[];
}
export interface ProcedureHelp {
  id: string;
  title: string;
  pages: Page[];
}
export interface Page {
  pattern: string;
  /**
   * A run can begin on this page, since the earlier steps only navigate to it.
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
   * The procedures to offer. If a menu has none, it lists those for the page.
   */
  procedures: string[];
}
/**
 * The description of a pin's element. The pin shows only where exactly one element matches it all.
 */
export interface Signature {
  tag: string;
  role?: string;
  name?: string;
  /**
   * The element's `name` attribute.
   */
  field?: string;
  id?: string;
  dialog?: string;
  landmark?: string;
}
