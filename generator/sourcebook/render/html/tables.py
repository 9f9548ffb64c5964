"""Tables as HTML."""

from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.render.cells import alignments, cell_value, grid, ranks
from sourcebook.render.html.inline import HtmlInlineWriter, escape


def table_html(table: n.Table, name: str, writer: HtmlInlineWriter) -> str:
    head, *body = grid(table)
    aligns = alignments(table)
    columns = [] if table.is_transposed else zip(*body, strict=True)
    by_column = [ranks([cell_value(cell) for cell in column]) for column in columns]
    titles = (
        f'<th scope="col"{cell_attributes(align)}>{text}</th>'
        if (text := writer.inlines(cell.children))
        else "<td></td>"
        for cell, align in zip(head, aligns, strict=True)
    )
    rows = [f"<thead><tr>{''.join(titles)}</tr></thead>\n<tbody>"]
    for line, cells in enumerate(body):
        rows.append("<tr>")
        for at, cell in enumerate(cells):
            rank = by_column[at][line] if by_column else None
            attributes = cell_attributes(aligns[at], rank, len(tree.plain_text(cell.children)))
            text = writer.inlines(cell.children)
            rows.append(
                f"<td{attributes}>{text}</td>" if at else f'<th scope="row"{attributes}>{text}</th>'
            )
        rows.append("</tr>\n")
    sorts = " data-sortable" * (len(body) > 1 and not table.is_transposed)
    return table_box(f'<table class="sb-grid"{sorts}>{"".join(rows)}</tbody></table>', name)


def table_box(html: str, name: str) -> str:
    """Wrap a table in a scrolling box, which takes focus so that the keyboard can scroll it."""
    return (
        f'<div class="sb-scroll" tabindex="0" role="group" aria-label="{escape(name)}">{html}</div>'
    )


def cell_attributes(align: str, rank: int | None = None, length: int = 0) -> str:
    """`length` is that of the cell's text. A short one does not wrap, and a long one gets width."""
    fit = "" if align == "right" else "long" if length > 40 else "brief" * (0 < length <= 18)
    classes = f"{align} sb-{fit}" if align and fit else align or fit
    return (f' class="sb-{classes}"' if classes else "") + (
        "" if rank is None else f' data-rank="{rank}"'
    )
