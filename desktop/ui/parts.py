"""Widgets, styles and coordinate conversions that the windows share."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QLayout, QPushButton, QVBoxLayout, QWidget

from core.screen.geometry import Rect, centre, gap
from desktop.platforms.interface import Display

ACCENT = "#5b4bdb"
LIGHT = {"page": "#ffffff", "text": "#1b1b22", "muted": "#5f5f6e", "edge": "#c9c9d3", "warn": "#8a4b00"}
DARK = {"page": "#1a1a1f", "text": "#ededf2", "muted": "#a3a3b2", "edge": "#474753", "warn": "#f3bd6b"}
STYLE = """
QWidget {{ background: {page}; color: {text}; font-size: 14px }}
QLabel#heading {{ font-size: 17px; font-weight: 600 }}
QLabel#muted {{ color: {muted}; font-size: 12px }}
QLabel#warn {{ color: {warn} }}
QFrame#card {{ border: 2px solid {accent} }}
QPushButton, QLineEdit, QListWidget {{ border: 1px solid {edge}; border-radius: 6px; padding: 6px 10px }}
QPushButton:focus, QLineEdit:focus, QListWidget:focus {{ border-color: {accent} }}
QPushButton#primary {{ background: {accent}; border-color: {accent}; color: white; font-weight: 600 }}
QPushButton#primary:focus {{ border-color: {text} }}
QPushButton:disabled {{ background: {page}; border-color: {edge}; color: {muted} }}
QListWidget {{ padding: 2px }}
QListWidget::item {{ padding: 4px }}
QListWidget::item:selected {{ background: {accent}; color: white }}
"""


def style() -> str:
    is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return STYLE.format(accent=ACCENT, **(DARK if is_dark else LIGHT))


def label(text: str = "", kind: str = "") -> QLabel:
    widget = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    widget.setObjectName(kind)
    return widget


def set_text(place: QLabel, text: str | None) -> None:
    """Set a label's text, and hide the label while it is empty."""
    place.setText(text or "")
    place.setVisible(bool(text))


def button(text: str, on_press: Callable[[], object], kind: str = "") -> QPushButton:
    widget = QPushButton(text.replace("&", "&&"), autoDefault=True)
    widget.setObjectName(kind)
    widget.clicked.connect(lambda: on_press())
    return widget


def column(*parts: QWidget | QLayout | None, margin: int = 0) -> QBoxLayout:
    """Stack the parts vertically. None stands for stretchable space."""
    return _fill_layout(QVBoxLayout(), parts, margin)


def row(*parts: QWidget) -> QBoxLayout:
    return _fill_layout(QHBoxLayout(), parts, 0)


def screen_of(display: Display, displays: Sequence[Display]) -> QScreen:
    """Return Qt's screen for a display, matched by left-to-right order, since Qt has its own units."""
    screens = sorted(QGuiApplication.screens(), key=lambda each: (each.geometry().x(), each.geometry().y()))
    return screens[min(sorted(displays, key=lambda each: each.rect_px).index(display), len(screens) - 1)]


def display_of(rect: Rect, displays: Sequence[Display]) -> Display:
    return min(displays, key=lambda each: gap(each.rect_px, (*centre(rect), 0, 0)))


def to_qt(rect: Rect, displays: Sequence[Display]) -> QRect:
    display = display_of(rect, displays)
    area, (left, top, width, _) = screen_of(display, displays).geometry(), display.rect_px
    relative = (rect[0] - left, rect[1] - top, *rect[2:])
    x, y, across, down = (round(each * area.width() / width) for each in relative)
    return QRect(area.x() + x, area.y() + y, across, down)


def to_pixels(rect: QRect, display: Display, displays: Sequence[Display]) -> Rect:
    area, (left, top, width, _) = screen_of(display, displays).geometry(), display.rect_px
    own = rect.translated(-area.topLeft())
    relative = (own.x(), own.y(), own.width(), own.height())
    x, y, across, down = (round(each * width / area.width()) for each in relative)
    return left + x, top + y, across, down


def _fill_layout(layout: QBoxLayout, parts: Sequence[QWidget | QLayout | None], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(8)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
