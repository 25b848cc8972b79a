"""Reading sentence pairs from a TSV or CSV file, as spreadsheets and editors save them."""

import csv
import io
import re
from itertools import pairwise
from pathlib import Path
from statistics import mode
from typing import Literal

from transformer_lib.text.cleaning import normalize

Pair = tuple[str, str]  # a sentence and its translation
Row = tuple[int, list[str]]  # the line on which it starts, and its cells

_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
_SOURCE_HEADINGS = {"source", "src", "input", "original", "sentence", "text"}
_TARGET_HEADINGS = {"target", "tgt", "trg", "output", "translation", "reference"}
_LANGUAGES = set(
    "english en eng anglais englisch 英文 英语 french fr fra français francais 法语 german de deu "
    "deutsch chinese mandarin zh cmn 中文 汉语 spanish es español italian it italiano portuguese "
    "pt português dutch nl russian ru japanese ja 日本語 korean ko arabic ar hindi hi polish pl "
    "turkish tr swedish sv greek latin vietnamese".split()
)


def read_pairs(path: Path) -> list[Pair]:
    """The source and target of each row: the first two columns, or the two that a header names."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise UnicodeError
    except UnicodeError:
        raise ValueError(
            f"{path} is not text in the UTF-8 encoding. Save it as UTF-8 "
            "(in Excel: Save As, CSV UTF-8)."
        ) from None
    separator = _separator(path, text)
    rows = _rows(path, text, separator)
    (source, target), width, rows = _columns(rows)
    pairs = []
    for line, cells in rows:
        cells += [""] * (max(source, target) + 1 - len(cells))
        if not (cells[source] and cells[target]):
            raise ValueError(
                f"{path}, line {line}: expected a sentence and its translation with a "
                f"{_SEPARATORS[separator]} between them, but one is missing."
            )
        if separator != "\t" and any(cells[width:]):
            raise ValueError(
                f"{path}, line {line}: more columns than the other rows. Put quotes around a "
                f"sentence that holds a {_SEPARATORS[separator]}."
            )
        pairs.append((cells[source], cells[target]))
    if not pairs:
        raise ValueError(f"{path} holds no sentence pairs.")
    return pairs


def _separator(path: Path, text: str) -> str:
    """The first separator that splits most rows. Prose is full of commas, so they come late."""
    sample = [line for line in text.split("\n", 500)[:500] if line.strip()]
    share = {}
    for separator in _SEPARATORS:
        quoting: Literal[0, 3] = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
        rows = list(csv.reader((x[:10_000] for x in sample), delimiter=separator, quoting=quoting))
        share[separator] = sum(len(row) > 1 for row in rows) / max(len(rows), 1)
    best = max(share.values())
    if best == 0:
        raise ValueError(
            f"{path} holds no sentence pairs: each line needs a sentence and its translation, "
            "with a tab, comma or semicolon between them."
        )
    return next(separator for separator in _SEPARATORS if share[separator] >= 0.6 * best)


def _rows(path: Path, text: str, separator: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if separator == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error("a quote runs into the next row")
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if separator != "\t":
            raise ValueError(f"{path}, line {line}: unbalanced quotes ({error}).") from None
        # Plain TSV, unlike a spreadsheet's, has no quoting: its quotes belong to the sentences.
        rows = [(n, row.split("\t")) for n, row in enumerate(text.split("\n"), start=1)]
    cleaned = [(line, [normalize(cell) for cell in cells]) for line, cells in rows]
    return [(line, cells) for line, cells in cleaned if any(cells)]


def _columns(rows: list[Row]) -> tuple[tuple[int, int], int, list[Row]]:
    """The two columns to read, the table's width, and the rows below any title and header."""
    known = _SOURCE_HEADINGS | _TARGET_HEADINGS | _LANGUAGES
    for index, (_, cells) in enumerate(rows[:10]):
        words = [set(re.findall(r"[^\s_():]+", cell.lower())) for cell in cells]
        named = [column for column, heading in enumerate(words) if heading and heading <= known]
        if len(named) >= 2:
            target = next((i for i in named if words[i] & _TARGET_HEADINGS), named[1])
            source = next(i for i in named if i != target)
            return (source, target), len(cells), rows[index + 1 :]
    rows = _below_title(rows)
    width = max(2, mode(len(cells) for _, cells in rows) if rows else 0)
    textual = {i for _, cells in rows[1:] for i, x in enumerate(cells) if x and not x.isdigit()}
    source, target = sorted(textual)[:2] if len(textual) > 1 else (0, 1)  # not row numbers
    return (source, target), width, rows


def _below_title(rows: list[Row]) -> list[Row]:
    """Drop Excel's "sep=" line, and opening rows of one cell that a blank line sets apart."""
    for index, ((line, cells), (next_line, _)) in enumerate(pairwise(rows[:10]), start=1):
        if sum(map(bool, cells)) > 1:
            break
        if next_line > line + 1 or cells[0].startswith("sep="):
            return rows[index:]
    return rows
