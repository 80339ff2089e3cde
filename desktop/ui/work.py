"""The pages of a recording and of a run."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QPushButton, QWidget

from core.logic import LOGIC_KINDS
from core.messages import sentences
from core.protocol.run_view import RecordedPicture, RunView
from desktop.connection import Connection
from desktop.guiding import Guide
from desktop.language import gettext as _
from desktop.language import ngettext, pgettext, words
from desktop.ui.home import Attempt
from desktop.ui.parts import ACCENT, button, column, label, row, set_text

LIMITATIONS_SHOWN, PICTURE_WIDTH = 2, 288


class RecordingPage(QWidget):
    _connection: Connection

    def __init__(self, attempt: Attempt) -> None:
        super().__init__()
        self._heading, self._count, self._last = label(kind="heading"), label(kind="muted"), label()
        self._limited, self._browser = label(kind="warn"), label(kind="muted")
        self._pause = button(_("Pause"), lambda: attempt(self._toggle))
        buttons = row(self._pause, button(_("Finish"), lambda: self._connection.finish(), "primary"))
        self.setLayout(column(self._heading, buttons, self._count, self._last, self._limited, self._browser))

    def refresh(self, connection: Connection) -> None:
        if (recorder := connection.recorder) is None:
            return
        self._connection, unsent = connection, connection.outbox.unsent if connection.outage else 0
        set_text(self._heading, _("Paused") if connection.is_paused else pgettext("under way", "Recording"))
        self._pause.setText(_("Resume") if connection.is_paused else _("Pause"))
        set_text(self._count, _count_text(max(recorder.steps, unsent), unsent))
        set_text(self._last, connection.outbox.last_summary)
        shown = recorder.limitations[-LIMITATIONS_SHOWN:]
        reasons = [words(sentences(each.reason, each.remedy)) for each in shown]
        set_text(self._limited, "\n".join([_("This recording is limited."), *reasons]) if reasons else None)
        notice = _("In the browser, only the extension records.")
        set_text(self._browser, notice if recorder.has_used_browser else None)

    def _toggle(self) -> None:
        (self._connection.resume if self._connection.is_paused else self._connection.pause)()


class RunPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._title, self._progress = label(kind="heading"), label(kind="muted")
        self._instruction, self._example, self._hint = label(), label(kind="muted"), label(kind="warn")
        self._buttons, self._picture = QWidget(), label()
        self._shown_picture: object = None
        self._picture.setAccessibleName(_("The step as it was recorded"))
        labels = (self._title, self._progress, self._instruction, self._example, self._hint, self._picture)
        self._layout = column(*labels, self._buttons)
        self._button_state: object = None
        self.setLayout(self._layout)

    def refresh(self, connection: Connection) -> None:
        if (view := connection.guide.view) is None:
            return
        set_text(self._title, view.title)
        if step := view.step:
            progress = (
                _("Step {number} of {total} · paused") if view.paused else _("Step {number} of {total}")
            )
            set_text(self._progress, progress.format(number=step.number, total=view.total))
            set_text(self._instruction, step.instruction)
            example = step.example and _("For example: {example}").format(example=step.example)
            set_text(
                self._example, _("Enter: {value}").format(value=step.value[:200]) if step.value else example
            )
            is_in_a_page = step.kind == "action" and not step.app
            set_text(self._hint, _("Continue in the browser.") if is_in_a_page else step.hint)
        else:
            set_text(self._instruction, _ending_text(view))
            for each in (self._progress, self._example, self._hint):
                each.hide()
        recorded, content = connection.picture
        self._picture.setVisible(bool(step and content and recorded and step.recorded == recorded))
        if recorded and recorded != self._shown_picture:
            self._shown_picture = recorded
            self._picture.setPixmap(_draw_marker(recorded, content))
        step_state = step and (step.number, step.value, step.is_reviewed)
        button_state = (view.execution, view.paused, view.outputs, step_state)
        if button_state != self._button_state:
            self._button_state, old, self._buttons = button_state, self._buttons, QWidget()
            navigation = row(*_navigation_buttons(connection.guide, view))
            self._buttons.setLayout(column(*_step_buttons(connection.guide, view), navigation))
            self._layout.replaceWidget(old, self._buttons)
            old.hide()
            old.deleteLater()


def _count_text(steps: int, unsent: int) -> str:
    if unsent:
        text = ngettext(
            "{count} step, with {unsent} waiting on this computer",
            "{count} steps, with {unsent} waiting on this computer",
            steps,
        )
        return text.format(count=steps, unsent=unsent)
    if steps:
        return ngettext("{count} step", "{count} steps", steps).format(count=steps)
    return _("Do the task as you always do.")


def _ending_text(view: RunView) -> str:
    if view.status != "completed":
        return _("Stopped.")
    if count := view.skipped:
        return ngettext("Done, with {count} skipped.", "Done, with {count} skipped.", count).format(
            count=count
        )
    return _("Done.")


def _draw_marker(recorded: RecordedPicture, content: bytes) -> QPixmap:
    picture = QPixmap()
    if picture.loadFromData(content) and recorded.marker:
        with QPainter(picture) as painter:
            painter.setPen(QPen(QColor(ACCENT), 3 * recorded.view[2] / PICTURE_WIDTH))
            painter.drawRect(QRectF(*recorded.marker))
    shown = picture.copy(QRectF(*recorded.view).toRect())
    return shown.scaledToWidth(PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation)


def _step_buttons(guide: Guide, view: RunView) -> Iterator[QPushButton]:
    copy = QGuiApplication.clipboard().setText
    if not (step := view.step):
        yield from (
            button(_("Copy “{label}”").format(label=each.label), partial(copy, each.text))
            for each in view.outputs
        )
    elif view.paused:
        yield button(_("Resume"), partial(guide.press, "resume"), "primary")
    elif step.kind == "question" or step.kind in LOGIC_KINDS:
        yield from (button(each, partial(guide.press, "confirm", at)) for at, each in enumerate(step.options))
    elif step.kind != "action":
        yield button(pgettext("button", "Done"), partial(guide.press, "confirm"), "primary")
    elif step.value:
        yield button(_("Copy what to enter"), partial(copy, step.value))


def _navigation_buttons(guide: Guide, view: RunView) -> Iterator[QPushButton]:
    if step := view.step:
        if step.number > 1:
            yield button(_("Back"), partial(guide.press, "back"))
        if step.is_reviewed:
            yield button(_("Next"), partial(guide.press, "forward"))
        else:
            yield button(_("Skip"), partial(guide.press, "skip"))
    yield button(_("Stop") if step else _("Close"), partial(guide.press, "stop"))
