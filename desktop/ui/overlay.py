"""A ring around the control and a card beside it. Both are on top, and every click goes through them."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QMargins, QPoint, QRect, Qt
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QFrame, QWidget

from core.screen.geometry import Rect
from desktop.guiding import Cue
from desktop.platforms.interface import Display, Platform
from desktop.ui import parts

RING, GAP, CARD_WIDTH = 3, 10, 300
# A picture may be of the moment before the card moved.
LINGER_SECONDS = 0.5
GHOST = (
    Qt.WindowType.Tool
    | Qt.WindowType.FramelessWindowHint
    | Qt.WindowType.NoDropShadowWindowHint
    | Qt.WindowType.WindowStaysOnTopHint
    | Qt.WindowType.BypassWindowManagerHint
    | Qt.WindowType.WindowTransparentForInput
    | Qt.WindowType.WindowDoesNotAcceptFocus
)


class Overlay:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._rings: list[QWidget] = []
        self._card = QFrame()
        self._card.setObjectName("card")
        self._lines = parts.label(kind="muted"), parts.label(), parts.label(kind="warn")
        self._card.setLayout(parts.column(*self._lines, margin=12))
        _make_a_ghost(self._card, parts.style())
        self._cue: Cue | None = None
        self._covered: list[tuple[Rect, float]] = []

    def covers(self) -> list[Rect]:
        """Where the card is, or just was. It names the control, so OCR must not read it. For any thread."""
        return [rect for rect, until in self._covered if until > time.time()]

    def show(self, cue: Cue | None) -> None:
        if cue != self._cue:
            self._cue, displays = cue, self._platform.displays()
            boxes = [cue.box] if cue and cue.box else list(cue.candidates) if cue else []
            self._show_rings([parts.in_qt(each, displays) for each in boxes])
            self._show_card(cue, boxes, displays)
        # A menu that has opened since would be above them.
        for each in (*self._rings, self._card):
            if each.isVisible():
                each.raise_()

    def _show_rings(self, boxes: Sequence[QRect]) -> None:
        """A ring's window has a hole, so it needs no compositor."""
        while len(self._rings) < len(boxes):
            self._rings.append(_make_a_ghost(QWidget(), f"background: {parts.ACCENT}"))
        for ring, box in zip(self._rings, boxes, strict=False):
            ring.setGeometry(box + QMargins(RING, RING, RING, RING))
            ring.setMask(QRegion(ring.rect()) - QRegion(QRect(QPoint(RING, RING), box.size())))
        for at, ring in enumerate(self._rings):
            ring.setVisible(at < len(boxes))

    def _show_card(self, cue: Cue | None, boxes: Sequence[Rect], displays: Sequence[Display]) -> None:
        now = time.time()
        self._covered = [
            (rect, min(until, now + LINGER_SECONDS)) for rect, until in self._covered if until > now
        ]
        if cue:
            for line, text in zip(self._lines, (cue.progress, cue.instruction, cue.hint), strict=True):
                parts.say(line, text)
            display = parts.display_of(boxes[0], displays) if boxes else displays[0]
            card = QRect(0, 0, CARD_WIDTH, self._card.heightForWidth(CARD_WIDTH))
            target = parts.in_qt(boxes[0], displays) if len(boxes) == 1 else None
            card = _placed(card, target, parts.screen_of(display, displays).availableGeometry())
            self._covered = [*self._covered, (parts.in_pixels(card, display, displays), float("inf"))]
            self._card.setFixedSize(card.size())
            self._card.move(card.topLeft())
        self._card.setVisible(cue is not None)


def _make_a_ghost(widget: QWidget, style: str) -> QWidget:
    widget.setWindowFlags(GHOST)
    widget.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    widget.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
    widget.setStyleSheet(style)
    return widget


def _placed(card: QRect, target: QRect | None, room: QRect) -> QRect:
    """To the right of it, or below, or above. Its label is to its left as often as not."""
    corners = []
    if target:
        left = max(min(target.left(), room.right() - card.width()), room.left())
        corners = [
            QPoint(target.right() + GAP, target.top() - RING),
            QPoint(left, target.bottom() + GAP),
            QPoint(left, target.top() - GAP - card.height()),
        ]
    at_the_foot = QPoint(room.center().x() - card.width() // 2, room.bottom() - card.height() - 4 * GAP)
    return next(
        filter(room.contains, (card.translated(each) for each in corners)), card.translated(at_the_foot)
    )
