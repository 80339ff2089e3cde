"""Catalogs for one test. Use a language that Stepmark does not ship, so that nothing has cached its texts."""

import subprocess

HEADER = r"Content-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=2; plural=n != 1;\n"


def add_catalog(settings, folder, code, entries):
    """An entry with plural forms has pairs for its key and its value."""
    lines = []
    for english, own in ({"": HEADER} | entries).items():
        if isinstance(english, str):
            lines += [f'msgid "{english}"', f'msgstr "{own}"']
        else:
            lines += [f'msgid "{english[0]}"', f'msgid_plural "{english[1]}"']
            lines += [f'msgstr[{at}] "{each}"' for at, each in enumerate(own)]
    (place := folder / code / "LC_MESSAGES").mkdir(parents=True)
    subprocess.run(["msgfmt", "-o", place / "django.mo", "-"], input="\n".join(lines).encode(), check=True)
    settings.LOCALE_PATHS = [folder, *settings.LOCALE_PATHS]
    settings.LANGUAGES = [*settings.LANGUAGES, (code, code)]
