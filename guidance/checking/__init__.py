"""
Checks: published procedures are run in a headless browser, to learn of a break before a reader does.

examples     the inputs that a check uses
verdicts     what the end of a run says: broken, or only not to be checked
later_steps  the controls that belong on the screen where a check stops
trials       one procedure in a browser, and what that means for its health
rounds       a check from its beginning to its end, and who is told
reports      its results as text and as JUnit XML
schedules    what an owner sets, and when a check is due
launching    the job that has a scheduled check done, in a process of its own
"""
