"""
Runs a procedure with nobody there: a headless Chromium has the real extension, and a program is its person.

browser    starts that Chromium
logins     reads the saved login that it starts with
driver     attends one run in it; no Django
checker    does so for a check, and notes how the app answers
restraint  keeps the pages of a check from writing
headless   puts a browser together with a run of the database's
"""
