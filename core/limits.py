"""Every limit, with the reason for its number. The manual's page of limits is generated from this."""

MB = 1024 * 1024

# A lossless screenshot of a busy 5K display is about 12 MB.
IMAGE_BYTES = 16 * MB
# An 8K display has 33 million pixels. Decoding takes four bytes for each.
IMAGE_PIXELS = 40_000_000
# The largest image, a third larger in base64, with room to spare so that the image's own limit speaks first.
BODY_BYTES = 32 * MB
# A sign-in form is far smaller. A larger body is read only once its sender is known.
ANONYMOUS_BODY_BYTES = 64 * 1024
# With less room than this, the next request may not fit, so the server says that it is not ready.
FREE_DISK_BYTES = 2 * BODY_BYTES
# A screen with the most elements, at about 700 bytes each.
SOCKET_MESSAGE_BYTES = 16 * MB
# Four times a table of 5,000 controls.
SCREEN_ELEMENTS = 20_000
# Our deepest document nests 8 levels.
JSON_DEPTH = 32
# Sign-in redirects reach 4,000 characters, and most servers stop at 8,192.
URL_CHARS = 8192
# A long support reply typed into one field.
VALUE_CHARS = 20_000
# An element's name or text. Clients shorten these to a few hundred characters.
TEXT_CHARS = 2000
# Far beyond any desktop or page, and small enough for every sum to stay exact.
COORDINATE = 100_000_000
# A paragraph. Longer text does not fit the overlay.
INSTRUCTION_CHARS = 1000
# More answers do not fit the card.
QUESTION_ANSWERS = 8
# A run's steps, with those of the procedures that it includes. Each screen is judged with them all at hand.
RUN_STEPS = 5000
# Learning gives a step three conditions at most.
STEP_CONDITIONS = 20
# Older looks of a control. Each is tried in turn, and few teams run more than two versions of an app.
TARGET_ALTERNATIVES = 5
# Each is compared with the candidates, and beyond the closest few none would be mistaken for the target.
TARGET_LOOKALIKES = 4
# Each is compared with the candidates too. No form has more controls that a procedure uses.
OTHER_TARGETS = 200
# More than this do not fit the card, and pointing is quicker than reading them.
CANDIDATES = 5
# A page that keeps drawing its controls again must not keep a model busy.
RANKINGS_A_STEP = 3
# After this many, another try is likelier to do the thing twice than to succeed.
TRIES_A_STEP = 3
# An act that the page has changed under this often, or whose control stays covered, is left to the person.
WITHHELD_A_STEP = 5
# Of one event. Its writes come first, and a page that sends more is only loading its parts.
EVENT_EFFECTS = 30
# Of one JSON answer. How a request went stands among the first few.
SHAPE_KEYS = 100
# Values that a result page is searched for. Each costs a pass over its text.
READ_BACK_VALUES = 20
# A run that has asked for no act in this long gives way to another that wants its browser.
LOCK_SECONDS = 30
# At ten seconds a row, a batch of this many takes a working day and a night.
BATCH_ROWS = 5000
# An export of a busy table. A procedure uses a handful of them.
BATCH_COLUMNS = 100
# The most rows, at 2,000 bytes each.
BATCH_BYTES = 10 * MB
# A workbook's XML is five times as long as its text, and is held in memory while it is read.
WORKBOOK_BYTES = 50 * MB
# When this many rows get stuck one after another, the fault is the app's or the procedure's.
BATCH_STUCK_ROWS = 3
# In the panel. The portal has them all.
BATCH_ROWS_SHOWN = 30
# Someone who wanders from page to page must not keep an adviser busy.
ADVICE_A_STEP = 8
# Enough for a median, and few enough to read their logs for one page.
RUNS_SUMMED_UP = 200
# How many people a team may ask to agree on a repair. One person may be mistaken, and few teams are larger.
REPAIR_QUORUM = range(2, 101)
# One person's trouble may be their permissions or their record. That of two, or of three runs, is the step's.
BROKEN_PEOPLE = 2
BROKEN_RUNS = 3
# A workflow's steps, inputs and checks come from its latest performances. Older ones may be of an older app.
MERGED_PERFORMANCES = 30
# The ways of doing a task by which it is recognised. Rarer ones are like one of these.
WORKFLOW_PROFILES = 20
# A longer wait between two actions was a break, and counts as this long.
BREAK_SECONDS = 120
# A working day of about 3,000 screenshots, with room to spare. A zip may unpack to four times as much.
IMPORT_BYTES = 1024 * MB
# A month of one person's work. Our clients go on in a new recording.
RECORDING_EVENTS = 100_000

# Some hundreds of guides with their pictures. All are read before any is stored.
GUIDES_BYTES = 256 * MB
GUIDES_AN_IMPORT = 2000

# The actions or screens from which an intent is told. Earlier ones are of another task, as like as not.
TRAIL = 10
# Procedures that get a close look. More than this that fit equally well would all be wrong to offer.
SHORTLIST = 20
# An inquiry or an uploaded screenshot is of no use once its client has been silent for this long.
SESSION_SECONDS = 3600
# A worker that has not answered an inquiry by then is busy, and the request answers it without a model.
INQUIRY_SECONDS = 2.0

# One question to the model, retries included. A small local model needs 45 s for an image.
MODEL_SECONDS = 60.0
MODEL_ATTEMPTS = 3
# By then the person has gone on without the model's advice.
ADVICE_SECONDS = 20.0
# /finalize-session promises an answer in 20 s. The last second is for storing and sending it.
FINALIZE_SECONDS = 19.0
# How long refinement holds back for summaries that are still being written.
SUMMARY_GRACE_SECONDS = 8.0

# Longer than the slowest job, which waits for summaries and then asks the model once.
JOB_STUCK_SECONDS = 180
# A worker renews its leases every two seconds. One that has not for this long is dead.
JOB_LEASE_SECONDS = 20
JOB_ATTEMPTS = 5
# For a worker to finish its jobs when it is told to stop. Docker and systemd are set to wait longer.
SHUTDOWN_SECONDS = 25

# How long a step's checks may take to hold, or its control to appear, before that counts as trouble.
CHECK_SECONDS = 4.0
# Someone who has not used the highlighted control by then may be looking for it.
HESITATION_SECONDS = 6.0
# For this long, a form that is sent again is known as a repeat. The repeat waits this long for the first.
FORM_REPEAT_SECONDS = 3600
FORM_WAIT_SECONDS = 120
# A client that has not said hello by then is not going to.
HELLO_SECONDS = 10.0
# A link for setting a password has to survive a week's holiday.
LINK_DAYS = 14
# A link that anyone can have sent to a mailbox should not lie about there.
RESET_MINUTES = 60
# In django-allauth's notation. An office shares one address, so only the limit for one account is tight.
SIGN_IN_RATES = {
    "login": "300/m/ip",
    "login_failed": "30/m/ip,5/5m/key",
    "reset_password": "20/m/ip,3/h/key",
}
# For one token. An extension that has been offline sends about 30 a second while it catches up.
API_REQUESTS_A_MINUTE = 3000
# On one socket. A page that never rests sends ten screens a second.
SOCKET_MESSAGES_A_MINUTE = 3000

# A receiver that needs longer should queue its work.
WEBHOOK_SECONDS = 10.0
# The waits between the tries of a webhook. Together they outlast a night's outage.
WEBHOOK_WAITS = (5, 60, 600, 3600, 4 * 3600, 12 * 3600)
# Enough to see a pattern in a receiver's failures.
DELIVERIES_KEPT = 100

# Cookies take a few kilobytes, and a browser gives an origin 5 MB of local storage.
LOGIN_BYTES = 8 * MB
# A page that has not begun to answer by then is down.
CHECK_PAGE_SECONDS = 30
# The engine takes 4 s to call anything trouble. An app that needs longer than two minutes is down.
CHECK_STEP_SECONDS = range(6, 121)
# Three hundred procedures, a tenth of them broken. A check that has not ended by then never will.
CHECK_HOURS = 2
# For each worker. A browser takes about 500 MB, and other jobs need the threads.
CHECKS_AT_ONCE = 2
# Of a schedule, or of a team's commands: two days of hourly checks. Each keeps its runs and their screens.
CHECKS_KEPT = 50
# The inputs, the secrets or the allowed addresses of one schedule. Few sites have a tenth as many.
SCHEDULE_ENTRIES = 200

# Edits that can be undone. Each keeps only the steps that it changed.
UNDO_DEPTH = 100
# More would hide the screenshot.
MARKS_A_STEP = 30
# A page of text.
COMMENT_CHARS = 4000
# Words of a search. Later ones would hardly narrow it.
SEARCH_WORDS = 12

# A template's texts. More would not fit a page, or the panel.
TEMPLATE_OUTPUTS = 50
# Blocks, pieces of text and references in one template, and their characters: a book.
TEMPLATE_NODES = 100_000
TEMPLATE_CHARS = 2_000_000
# Lists and quotes inside each other. With more, a bundle would pass JSON_DEPTH.
TEMPLATE_DEPTH = 5
# Of the values in one rendering, each counted as often as it is referred to.
COMPOSED_CHARS = 8_000_000

# What the agent's model reads of a page at each step, and in addition when it asks for more.
AGENT_PAGE_CHARS = 1800
AGENT_FOUND_CHARS = 3000
# Steps that it is told one by one. The earlier ones are summed up.
AGENT_STEPS_TOLD = 10
# Published procedures that it is offered.
AGENT_PROCEDURES = 3
# The fields that it has filled in, which a request for approval lists.
AGENT_FIELDS_WATCHED = 30
# The same call on the same page this often is a loop, and this many calls with no new page a stall.
AGENT_REPEATS = 3
AGENT_IDLE_STEPS = 10
# Unless an owner sets another budget. About 3,000 steps.
AGENT_TOKENS_A_MONTH = 5_000_000
AGENT_TOKENS_AT_MOST = 10**12

# A desktop app that takes longer over one question hangs. A scan that takes longer has met a huge tree.
DESKTOP_ANSWER_SECONDS = 2
DESKTOP_SCAN_SECONDS = 5
# An app with more children in one control makes them on demand, as a spreadsheet does its cells.
DESKTOP_CHILDREN = 2000
# A video is stored in clips, each sent when it is this long or half this large. A crash loses one at most.
CLIP_SECONDS = 30
CLIP_BYTES = 16 * MB
# A recording that nothing has been added to for this long is not joined by the person's other client.
JOINABLE_SECONDS = 1800
# Reasons why a recording is limited. Each is about one app.
LIMITATIONS = 20

# Unless a team says otherwise. Screens explain a run's trouble, which is looked into within weeks or never.
SCREEN_DAYS = 30
# A century, which every calendar can count back.
RETENTION_DAYS = 36_500
# Of each kind, where a text is searched for. Erasing reaches them all.
FINDS_SHOWN = 20
# Long enough to notice that an upgrade went wrong. Nothing is erased from the copy, so it must not stay.
UPGRADE_COPY_DAYS = 7

# What long work aims to hold the database for at a time. Nobody notices a wait of a few of these.
TRANSACTION_SECONDS = 0.04
# For the process that parses one import or workbook. Python and the parsers take 100 MB of it.
PARSER_BYTES = 420 * MB
PARSER_SECONDS = 180
# Tags in one Word file, of which a parser takes up to 1.5 KB each. A manual of 300 pages has half as many.
WORD_TAGS = 200_000
# Lines, tags or Markdown's marks in one guide, which take twice as much.
GUIDE_TAGS = 100_000
# Tags inside each other. The reader recurses once for each, and Python allows 1,000 calls.
GUIDE_DEPTH = 800
# A cell has two. This is a batch of the most rows with 60 columns.
WORKBOOK_TAGS = 600_000
# Commas and brackets in a request's JSON, each of which may take 100 bytes. The largest screen has half as
# many.
JSON_VALUES = 1_500_000
# How long an editor waits for OCR to find a text in a guide's other pictures.
PREVIEW_OCR_SECONDS = 20
