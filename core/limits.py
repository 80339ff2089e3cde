"""Every limit, with the reason for its number. docs/operating.md shows the same table."""

MB = 1024 * 1024

# A lossless screenshot of a busy 5K display is about 12 MB.
IMAGE_BYTES = 16 * MB
# An 8K display has 33 million pixels. Decoding takes four bytes for each.
IMAGE_PIXELS = 40_000_000
# The largest image, a third larger in base64, with room to spare so that the image's own limit speaks first.
BODY_BYTES = 32 * MB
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
# A month of one person's work.
IMPORT_EVENTS = 100_000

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
JOB_LEASE_SECONDS = 180
JOB_ATTEMPTS = 5
# A waiting job is announced again after this long, in case its message was lost.
JOB_REQUEUE_SECONDS = 30

# How long a step's checks may take to hold, or its control to appear, before that counts as trouble.
CHECK_SECONDS = 4.0
# Someone who has not used the highlighted control by then may be looking for it.
HESITATION_SECONDS = 6.0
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

# A receiver that needs longer should queue its work.
WEBHOOK_SECONDS = 10.0
# The waits between the tries of a webhook. Together they outlast a night's outage.
WEBHOOK_WAITS = (5, 60, 600, 3600, 4 * 3600, 12 * 3600)
# Enough to see a pattern in a receiver's failures.
DELIVERIES_KEPT = 100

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
