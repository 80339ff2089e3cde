"""The pages for connecting, and for beginning a recording or a run."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QWidget

from core.screen.geometry import Region
from desktop.capture.poller import is_ours
from desktop.client import Client
from desktop.connection import Connection, Procedure
from desktop.language import gettext as _
from desktop.sign_in import open_in_browser
from desktop.ui import dialogs
from desktop.ui.parts import button, column, label, row, set_text

Attempt = Callable[[Callable[[], object]], None]
"""Runs a function, and shows the reason if it raises a Refusal."""
LIST_HEIGHT = 130


class ConnectPage(QWidget):
    def __init__(self, client: Client, usual_server: str, attempt: Attempt) -> None:
        super().__init__()
        address, link = QLineEdit(client.settings.server or usual_server), QLineEdit(readOnly=True)
        address.setAccessibleName(_("Server"))
        link.setAccessibleName(_("The portal’s page"))
        waiting = label(
            _("Continue in your browser. If it did not open, copy this address into it."), "muted"
        )

        def connect() -> None:
            link.setText(client.connect(address.text()))
            waiting.show()
            link.show()

        start = button(_("Connect"), lambda: attempt(connect), "primary")
        address.returnPressed.connect(start.click)
        heading = label(_("Connect to your team’s server"), "heading")
        self.setLayout(column(heading, address, start, waiting, link))
        waiting.hide()
        link.hide()


class HomePage(QWidget):
    _connection: Connection

    def __init__(self, client: Client, attempt: Attempt) -> None:
        super().__init__()
        self._client = client
        self._all: Sequence[Procedure] = ()
        self._listed: Sequence[Procedure] = ()
        self._account, self._sent, self._advice = label(kind="muted"), label(), label(kind="muted")
        self._video, self._source = QCheckBox(_("Record video too")), QComboBox()
        warning = _("Video is masked like pictures. Browsers and excluded apps are painted over.")
        self._warning = label(warning, "warn")
        self._source.setAccessibleName(_("Video source"))
        self._video.toggled.connect(self._list_sources)
        self._search, self._procedures = QLineEdit(placeholderText=_("Search")), QListWidget()
        self._search.setAccessibleName(_("Search"))
        self._search.textChanged.connect(self._list_procedures)
        self._procedures.setAccessibleName(_("Procedures"))
        self._procedures.setFixedHeight(LIST_HEIGHT)
        self._procedures.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._guide = button(
            _("Guide me"), lambda: self._connection.start(self._listed[self._procedures.currentRow()])
        )
        self._procedures.itemActivated.connect(self._guide.click)
        self._last = button(_("Open the recording"), self._open_last)
        self.setLayout(
            column(
                button(_("Start recording"), lambda: attempt(self._record), "primary"),
                self._video,
                self._source,
                self._warning,
                self._sent,
                self._last,
                label(_("Procedures"), "heading"),
                row(self._search, button(_("Refresh"), self._fetch)),
                self._procedures,
                self._advice,
                row(self._guide, button(_("Exclude apps…"), self._exclude)),
                self._account,
            )
        )
        self._list_sources(False)

    def refresh(self, connection: Connection) -> None:
        self._connection, account, finished = connection, connection.account, connection.outbox.finished
        set_text(self._account, f"{account.email} · {account.team}")
        is_open = finished and finished["status"] == "recording"
        status = _("Stop the recording in the extension too.") if is_open else None
        if connection.outbox.unsent:
            status = _("Sending your recording. It is safe on this computer until then.")
        set_text(self._sent, status)
        self._last.setVisible(bool(finished))
        if connection.procedures is not None and connection.procedures is not self._all:
            self._all = connection.procedures
            self._list_procedures()
        chosen = self._listed[at] if (at := self._procedures.currentRow()) >= 0 else None
        self._guide.setEnabled(chosen is not None)
        advice = None if self._all else _("Procedures are listed here once they are published.")
        if chosen and chosen.has_pages:
            advice = _("It has steps in the browser, so its page opens. Press “Guide me” there too.")
        set_text(self._advice, advice)

    def _fetch(self) -> None:
        self._connection.procedures = None

    def _list_procedures(self) -> None:
        words = self._search.text().casefold().split()
        self._listed = [each for each in self._all if all(word in each.title.casefold() for word in words)]
        self._procedures.clear()
        self._procedures.addItems([each.title for each in self._listed])
        self._procedures.setCurrentRow(0)

    def _list_sources(self, is_wanted: bool) -> None:
        self._source.clear()
        for at in range(len(self._client.platform.displays())):
            sources = _("Display {number}"), _("A region of display {number}")
            self._source.addItems([each.format(number=at + 1) for each in sources])
        self._source.setVisible(is_wanted)
        self._warning.setVisible(is_wanted)

    def _record(self) -> None:
        video: Region | None = None
        if self._video.isChecked():
            at, is_a_region = divmod(self._source.currentIndex(), 2)
            platform = self._client.platform
            displays = platform.displays()
            display = displays[min(at, len(displays) - 1)]
            video = dialogs.RegionPicker(platform, display).region() if is_a_region else display.rect_px
            if video is None:
                return
        self._connection.record(video)
        self._video.setChecked(False)

    def _open_last(self) -> None:
        recording = self._connection.outbox.finished["id"]
        open_in_browser(f"{self._connection.server.origin}/recordings/{recording}/")

    def _exclude(self) -> None:
        open_apps = [each.app for each in self._client.platform.windows() if not is_ours(each)]
        if (apps := dialogs.choose_apps(self, self._client.settings.excluded, open_apps)) is not None:
            self._client.exclude(apps)
