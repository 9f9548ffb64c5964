"""Every fetch here goes to a server that the test started on loopback."""

import gzip
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from sourcebook.base import limits
from sourcebook.evidence.fetching import addresses, download
from support import tree

HTML = {"Content-Type": "text/html"}
PAGE = """<!doctype html><title>Hidden</title><script>let x = "9 GB"</script><nav>Menu</nav>
<h1>Alder</h1><p>It draws <b>900</b>&nbsp;W<sup>2</sup> and
holds 64<sup>1</sup>.<ul><li>One<li>Two</ul>
<table><tr><th rowspan=2>Model<th colspan=2>Mass (kg)<tr><th>Dry<th>Wet
<tr><td>A|B<td>12<td><p>2<p>400</table>"""
PAGE_TEXT = """\
Alder

It draws 900\u00a0W² and holds 64¹.

- One
- Two

| Model | Mass (kg) | Mass (kg) |
| Model | Dry | Wet |
| A\\|B | 12 | 2; 400 |
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append((self.headers["Host"], self.path))
        answer = server.answers.pop(0) if len(server.answers) > 1 else server.answers[0]
        with suppress(OSError):
            if callable(answer):
                answer(self.wfile)
                return
            status, headers, body = answer
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Starts a server that gives its answers in turn, and then the last one again."""
    servers, connect = [], socket.socket.connect

    def connect_to_ours(self, address):
        assert address in [server.server_address for server in servers]
        connect(self, address)

    def start(*answers):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.answers, server.asked = list(answers), []
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    monkeypatch.setattr(socket.socket, "connect", connect_to_ours)
    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    clock = SimpleNamespace(monotonic=download.time.monotonic, sleep=taken.append)
    monkeypatch.setattr(download, "time", clock)
    return taken


def point(project, url, more=""):
    return project.write({"records/sources.yml": f's:\n  url: "{url}"\n{more}'})


def take(project, *names, status=0):
    return project.run("snapshot", "--allow-private", *names, status=status)


def saved(project, path="snapshots/s.txt"):
    return (project.root / path).read_text("utf-8")


def pdf(words):
    stream = f"BT /F 12 Tf 20 20 Td ({words}) Tj ET"
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 50]/Resources{font}/Contents 4 0 R>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
    ]
    body, index = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, one in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{one}\nendobj\n"
    return f"{body}{index}trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"


def drip(start):
    def answer(stream):
        stream.write(start)
        while True:  # Until the client hangs up.
            stream.write(b"x")
            threading.Event().wait(0.02)

    return answer


@pytest.mark.parametrize(
    ("headers", "body", "text"),
    [
        (HTML, PAGE, PAGE_TEXT),
        (HTML, '<meta charset="koi8-r"><p>5 Вт'.encode("koi8-r"), "5 Вт\n"),
        (
            {"Content-Type": "text/plain"},
            "a <b>  5 µm\r\n\x1bc".encode("cp1252"),
            "a <b>  5 µm\nc\n",
        ),
        ({"Content-Encoding": "gzip"}, gzip.compress(b"900 W"), "900 W\n"),
        ({"Content-Type": "application/octet-stream"}, pdf("It draws 900 W"), "It draws 900 W\n"),
    ],
    ids=["html", "charset", "text", "gzip", "pdf"],
)
def test_the_text_of_a_source_is_saved(empty, serve, headers, body, text):
    take(point(empty, serve((200, headers, body)).url))
    assert tree(empty.root / "snapshots") == {"s.txt": text.encode()}


def test_verify_reads_what_was_saved_whatever_the_id(empty, serve):
    url = serve((200, HTML, PAGE)).url + "a b/ü?x=1".replace(" ", "%20")
    take(empty.write({"records/pumps/a.yml": f"source: {url}\nmass: 12 kg\npower: 900 W\n"}))
    [name] = tree(empty.root / "snapshots")
    assert not set(name) & set("/:?%")
    assert "2 found" in empty.run("verify").out


def test_a_private_address_is_refused_before_any_request(empty, serve):
    server = serve((200, {}, "Secret"))
    err = point(empty, server.url).run("snapshot", status=1).err
    assert "records/sources.yml:2:" in err
    assert "--allow-private" in err
    assert server.asked == []


def test_a_redirect_to_a_private_address_is_refused(empty, serve, monkeypatch):
    inner = serve((200, {}, "Secret"))
    outer = serve((302, {"Location": inner.url}, ""))
    monkeypatch.setattr(addresses, "is_public", lambda _: not outer.asked)
    assert "private" in point(empty, outer.url).run("snapshot", status=1).err
    assert (len(outer.asked), inner.asked) == (1, [])


def test_a_name_is_resolved_once_and_judged_by_its_address(empty, serve, monkeypatch):
    server, looked_up, look_up = serve((200, {}, "Text")), [], socket.getaddrinfo

    def answer(host, *rest, **options):
        looked_up.append(host)
        return look_up("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", answer)
    point(empty, f"http://docs.test:{server.server_port}/a")
    assert "127.0.0.1, where docs.test leads" in empty.run("snapshot", status=1).err
    looked_up.clear()
    take(empty)
    assert looked_up == ["docs.test", "127.0.0.1"]
    assert server.asked == [(f"docs.test:{server.server_port}", "/a")]


def test_which_addresses_count_as_public():
    """Only the text of these is judged; nothing connects to them."""
    private = ["10.0.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "fe80::1", "fd00::1"]
    private += ["::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::", "::127.0.0.1"]
    public = ["11.0.0.1", "2600::1", "64:ff9b::b00:1"]
    assert list(filter(addresses.is_public, private + public)) == public


def test_only_http_and_https_are_followed(empty, serve):
    local = empty.write({"local.txt": "Secret"}).root / "local.txt"
    for url in (local.as_uri(), serve((302, {"Location": local.as_uri()}, "")).url):
        assert "not an http or https URL" in take(point(empty, url), status=1).err


@pytest.mark.parametrize(
    ("answer", "words", "requests"),
    [
        ((404, {}, "Gone"), "404 Not Found", 1),
        ((503, {}, ""), "503", 3),
        ((429, {"Retry-After": "3600"}, ""), "a wait of 3600 s", 1),
        ((302, {"Location": "/again"}, ""), "redirects more than", 11),
        ((200, {"Content-Length": "99"}, "Cut"), "broke", 3),
        ((200, {}, "x" * 5000), "larger than", 1),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 10**6)), "larger than", 1),
        ((200, {"Content-Encoding": "gzip"}, "Plain"), "malformed", 1),
        ((200, {"Content-Type": "image/png"}, b"\x89PNG\0"), "image/png", 1),
        ((200, HTML, "<script>draw()</script>"), "JavaScript", 1),
        ((200, {}, "%PDF-1.4 and no more"), "damaged", 1),
        ((200, {}, pdf("")), "scan", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_fetch_keeps_the_old_snapshot(empty, serve, monkeypatch, answer, words, requests):
    monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 4000)
    server = serve(answer)
    err = take(point(empty, server.url).write({"snapshots/s.txt": "Old"}), status=1).err
    assert words in err
    assert "the old snapshot is kept" in err
    assert (len(server.asked), tree(empty.root / "snapshots")) == (requests, {"s.txt": b"Old"})


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_an_answer_that_never_ends_meets_the_deadline(empty, serve, monkeypatch, start):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.2)
    assert "longer than the limit" in take(point(empty, serve(drip(start)).url), status=1).err


def test_retries_wait_as_long_as_the_server_asks(empty, serve, pauses):
    server = serve((429, {"Retry-After": "7"}, ""), (500, {}, ""), (200, {}, "Text"))
    take(point(empty, server.url))
    assert (pauses, saved(empty)) == ([7, 2], "Text\n")


def test_one_failure_does_not_stop_the_rest_and_ids_choose(empty, serve):
    bad, good = serve((404, {}, "")), serve((200, {}, "Text"))
    point(empty, bad.url, f"other: {{url: {good.url}}}\nbook: {{name: Book}}\n")
    take(empty, status=1)
    assert saved(empty, "snapshots/other.txt") == "Text\n"
    assert "unchanged" in take(empty, "other").out
    assert 'did you mean "other"' in take(empty, "othr", status=2).err
    assert "no `url`" in take(empty, "book", status=1).err
    assert len(bad.asked) == 1


def test_a_change_tells_which_figures_are_no_longer_found(empty, serve):
    point(empty, serve((200, {}, "It has 950 W and 12 kg.")).url)
    empty.write({"snapshots/s.txt": "It has 900 W and 12 kg."})
    empty.write({"records/pumps/a.yml": "source: s\npower: 900 W\nmass: 12 kg\ntank: 3 g\n"})
    err = take(empty).err
    assert "900 W (power) is no longer found" in err
    assert "950 W" in err
    assert err.count("records/pumps/a.yml:") == 1


def test_a_named_file_outside_the_folder_is_replaced_only_on_request(empty, serve):
    url = serve((200, {}, "New")).url
    empty.write({"requirements.txt": "Old", "Makefile": "Old"})
    take(point(empty, url, "  snapshot: snapshots/vendor/page.md\n"))
    assert saved(empty, "snapshots/vendor/page.md") == "New\n"
    take(point(empty, url, "  snapshot: Makefile\n"), "s", status=1)
    assert "skipped" in take(point(empty, url, "  snapshot: requirements.txt\n")).out
    assert saved(empty, "Makefile") == saved(empty, "requirements.txt") == "Old"
    take(empty, "s")
    assert saved(empty, "requirements.txt") == "New\n"
