"""Files for batches."""

import base64
import io

from openpyxl import Workbook


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def workbook(rows):
    """A cell is a value, or a value with its format: a code, or the number of a built-in one."""
    book = Workbook()
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells, 1):
            value, *code = cell if isinstance(cell, tuple) else [cell]
            made = book.active.cell(row, column, value)
            made.number_format = code[0] if code and isinstance(code[0], str) else made.number_format
            if code and isinstance(code[0], int):
                made._style.numFmtId = code[0]
    return saved(book)


def upload(procedure, content, name="rows.csv"):
    """The body that makes a batch."""
    content = content.encode() if isinstance(content, str) else content
    return {"procedure": str(procedure), "name": name, "content": base64.b64encode(content).decode()}
