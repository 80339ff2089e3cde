"""The main window, which shows the page for what the client is doing."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from core.errors import Refusal
from desktop.client import Client
from desktop.ui import parts
from desktop.ui.home import ConnectPage, HomePage
from desktop.ui.work import RecordingPage, RunPage

WIDTH, MARGIN = 320, 24


class MainWindow(QWidget):
    closed = Signal()

    def __init__(self, client: Client, usual_server: str) -> None:
        super().__init__(None, Qt.WindowType.WindowStaysOnTopHint)
        self._client, self._refusal, self._problem = client, "", parts.label(kind="warn")
        self._connect = ConnectPage(client, usual_server, self._attempt)
        self._home = HomePage(client, self._attempt)
        self._recording, self._run = RecordingPage(self._attempt), RunPage()
        self._pages = (self._connect, self._home, self._recording, self._run)
        self.setWindowTitle("Stepmark")
        self.setStyleSheet(parts.style())
        self.setLayout(parts.column(*self._pages, self._problem, None, margin=16))
        room = self.screen().availableGeometry()
        self.move(room.right() - WIDTH - MARGIN, room.top() + MARGIN)

    def refresh(self) -> None:
        try:
            self._client.tick()
        except Refusal as refusal:
            self._refusal = refusal.message
        connection, problems = self._client.connection, [self._client.problem]
        page: ConnectPage | HomePage | RecordingPage | RunPage = self._connect
        if connection:
            page = self._run if connection.guide.view else self._home
            page = self._recording if connection.recorder else page
            is_cut_off = connection.guide.socket.is_down and connection.server.unreachable().message
            problems = [connection.outage, is_cut_off or "", connection.problem]
            page.refresh(connection)
        for each in self._pages:
            each.setVisible(each is page)
        parts.set_text(self._problem, next(filter(None, [self._refusal, *problems]), None))
        self.setFixedSize(WIDTH, self.heightForWidth(WIDTH))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _attempt(self, work: Callable[[], object]) -> None:
        self._refusal = ""
        try:
            work()
        except Refusal as refusal:
            self._refusal = refusal.message
