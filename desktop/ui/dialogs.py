from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QWidget

from core.screen.geometry import Region
from desktop.language import gettext as _
from desktop.platforms.interface import Display, Platform
from desktop.ui import parts

# A smaller drag is taken as an accident.
MIN_SIDE = 32


class RegionPicker(QDialog):
    """A full-screen picture of a display, on which the person drags a box."""

    def __init__(self, platform: Platform, display: Display) -> None:
        super().__init__(None, Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint)
        self._display, self._displays = display, platform.displays()
        still = platform.grab(display.rect_px)
        pixels = still.tobytes()
        self._still = QImage(pixels, *still.size, 3 * still.width, QImage.Format.Format_RGB888).copy()
        self._start, self._box = QPoint(), QRect()
        self.setWindowTitle(_("Choose a region"))
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setGeometry(parts.screen_of(display, self._displays).geometry())
        self.setWindowState(Qt.WindowState.WindowFullScreen)

    def region(self) -> Region | None:
        if not self.exec():
            return None
        return parts.to_pixels(self._box.translated(self.geometry().topLeft()), self._display, self._displays)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._start = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._box = QRect.span(self._start, event.position().toPoint()) & self.rect()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if min(self._box.width(), self._box.height()) >= MIN_SIDE:
            self.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(self.rect(), self._still)
            painter.fillRect(self.rect(), QColor(0, 0, 0, 140))
            painter.setPen(QColor("white"))
            hint = _("Drag over the area to record. Escape cancels.")
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, hint)
            painter.setClipRect(self._box)
            painter.drawImage(self.rect(), self._still)


def choose_apps(parent: QWidget, excluded: Sequence[str], open_apps: Sequence[str]) -> list[str] | None:
    """Ask which apps to exclude. Return None if the dialog is cancelled."""
    dialog, apps, other = QDialog(parent), QListWidget(), QLineEdit(placeholderText=_("Another app’s name"))
    dialog.setWindowTitle(_("Excluded apps"))
    apps.setAccessibleName(_("Apps"))
    other.setAccessibleName(_("Another app"))
    items = [QListWidgetItem(name, apps) for name in sorted({*excluded, *open_apps}, key=str.casefold)]
    for item in items:
        item.setCheckState(Qt.CheckState.Checked if item.text() in excluded else Qt.CheckState.Unchecked)
    words = parts.label(_("Stepmark does not record an app that you tick, and paints over it in a video."))
    buttons = parts.row(
        parts.button(_("Save"), dialog.accept, "primary"), parts.button(_("Cancel"), dialog.reject)
    )
    dialog.setLayout(parts.column(words, apps, other, buttons, margin=16))
    if not dialog.exec():
        return None
    return [*(each.text() for each in items if each.checkState() == Qt.CheckState.Checked), other.text()]
