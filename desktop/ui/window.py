"""The main window, which shows the page for what the client is doing."""

from collections.abc import Callable

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication
from PySide6.QtWidgets import QWidget

from core.errors import Refusal
from desktop.client import Client
from desktop.language import current_language, words
from desktop.ui import parts
from desktop.ui.home import ConnectPage, HomePage
from desktop.ui.work import RecordingPage, RunPage

WIDTH, MAX_WIDTH, MARGIN = 320, 480, 24


class MainWindow(QWidget):
    closed = Signal()

    def __init__(self, client: Client, usual_server: str) -> None:
        super().__init__(None, Qt.WindowType.WindowStaysOnTopHint)
        self._client, self._refusal, self._problem = client, "", parts.label(kind="warn")
        self._usual_server, self._language = usual_server, ""
        self._pages: tuple[QWidget, ...] = ()
        self._layout = parts.column(self._problem, None, margin=16)
        self.setWindowTitle("Stepmark")
        self.setStyleSheet(parts.style())
        self.setLayout(self._layout)
        self.setFixedWidth(WIDTH)
        self._create_pages()
        room = self.screen().availableGeometry()
        self.move(room.right() - WIDTH - MARGIN, room.top() + MARGIN)

    def refresh(self) -> None:
        try:
            self._client.tick()
        except Refusal as refusal:
            self._refusal = refusal.message
        if self._language != current_language():
            self._create_pages()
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
        parts.set_text(self._problem, words(next(filter(None, [self._refusal, *problems]), "")))
        # Buttons cannot wrap, so the window grows for long ones, away from the screen's edge.
        width = min(max(WIDTH, self._layout.minimumSize().width()), MAX_WIDTH)
        if width != self.width():
            self.move(self.x() + self.width() - width, self.y())
        self.setFixedSize(width, self.heightForWidth(width))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _create_pages(self) -> None:
        """Create the pages in the current language, in place of any earlier ones."""
        self._language = current_language()
        QGuiApplication.setLayoutDirection(QLocale(self._language).textDirection())
        for old in self._pages:
            old.hide()
            old.deleteLater()
        self._connect = ConnectPage(self._client, self._usual_server, self._attempt)
        self._home = HomePage(self._client, self._attempt)
        self._recording, self._run = RecordingPage(self._attempt), RunPage()
        self._pages = (self._connect, self._home, self._recording, self._run)
        for at, page in enumerate(self._pages):
            self._layout.insertWidget(at, page)

    def _attempt(self, work: Callable[[], object]) -> None:
        self._refusal = ""
        try:
            work()
        except Refusal as refusal:
            self._refusal = refusal.message
