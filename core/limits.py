"""Every limit. Each comment says what is limited and why, and is that limit's entry in the manual."""

MB = 1024 * 1024

# The size of a screenshot. A lossless one of a busy 5K display is about 12 MB.
IMAGE_BYTES = 16 * MB
# The pixels in a screenshot. An 8K display has 33 million, and decoding takes four bytes for each.
IMAGE_PIXELS = 40_000_000
# The size of a request. It fits the largest image in base64, so that the image's own limit applies first.
BODY_BYTES = 32 * MB
# The size of a request from a sender who is not authenticated. A sign-in form is far smaller.
ANONYMOUS_BODY_BYTES = 64 * 1024
# The free disk space below which the server reports that it is not ready, since a request may not fit.
FREE_DISK_BYTES = 2 * BODY_BYTES
# The size of a socket message. It fits a screen with the most elements, at about 700 bytes each.
SOCKET_MESSAGE_BYTES = 16 * MB
# The elements on a screen. This is four times a table of 5,000 controls.
SCREEN_ELEMENTS = 20_000
# The levels of nesting in JSON. Stepmark's deepest document has 8.
JSON_DEPTH = 32
# The values in a request's JSON, each of which may take 100 bytes. The largest screen has half as many.
JSON_VALUES = 1_500_000
# The length of an address. Sign-in redirects reach 4,000 characters, and most servers stop at 8,192.
URL_CHARS = 8192
# The length of a typed value. It fits a long support reply.
VALUE_CHARS = 20_000
# The length of a short text, such as an element's name. Clients shorten names to a few hundred characters.
TEXT_CHARS = 2000
# The largest coordinate, in pixels. It is beyond any page, and small enough for sums to stay exact.
COORDINATE = 100_000_000
# The length of a pin's tip, or of a model's wording of a step. More than a paragraph does not fit the card.
INSTRUCTION_CHARS = 1000
# The length of a step's instruction or a guide's description. It fits a table or a page of code.
GUIDE_TEXT_CHARS = 10_000
# The size of such a text's formatted document. It fits a link in each line.
GUIDE_TEXT_BYTES = 200_000
# The answers that a question step offers. More do not fit the card.
QUESTION_ANSWERS = 8
# The steps of a run, counting included procedures. All are in memory whenever a screen is evaluated.
RUN_STEPS = 5000
# A step's preconditions, and likewise its success conditions. Learning gives a step three at most.
STEP_CONDITIONS = 20
# The older targets that a step keeps. Each is tried in turn, and few teams run over two versions of an app.
TARGET_ALTERNATIVES = 5
# The lookalikes stored with a target. Each costs a comparison, and only the closest could be mistaken for it.
TARGET_LOOKALIKES = 4
# The controls whose labels show whether a page has been translated. An app's menus have about this many.
WORDING_SAMPLE = 24
# The other steps' targets that a target is told apart from. Each costs a comparison, and no form uses more.
OTHER_TARGETS = 200
# The controls offered when a target is ambiguous. More do not fit the card, and pointing is quicker.
CANDIDATES = 5
# How often a model is asked to rank one step's candidates. A page that keeps redrawing must not keep it busy.
RANKINGS_A_STEP = 3
# The tries at one step. After this many, another is likelier to do the thing twice than to succeed.
TRIES_A_STEP = 3
# How often a client may withhold a step's act before a handover. By then the page is unlikely to settle.
WITHHELD_A_STEP = 5
# The effects kept of one event. Writes come first, and a page that sends more is only loading its parts.
EVENT_EFFECTS = 30
# The keys kept of a JSON answer's shape. Those that report success or failure are among the first few.
SHAPE_KEYS = 100
# The entered values that a result page is searched for. Each costs a pass over the page's text.
READ_BACK_VALUES = 20
# How long a run keeps its browser after its last act, so that an idle run does not block another.
LOCK_SECONDS = 30
# The rows in a batch. At ten seconds a row, this many take a working day and a night.
BATCH_ROWS = 5000
# The columns in a batch's file. It fits an export of a wide table, of which a procedure uses a handful.
BATCH_COLUMNS = 100
# The size of a batch's file. It fits the most rows, at 2,000 bytes each.
BATCH_BYTES = 10 * MB
# The unpacked XML of a workbook or Word file. It is five times as long as the text, and is read in memory.
WORKBOOK_BYTES = 50 * MB
# The consecutive stuck rows that pause a batch. By then the fault is the app's or the procedure's.
BATCH_STUCK_ROWS = 3
# The rows of a batch that the panel lists. The portal has them all.
BATCH_ROWS_SHOWN = 30
# How often one step gets recovery advice. Someone who wanders between pages must not keep an adviser busy.
ADVICE_A_STEP = 8
# The latest runs that a procedure's usage covers. Enough for a median, and few enough to read their logs.
USAGE_RUNS = 200
# How many people a team may require to agree on an automatic repair. One may be wrong; few teams are larger.
REPAIR_QUORUM = range(2, 101)
# The people whose failed runs mark a step as broken. One person's failure may be their permissions or record.
BROKEN_PEOPLE = 2
# The consecutive failed runs that mark a step as broken, even if all are one person's. Fewer may be chance.
BROKEN_RUNS = 3
# The latest occurrences that a workflow's steps are merged from. Older ones may show an older app.
MERGED_OCCURRENCES = 30
# The variants by which a workflow is recognised. Rarer ones resemble one of these.
WORKFLOW_PROFILES = 20
# The longest wait between two actions that counts in full towards a task's time. A longer one was a break.
BREAK_SECONDS = 120
# The size of an imported recording, or a quarter of its unpacked size. It fits a day's 3,000 screenshots.
IMPORT_BYTES = 1024 * MB
# The events in a recording: a month of one person's work. Stepmark's clients then start a new recording.
RECORDING_EVENTS = 100_000
# The size of a UI log as CSV, XLSX or XES, which is read into memory.
LOG_BYTES = 100 * MB
# The columns of a UI log. Loggers write up to about fifty.
LOG_COLUMNS = 200
# The people in a UI log, or its cases that overlap.
LOG_PEOPLE = 500
# How long a UI log is kept for its columns to be confirmed.
LOG_PREVIEW_HOURS = 24
# The corrections of Discover's results that can still be undone.
CORRECTIONS_KEPT = 100
# The working days in a month, by which Discover scales the days that were recorded.
WORKING_DAYS = 21

# The size of one import of guides: some hundreds, with their pictures. All are read before any is stored.
GUIDES_BYTES = 256 * MB
# The guides and texts in a collection. Its page shows them all.
COLLECTION_ITEMS = 200
# The nesting of folders. A deeper path would not fit a menu.
FOLDER_DEPTH = 8
# The steps in a video. So many play for about 20 minutes.
VIDEO_STEPS = 300
# How long a video is kept for downloading, and an import waits to be confirmed.
WAITING_FILE_HOURS = 24
# The guides in one import. All are read before any is stored.
GUIDES_AN_IMPORT = 2000

# The recent actions or screens from which a person's intent is inferred. Earlier ones may be another task's.
RECENT_ACTIONS = 10
# The procedures compared in full with an inquiry. If more match equally well, none is worth offering.
SHORTLIST = 20
# How long an idle inquiry or an uploaded screenshot is kept. Its client has gone by then.
SESSION_SECONDS = 3600
# How long an inquiry waits for a worker. After that the workers are busy, and it is answered without a model.
INQUIRY_SECONDS = 2.0

# The time for one question to the model, retries included. A small local model needs 45 s for an image.
MODEL_SECONDS = 60.0
# The attempts at one question to the model. They all have to fit into that time.
MODEL_ATTEMPTS = 3
# The tokens of a model's answer, with its reasoning. One that repeats itself would otherwise never end.
ANSWER_TOKENS = 4000
# The same for an answer that rewords a long text, or describes an image. Common models can write no more.
LONG_ANSWER_TOKENS = 16_000
# The same after a server has said that the limit does not fit its context. Most answers take a tenth of it.
SMALLEST_ANSWER_TOKENS = 1000
# The time that the model has to give advice. By then the person has gone on without it.
ADVICE_SECONDS = 20.0
# How long `/finalize-session` waits for its result. It promises an answer in 20 s, and sending takes time.
FINALIZE_SECONDS = 19.0
# How long refining a workflow waits for unfinished summaries, so that a slow model does not hold it up.
SUMMARY_GRACE_SECONDS = 8.0

# How long a job may make no progress. The slowest waits for summaries and then asks the model once.
JOB_STUCK_SECONDS = 180
# The length of a job's lease. A worker renews it every two seconds, so one that lets it expire is dead.
JOB_LEASE_SECONDS = 20
# The attempts at a job, so that one that always fails does not run for ever.
JOB_ATTEMPTS = 5
# The time that a stopping worker has to finish its jobs. Docker and systemd are set to wait longer.
SHUTDOWN_SECONDS = 25

# The options of a drop-down that its input offers. A longer list is one of records, which come and go.
INPUT_CHOICES = 50
# The languages in which a step remembers its control's label.
STEP_LANGUAGES = 50
# How long a step's conditions may take to hold, or its control to appear, before the step counts as stuck.
CONDITION_SECONDS = 4.0
# How long a step waits before it explains more. Someone who has not acted by then may be searching.
HESITATION_SECONDS = 6.0
# How long a submitted form is remembered, so that sending it again does not repeat its action.
FORM_REPEAT_SECONDS = 3600
# How long a repeated form waits for the first submission to finish, so that both get one answer.
FORM_WAIT_SECONDS = 120
# How long a new socket may take to send `hello`. A client that has not by then is not going to.
HELLO_SECONDS = 10.0
# How long a one-time link for setting a password is valid. It has to survive a week's holiday.
LINK_DAYS = 14
# The people in one list of invitations. So many take a quarter of a minute, and SCIM suits more.
INVITATIONS = 2000
# The size of such a list. It fits a directory's export of the most people, with all of its columns.
INVITATION_BYTES = 5 * MB
# The tags in such a list's workbook, which is read into the server's memory. It fits 40 columns.
INVITATION_TAGS = 170_000
# The users or groups in one answer of SCIM. Okta and Entra ID ask for 100 at a time.
SCIM_RESULTS = 1000
# How long an e-mailed password reset link is valid. Anyone can have one sent, so it should expire soon.
RESET_MINUTES = 60
# Sign-in rates, in django-allauth's notation. An office shares an address, so only an account's are tight.
SIGN_IN_RATES = {"login": "300/m/ip", "login_failed": "30/m/ip,5/5m/key", "reset_password": "20/m/ip,3/h/key"}
# The API requests of one token. An extension that was offline sends about 30 a second while it catches up.
API_REQUESTS_A_MINUTE = 3000
# The messages on one socket. A page that never stops changing sends ten screens a second.
SOCKET_MESSAGES_A_MINUTE = 3000
# How long a new run waits for a busy process before it is refused. Its person is watching the panel.
RUN_START_SECONDS = 3
# How long OCR's process waits for more work. It holds about 400 MB, and takes a few seconds to start again.
OCR_IDLE_SECONDS = 45
# The events, screens and effects in one request. Storing them takes about a second.
UPLOAD_BATCH = 50

# The time that a webhook's receiver has to answer. One that needs longer should queue its work.
WEBHOOK_SECONDS = 10.0
# The seconds between the attempts at a webhook. Together they outlast a night's outage.
WEBHOOK_WAITS = (5, 60, 600, 3600, 4 * 3600, 12 * 3600)
# The attempts at a delivery after which a webhook counts as failing. By then ten minutes have passed.
WEBHOOK_FAILING_ATTEMPTS = 4
# The start of a receiver's answer that is kept. An error's cause is in its first lines.
WEBHOOK_ANSWER_BYTES = 2000
# The deliveries kept for each webhook. Enough to see a pattern in a receiver's failures.
DELIVERIES_KEPT = 100

# The size of a saved login. Cookies take a few kilobytes, and an origin has 5 MB of local storage.
LOGIN_BYTES = 8 * MB
# The rows or items of one loop. A person has to be able to look through them before approving.
LOOP_ROWS = 1000
# The rows that a run reads. They are stored with each of its later steps.
TABLE_ROWS = 10_000
# The characters in the rows that a run reads, for the same reason.
TABLE_CHARS = 2_000_000
# The columns of a list that are read. A table with more is a spreadsheet, which has an export of its own.
LIST_COLUMNS = 100
# The lists of a page that a client reports. A page with more uses tables for its layout.
PAGE_LISTS = 50
# How often one step turns a page or scrolls. It ends the search in a list that never ends.
LIST_MOVES = 2000
# How long a step may wait for a condition. It keeps a browser meanwhile.
WAIT_SECONDS = 3600
# The size of a file that a headless run is given or downloads.
RUN_FILE_BYTES = 20 * MB
# The files that one run keeps: one for each row of the longest loop.
RUN_FILES = LOOP_ROWS
# How long a run on the server may work. It fits the longest loop at twenty seconds a row.
SERVER_RUN_HOURS = 6
# How long a run on the server waits for approval. After a weekend, what it would change is out of date.
APPROVAL_HOURS = 72
# How often a run on the server gets a new browser after its process has died.
SERVER_RUN_RESTARTS = 5
# A team's runs that wait for a browser on the server. More would take hours to clear.
SERVER_RUNS_QUEUED = 200
# How long an MCP tool waits for its run before it says that the run goes on. Clients give up after a minute.
MCP_WAIT_SECONDS = 50
# How long a headless run waits for Stepmark's own server to come back, as after a restart.
RECONNECT_SECONDS = 120
# How long a check waits for a page to start answering. By then the app is down.
CHECK_PAGE_SECONDS = 30
# The time that a check may allow a step. A step takes 4 s to count as stuck, and an app that needs
# more than two minutes is down.
CHECK_STEP_SECONDS = range(6, 121)
# The duration of a check. It fits three hundred procedures, a tenth of them broken.
CHECK_HOURS = 2
# The checks that one worker runs at once. A browser takes about 500 MB, and other jobs need the threads.
CHECKS_AT_ONCE = 2
# The checks kept, with their runs and screens, for a schedule or a team's commands: two days of hourly ones.
CHECKS_KEPT = 50
# A schedule's inputs, and likewise its secrets and its allowed addresses. Few sites need a tenth as many.
SCHEDULE_ENTRIES = 200

# The edits to a draft that can be undone. Each stores only the steps that it changed.
UNDO_DEPTH = 100
# The arrows on a step's screenshot, and likewise its captions. More would hide the screenshot.
MARKS_A_STEP = 30
# The length of a comment or a note: a page of text.
COMMENT_CHARS = 4000
# The words of a search that are used. Later ones would hardly narrow it.
SEARCH_WORDS = 12

# The outputs of a template. More would not fit a page, or the panel.
TEMPLATE_OUTPUTS = 50
# The blocks, pieces of text and references in a template. A book fits.
TEMPLATE_NODES = 100_000
# The characters in a template. A book fits.
TEMPLATE_CHARS = 2_000_000
# The nesting of lists and quotes in a template. With more, a bundle would exceed `JSON_DEPTH`.
TEMPLATE_DEPTH = 5
# The translations of one output. Django itself has about a hundred languages.
OUTPUT_LANGUAGES = 100
# The length of all values in one rendering. Each counts once for each reference, as the output repeats it.
COMPOSED_CHARS = 8_000_000

# The page text that the agent's model reads at each step. Every step pays for it in tokens.
AGENT_PAGE_CHARS = 1800
# The extra page text that the agent's model gets when it searches the page, which also costs tokens.
AGENT_FOUND_CHARS = 3000
# The latest steps that the agent's prompt lists in full. Earlier ones are summarised, to keep it short.
AGENT_STEPS_IN_PROMPT = 10
# The published procedures that the agent is offered for a task. Each lengthens its prompt.
AGENT_PROCEDURES = 3
# The latest fields that the agent has filled in, which a request for approval lists for a person to read.
AGENT_FIELDS_WATCHED = 30
# The identical calls on one page after which the agent pauses, since it is in a loop.
AGENT_REPEATS = 3
# The calls with no new page after which the agent pauses, since it has stalled.
AGENT_IDLE_STEPS = 10
# A team's monthly tokens for the agent, unless an owner sets another budget. It pays for about 3,000 steps.
AGENT_TOKENS_A_MONTH = 5_000_000
# The largest monthly budget that an owner can set. It is beyond any real use.
AGENT_TOKENS_AT_MOST = 10**12

# How long a desktop app has to answer one accessibility query. One that takes longer has hung.
DESKTOP_ANSWER_SECONDS = 2
# The time for scanning a desktop window. A scan that takes longer has met a huge tree.
DESKTOP_SCAN_SECONDS = 5
# The children of a desktop control that is scanned. One with more makes them on demand, like a spreadsheet.
DESKTOP_CHILDREN = 2000
# The length of a video clip. Each is sent when it ends, so a crash loses at most one.
CLIP_SECONDS = 30
# The size of a video clip. The client ends a clip at half of this, so that its last frames still fit.
CLIP_BYTES = 16 * MB
# How long after its last activity a person's other client joins a recording. Later is another sitting.
JOINABLE_SECONDS = 1800
# The reasons that a recording keeps for having missed something. Each is about one app, so few are needed.
LIMITATIONS = 20

# How long runs' screens are kept, unless a team sets this. Failures are looked into within weeks or never.
SCREEN_DAYS = 30
# The longest retention that a team can set: a century, which every calendar can count back.
RETENTION_DAYS = 36_500
# The links shown for each kind of place where a text to erase is found. Erasing still reaches them all.
ERASURE_LINKS_SHOWN = 20
# How long the copy of the database from before an upgrade is kept. That is long enough to notice a fault, and
# erasure does not reach the copy.
UPGRADE_COPY_DAYS = 7

# How long a long job aims to hold the database at a time. Nobody notices a wait of a few of these.
TRANSACTION_SECONDS = 0.04
# How long an erasure waits for a reader of SQLite's log, such as a backup, before it tries again later.
SCRUB_WAIT_SECONDS = 10
# The memory of the process that parses one import or workbook. Python and the parsers take 100 MB of it.
PARSER_BYTES = 420 * MB
# The time for parsing one import or workbook, so that a bad file cannot occupy a process for ever.
PARSER_SECONDS = 180
# The tags in a Word file. Each takes up to 1.5 KB to parse, and a manual of 300 pages has half as many.
WORD_TAGS = 200_000
# The pages in an imported PDF. Each takes up to a third of a second to read.
PDF_PAGES = 150
# The lines, tags or Markdown marks in an imported guide. Each takes twice the memory of a Word file's tag.
GUIDE_TAGS = 100_000
# The nesting of tags in an imported guide. Beautiful Soup takes longer with each level.
GUIDE_DEPTH = 800
# The tags in a workbook. At two for a cell, it fits a batch of the most rows with 60 columns.
WORKBOOK_TAGS = 600_000
# How long a redaction's preview searches the other screenshots with OCR. An editor is waiting for it.
PREVIEW_OCR_SECONDS = 20
