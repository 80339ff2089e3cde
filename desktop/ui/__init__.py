"""The client's window and overlay, in Qt. All text is shown as plain text, never as markup."""

import os
import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from desktop.client import Client
from desktop.ui.overlay import Overlay
from desktop.ui.window import MainWindow

TICK_MS = 33


def create_application() -> QApplication:
    # On macOS, raising the overlay would otherwise activate Stepmark, and take the focus from the app.
    os.environ["QT_MAC_SET_RAISE_PROCESS"] = "0"
    return QApplication(["Stepmark", *(["-platform", "xcb"] if sys.platform == "linux" else [])])


def run(client: Client, usual_server: str) -> None:
    """Show the window, and return when it is closed."""
    app = create_application()
    window, overlay, timer = MainWindow(client, usual_server), Overlay(client.platform), QTimer()
    client.own_boxes = overlay.own_boxes

    def tick() -> None:
        window.refresh()
        connection = client.connection
        guide = connection.guide if connection and not connection.recorder else None
        overlay.show(guide.content(client.poller.windows) if guide else None)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *ignored: app.exit())
    window.closed.connect(app.exit)
    timer.timeout.connect(tick)
    timer.start(TICK_MS)
    tick()
    window.show()
    app.exec()
