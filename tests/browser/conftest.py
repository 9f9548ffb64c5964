"""One Chromium, and one server on loopback that holds each site under a sub-path."""

import os
import shutil
import threading
from collections import defaultdict
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

import pytest
from browsing import AXE, MERMAID, PATIENCE, Site, Visit, give_up
from playwright.sync_api import expect, sync_playwright
from sample_sites import WORKSHOP, crowd

from support import PARTS, REPOSITORY, Project, only_in_full

# The headless shell is Chromium without its own windows and menus, and takes half the time.
_PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # Or it emulates one.
# One process less to talk to, and fewer collections of garbage as a page starts.
_LEAN = ["--in-process-gpu", "--js-flags=--min-semi-space-size=32 --max-semi-space-size=64"]


class _Handler(SimpleHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True  # Keeps connections open.

    def end_headers(self):
        # No site changes once it is built. Asking for each file again is a quarter of a visit.
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep a file's tests in one worker, and the files that share a large site in the same one.

    One group for all would keep its worker busy long after the others have finished.
    A test with several cases runs only its first, unless the run is a full one.
    """
    ours = [item for item in items if Path(__file__).parent in item.path.parents]
    sharing = {item.path for item in ours if {"example", "crowded"} & {*item.fixturenames}}
    first_cases = {}
    for item in ours:
        if first_cases.setdefault(item.function, item) is not item:
            item.add_marker(only_in_full)
        group = "large-sites" if item.path in sharing else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def browser():
    names = [os.environ.get("CHROMIUM", ""), *_PROGRAMS]
    program = next(filter(None, map(shutil.which, names)), None)
    if not (program and AXE.exists() and MERMAID.exists()):
        give_up("`npm install` has not run" if program else "Chromium is not on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET + _NO_GPU + _LEAN)


@pytest.fixture(scope="session")
def new_site(browser, tmp_path_factory):
    """Gives a place on the server to build into. Each is new, since the browser keeps files."""
    root, numbers = tmp_path_factory.mktemp("served"), count()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"

        def place(name):
            path = f"some/{name}-{next(numbers)}"
            return Site(root / path, f"{origin}/{path}/")

        yield place
        server.shutdown()


@pytest.fixture(scope="session")
def publish(new_site, tmp_path_factory):
    """Builds a project from files. `SITE_URL` in one stands for the address that it will have."""

    def build(name, files):
        site = new_site(name)
        files = {path: text.replace("SITE_URL", site.url) for path, text in files.items()}
        Project(tmp_path_factory.mktemp(name)).write(files).build("--out", site.folder)
        return site

    return build


@pytest.fixture(scope="session")
def example(new_site):
    site = new_site("example")
    Project(REPOSITORY).build("--out", site.folder)
    return site


@pytest.fixture(scope="session")
def workshop(publish):
    return publish("workshop", PARTS | WORKSHOP)


@pytest.fixture(scope="session")
def crowded(publish):
    return publish("crowded", crowd(10_000))


@pytest.fixture(scope="session")
def idle_pages():
    """Blank pages, by the options of their context. A new one costs more than most tests."""
    return defaultdict(list)


@pytest.fixture
def visit(browser, idle_pages):
    """Opens a page. The test fails if it has a script error, or a request that goes astray.

    A later test gets the same tab. So for what `Visit.leave` cannot undo, such as an init script,
    close the page, or open one with `browser`.
    """
    visits = []

    def open_page(site, address="", width=1440, color_scheme="light", **options):
        idle = idle_pages[repr(options)]
        page = idle.pop() if idle else browser.new_page(**options)
        page.set_default_timeout(PATIENCE)
        page.set_viewport_size({"width": width, "height": 800})
        # Without motion, Material draws no frames of transitions, and a click need not wait for one.
        page.emulate_media(color_scheme=color_scheme, reduced_motion="reduce")
        visits.append((reader := Visit(page, site), idle))
        return reader.go(address)

    yield open_page
    for reader, idle in visits:
        if not reader.page.is_closed():
            idle.append(reader.leave())
    assert [fault for reader, _ in visits for fault in reader.faults] == []
