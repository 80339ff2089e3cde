from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Django's command, which here also collects the templates of `core.messages`."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=say", "--keyword=say_count:1,2"]
    # A guessed translation would only have to be found and deleted.
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]
