import pytest

from reading import parse, read
from sourcebook.base import limits


@pytest.mark.parametrize(
    ("text", "records"),
    [
        ("id,n\na,00123\nb\n", [{"id": "a", "n": "00123"}, {"id": "b", "n": None}]),
        ('id,t\na,"x\n""y"", z"\n', [{"id": "a", "t": 'x\n"y", z'}]),
        ('id,t,u\na,5" disk,"Big" pump\n', [{"id": "a", "t": '5" disk', "u": '"Big" pump'}]),
        ("Part,Tags\na,x;y\nb,p;q\n", [{"Part": "a", "Tags": "x;y"}, {"Part": "b", "Tags": "p;q"}]),
        ("Part;Size, mm\na;4,9\n", [{"Part": "a", "Size, mm": "4,9"}]),
        ("Part\tSize,mm\na\t4,9\n", [{"Part": "a", "Size,mm": "4,9"}]),
        ("name\nnut; small\n", [{"name": "nut; small"}]),
        (",name\n0,Nut\n", [{"Column A": "0", "name": "Nut"}]),
        ("Sales\nPart,2025\nNut,3\n", [{"Part": "Nut", "2025": "3"}]),
        ("id,n\n", []),
        ("", []),
    ],
)
def test_cells_are_read_as_written(empty, text, records):
    assert read(empty, "records/parts.csv", text) == records


def test_a_tsv_file_is_not_split_at_commas(empty):
    assert read(empty, "records/parts.tsv", "Part\nnut, small\n") == [{"Part": "nut, small"}]


def test_a_cell_may_be_long(empty):
    [record] = read(empty, "records/parts.csv", f"id,text\na,{'x' * 900_000}\n")
    assert len(record["text"]) == 900_000


def test_a_cell_has_its_own_line_and_column(empty):
    [parsed], _ = parse(empty, {"records/parts.csv": 'sep=;\nid;t;n\n\na;"x;\ny";7\n'})
    place = parsed.origin.child(0).child("n").span
    assert (place.line, place.column) == (5, 4)


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ('id,t\na,"x\ny"\nb,2,3\n', ["4 too-many-cells"]),
        ("id,n,\na,1,\nb,4,9\n", ["3 too-many-cells"]),
        ("Part,Mass\na,x,y\nb,x,y\n", ["2 too-many-cells", "3 too-many-cells"]),
        ("Part\nbolt\nnut, small\nwasher\n", ["3 too-many-cells"]),
        ("Part\nbolt,3\nnut,4\n", ["2 too-many-cells", "3 too-many-cells"]),
        ("Parts\n\nid,n, n\na,1,2\n", ["3 repeated-key"]),
        ('id,t\na,1\nb,"open\nc,3\n', ["3 syntax"]),
        ('id,t\na,"open\nb,"also open\n', ["2 syntax"]),
        ("a,b;c\n1,2;3\n", ["1 ambiguous-value"]),
        ("id,,n\na,1,2\n", ["1 bad-record"]),
        ("id,n\na,1\nb,2\nTotal,3\n", ["4 bad-record"]),
        ("id,n\na,1\n".encode("utf-16-le"), ["1 encoding"]),
    ],
)
def test_a_fault_is_reported_at_its_line(empty, text, problems):
    empty.write({"records/parts.csv": text})
    assert empty.problems() == [f"records/parts.csv:{problem}" for problem in problems]


def test_short_rows_count_as_full_ones_against_the_limit(empty):
    header = ",".join(f"c{number}" for number in range(5_000))
    empty.write({"records/parts.csv": header + "\na,b" * (limits.SHEET_CELLS // 5_000 + 1)})
    assert empty.problems() == ["records/parts.csv:1 limit"]
