"""The client's window and overlay, in Qt. Every text in them is plain, whoever wrote it."""

import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from desktop.client import Client
from desktop.ui.overlay import Overlay
from desktop.ui.window import MainWindow

TURN_MS = 33


def run(client: Client, usual_server: str) -> None:
    """Until the window is closed."""
    app = QApplication(["Stepmark", *(["-platform", "xcb"] if sys.platform == "linux" else [])])
    window, overlay, timer = MainWindow(client, usual_server), Overlay(client.platform), QTimer()
    client.covers = overlay.covers

    def turn() -> None:
        window.refresh()
        connection = client.connection
        is_guided = connection and not connection.recorder
        overlay.show(connection.guide.cue(client.lookout.windows) if connection and is_guided else None)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *ignored: app.exit())
    window.closed.connect(app.exit)
    timer.timeout.connect(turn)
    timer.start(TURN_MS)
    turn()
    window.show()
    app.exec()
