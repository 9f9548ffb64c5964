"""Gives each cell of a table the labels of its row and its column."""

import re
from itertools import pairwise

from sourcebook.evidence.matching.numerals import YEAR
from sourcebook.evidence.matching.passages import CellLabels, Passage
from sourcebook.records.spelling.amounts import BOUND_WORDS
from sourcebook.records.units.names import CURRENCY_SIGN

_MOST_HEADER_ROWS = 4
_MOST_ROW_LABELS = 6
_MOST_KEYS = 4
_LONGEST_LABEL = 160
_LONGEST_HEADING = 110
_INDENTS = re.compile(r"(?:[·•–-]\s)+(?=\D)|(?:· )+")
_BOUND = re.compile(
    rf"(?:(?i:(?:just |well )?(?:{'|'.join(map(re.escape, BOUND_WORDS))}|between))\s?"
    rf"|(?:[~∼≈≤≥]|[<>]=?)\s?){{1,3}}(?:(?:{CURRENCY_SIGN}|[A-Z]{{3}})\s?)?"
)
_NUMBER = re.compile(r"[0-9.,]+")
_SIZE = re.compile(r"\S+[BM]")
_WORD = re.compile(r"\w")
_RANK = re.compile(r"#|no\.?|rank|pos(?:ition|\.)?", re.I)
_YES = re.compile(r"yes|true|[✓✔✅☑]\ufe0f?|:\w*check_mark:", re.I)
_NO = re.compile(r"no|false|[✗✘❌✕×]|:x:", re.I)


def is_data(cell: Passage) -> bool:
    """Whether a cell starts with a figure, as `~5 W` does and `Top-1` and `3D stacking` do not."""
    if not cell.figures or (first := cell.figures[0]).is_word:
        return False
    is_glued = not first.units and cell.text[first.end : first.end + 1].isalpha()
    has_words_before = any(map(str.isalpha, cell.text[: first.start])) and not first.units
    return not (is_glued or has_words_before or first.start > 4)


def _is_value(cell: Passage) -> bool:
    """Whether it is data, or a bound or an estimate such as `at least 5` or `approx. $5`."""
    if is_data(cell):
        return True
    if not cell.figures or (first := cell.figures[0]).is_word:
        return False
    before, after = cell.text[: first.start], cell.text[first.end : first.end + 1]
    is_name = before in ("Max ", "Min ") or after.isalpha()  # `Max 1550`, `under 3D`.
    return bool(_BOUND.fullmatch(before)) and (bool(first.units) or not is_name)


def count_header_rows(rows: list[list[Passage]], marked: int) -> int:
    """`marked` rows stand above the table's rule. More headers may stand below it."""
    count = marked
    for row in rows[marked:_MOST_HEADER_ROWS]:
        is_below = count and row and (not row[0].text or row[0].text == _at(rows[0], 0))
        # Where headings are likely, a bound is one: `Under 18`.
        is_figure = is_data if is_below or (not count and len(row) > 2) else _is_value
        data = [cell for cell in row[1:] if is_figure(cell) and not YEAR.fullmatch(cell.text)]
        # A first row may hold numbers and still be headings, such as model numbers.
        has_units = any(figure.units for cell in data for figure in cell.figures)
        is_first = not count and len(row) > 2 and (not has_units or 3 * len(data) < len(row) - 1)
        follows_title = count == 1 and not marked and _group_title(rows[0], _texts(rows[0]))
        if not is_first and (data or not (is_below or follows_title or not count)):
            break
        count += 1
    return count if count < len(rows) else 0


def label_cells(rows: list[list[Passage]], header_rows: int) -> None:
    header = rows[:header_rows]
    columns = _column_labels([*map(_filled, header[:-1]), *map(_texts, header[-1:])])
    # A box of facts has no header, but a group in it may have its own.
    is_box = all(labels == columns[0] or not labels for labels in columns.values())
    inner: list[list[str]] | None = None  # The header rows since the last group title.
    group: tuple[str, ...] = ()
    parents: list[str] = []
    has_parts, was_parent = False, ""  # Of the row above.
    above: list[str] = []
    keys = _count_keys(rows[header_rows:])
    key_columns = _key_columns(rows[header_rows:])
    for number, row in enumerate(rows):
        printed = _texts(row)
        texts = printed.copy()
        values = [(is_data if at in key_columns else _is_value)(x) for at, x in enumerate(row)]
        in_header = number < header_rows
        title = "" if in_header else _group_title(row, texts)
        if title:
            group, above, inner = (title,), [], []
            columns = {} if is_box else columns
        elif is_box and inner is not None and len(set(texts)) > 2 and _has_no_values(row):
            columns, above = _column_labels(inner := [*inner, texts]), []
        elif not in_header and _is_new_header(row, columns):
            columns, above = _column_labels([texts]), []
        else:
            inner = None
        # A first cell that is left empty continues the one above.
        for column, text in enumerate(above):
            if column >= len(texts) or texts[column]:
                break
            texts[column] = text
        above = [] if in_header or title else _leading_labels(values, texts)
        depth = _depth(row)
        # In a box of facts, `GDP | 2018 estimate` describes the rows that are indented under it.
        is_title = len(row) == 2 and not any(figure.units for figure in row[1].figures)
        parents[depth:] = [" ".join(printed[: 1 + is_title])]
        # A row with parts of its own ends the group above it, if that is indented too.
        group = () if not depth and group and group[0] == was_parent and has_parts else group
        has_parts, was_parent = bool(depth), parents[0]
        groups = tuple(dict.fromkeys((*group, *parents[:-1])))
        labels: tuple[str, ...] = ()
        for column, cell in enumerate(row):
            # A long list is often folded: `State | Rate | State | Rate`.
            if not column or (columns.get(0) and columns.get(column) == columns[0]):
                start, labels = column, _row_labels(values, texts, columns, column, keys)
            own = tuple(one for one in labels if one != texts[column]) if column > start else ()
            named = () if in_header else columns.get(column, ())
            cell.cell = CellLabels(number, column, own, named, groups)


def _count_keys(rows: list[list[Passage]]) -> int:
    """It takes a second column, such as a voltage, to tell rows apart that start alike."""
    firsts = [row[0].text for row in rows if len(row) > 2 and row[0].text]
    return 2 if 4 * sum(one == other for one, other in pairwise(firsts)) > len(firsts) else 1


def _key_columns(rows: list[list[Passage]]) -> set[int]:
    """Those that tell rows of one group apart. There a bound is a label: `Men | Under 18 | 34`."""
    found: set[int] = set()
    starts: set[tuple[str, ...]] = set()
    above: list[str] = []
    for row in rows:
        texts = [cell.text for cell in row]
        if len(set(filter(None, texts))) < 2:
            starts.clear()
            continue
        blanks = next(at for at, text in enumerate(texts) if text)
        above = texts = [*above[:blanks], *texts[min(blanks, len(above)) :]]
        for column in range(1, min(len(row) - 1, _MOST_KEYS)):
            if (start := tuple(texts[:column])) in starts:
                found.add(column)
            starts.add(start)
    return found


def _has_no_values(row: list[Passage]) -> bool:
    """Beside an empty corner, a bound is a heading."""
    return not any(map(_is_value if row[0].text else is_data, row))


def _depth(row: list[Passage]) -> int:
    indent = _INDENTS.match(_at(row, 0))
    return len(indent[0].split()) if indent else 0


def _at(row: list[Passage], column: int) -> str:
    return row[column].text if column < len(row) else ""


def _texts(row: list[Passage]) -> list[str]:
    texts = (cell.text[:_LONGEST_LABEL].replace("\n", " ") for cell in row)
    return [text[indent.end() :] if (indent := _INDENTS.match(text)) else text for text in texts]


def _filled(row: list[Passage]) -> list[str]:
    """In an upper header, Markdown has no way to span columns but to leave cells empty."""
    texts = _texts(row)
    if len(set(filter(None, texts))) == len(list(filter(None, texts))):
        for column in range(2, len(texts)):
            texts[column] = texts[column] or texts[column - 1]
    return texts


def _column_labels(header: list[list[str]]) -> dict[int, tuple[str, ...]]:
    # A PDF's caption may have been read as the heading of one column.
    header = [["" if len(one) > _LONGEST_HEADING else one for one in row] for row in header]
    width = max(map(len, header), default=0)
    return {
        at: tuple(dict.fromkeys(row[at] for row in header if at < len(row) and row[at]))
        for at in range(width)
    }


def _group_title(row: list[Passage], texts: list[str]) -> str:
    titles = set(filter(None, texts))
    return titles.pop() if len(titles) == 1 and row[0].text and not is_data(row[0]) else ""


def _is_new_header(row: list[Passage], columns: dict[int, tuple[str, ...]]) -> bool:
    if len(row) < 3 or any(map(is_data, row)) or not all(cell.text for cell in row[1:]):
        return False
    return row[0].text in columns.get(0, ())


def _leading_labels(values: list[bool], texts: list[str]) -> list[str]:
    count = next((at for at, is_value in enumerate(values) if at and is_value), 1)
    return texts[: min(count, 2)]


def _row_labels(
    values: list[bool], texts: list[str], columns: dict[int, tuple[str, ...]], start: int, keys: int
) -> tuple[str, ...]:
    """The first `keys` cells, the other cells of words, and years or sizes near the start."""
    labels: list[str] = []
    for column in range(start, len(texts)):
        text, heading = texts[column], " ".join(columns.get(column, ())[-1:])
        if len(labels) == _MOST_ROW_LABELS or (
            column > start and columns.get(0) and columns.get(column) == columns[0]
        ):
            break
        is_key = column - start < 3 and (YEAR.fullmatch(text) or _SIZE.fullmatch(text))
        if _YES.fullmatch(text) or _NO.fullmatch(text):
            labels.append(heading if _YES.fullmatch(text) else f"without {heading}")
        elif (
            column == start
            and _RANK.fullmatch(heading)
            and not values[min(column + 1, len(texts) - 1)]
        ):
            continue
        elif column == start and heading and _NUMBER.fullmatch(text) and not YEAR.fullmatch(text):
            labels.append(f"{text} {heading}")  # Alone, the 4 under `Dose` names nothing.
        elif column - start < keys or is_key or (not values[column] and _WORD.search(text)):
            labels.append(text)
    return tuple(dict.fromkeys(filter(None, labels)))
