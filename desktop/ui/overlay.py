"""The highlight ring and the card. Both stay on top and let every click through."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QMargins, QPoint, QRect, Qt
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QFrame, QWidget

from core.screen.geometry import Rect
from desktop.guiding import OverlayContent
from desktop.platforms.interface import OVERLAY_TITLE, Display, Platform
from desktop.ui import parts

RING, GAP, CARD_WIDTH = 3, 10, 300
# The card's old position stays masked this long, since a frame may be from before it moved.
LINGER_SECONDS = 0.5
CLICK_THROUGH = (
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
        _make_click_through(self._card, parts.style())
        self._content: OverlayContent | None = None
        self._covered: list[tuple[Rect, float]] = []

    def own_boxes(self) -> list[Rect]:
        """Return where the card is or just was, so that OCR does not read it as the control. Thread-safe."""
        return [rect for rect, until in self._covered if until > time.time()]

    def show(self, content: OverlayContent | None) -> None:
        if content != self._content:
            self._content, displays = content, self._platform.displays()
            boxes = [content.box] if content and content.box else list(content.candidates) if content else []
            self._show_rings([parts.to_qt(each, displays) for each in boxes])
            self._show_card(content, boxes, displays)
        # Raise them each time, since a newly opened menu would cover them.
        for each in (*self._rings, self._card):
            if each.isVisible():
                each.raise_()

    def _show_rings(self, boxes: Sequence[QRect]) -> None:
        # Each ring is a window with a hole in it, which needs no compositor.
        while len(self._rings) < len(boxes):
            self._rings.append(_make_click_through(QWidget(), f"background: {parts.ACCENT}"))
        for ring, box in zip(self._rings, boxes, strict=False):
            ring.setGeometry(box + QMargins(RING, RING, RING, RING))
            ring.setMask(QRegion(ring.rect()) - QRegion(QRect(QPoint(RING, RING), box.size())))
        for at, ring in enumerate(self._rings):
            ring.setVisible(at < len(boxes))

    def _show_card(
        self, content: OverlayContent | None, boxes: Sequence[Rect], displays: Sequence[Display]
    ) -> None:
        now = time.time()
        linger = now + LINGER_SECONDS
        self._covered = [(rect, min(until, linger)) for rect, until in self._covered if until > now]
        if content:
            texts = content.progress, content.instruction, content.hint
            for line, text in zip(self._lines, texts, strict=True):
                parts.set_text(line, text)
            display = parts.display_of(boxes[0], displays) if boxes else displays[0]
            card = QRect(0, 0, CARD_WIDTH, self._card.heightForWidth(CARD_WIDTH))
            target = parts.to_qt(boxes[0], displays) if len(boxes) == 1 else None
            card = _place_card(card, target, parts.screen_of(display, displays).availableGeometry())
            self._covered = [*self._covered, (parts.to_pixels(card, display, displays), float("inf"))]
            self._card.setFixedSize(card.size())
            self._card.move(card.topLeft())
        self._card.setVisible(content is not None)


def _make_click_through(widget: QWidget, style: str) -> QWidget:
    widget.setWindowFlags(CLICK_THROUGH)
    widget.setWindowTitle(OVERLAY_TITLE)
    widget.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    widget.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
    widget.setStyleSheet(style)
    return widget


def _place_card(card: QRect, target: QRect | None, room: QRect) -> QRect:
    """Place the card right of, below or above the target. Never left, where its label often is."""
    corners = []
    if target:
        left = max(min(target.left(), room.right() - card.width()), room.left())
        corners = [
            QPoint(target.right() + GAP, target.top() - RING),
            QPoint(left, target.bottom() + GAP),
            QPoint(left, target.top() - GAP - card.height()),
        ]
    bottom = QPoint(room.center().x() - card.width() // 2, room.bottom() - card.height() - 4 * GAP)
    return next(filter(room.contains, (card.translated(each) for each in corners)), card.translated(bottom))
