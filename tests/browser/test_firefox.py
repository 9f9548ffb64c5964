"""The main things that a reader does, in Firefox. The other files use Chromium.

Playwright cannot drive Debian's Firefox, so these tests use Selenium and geckodriver.
"""

import csv
import shutil

import pytest
from browsing import ENHANCED, OVERHANG, PATIENCE, give_up
from sample_sites import WORKSHOP
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from support import PARTS, REPOSITORY, only_in_full

pytestmark = only_in_full
FIGURES = """\
# Figures

```table
from: pumps
columns: [name, power, stages]
```

```chart
kind: bar
from: pumps
y: power
where: stages > 0
```

```stack
layers:
  top: "[[birch]]"
  bottom: Base plate of cast iron
links:
  top -> bottom: bolted
```

```stack
generations:
  - {title: Old, bands: {Pump: "Draws {{ alder.power }}", Base: Plate}}
  - {title: New, bands: {Pump: "Draws {{ birch.power }}", Base: Plate}}
```
"""
# How far the worst label of a diagram reaches out of its box, in pixels.
SPILL = """return Math.max(...[...arguments[0].querySelectorAll(".node")].map((node) => {
  const [box, text] = ["rect, path", "text"].map((one) => node.querySelector(one).getBoundingClientRect());
  return Math.max(box.left - text.left, text.right - box.right, box.top - text.top, text.bottom - box.bottom);
}))"""


class FirefoxVisit:
    """A reader's visit. Each method that looks for something waits until it is shown."""

    def __init__(self, driver, site):
        self.driver, self.site = driver, site

    def go(self, address):
        self.driver.get(self.site.url + address)
        self.until(lambda: self.driver.execute_script(f"return Boolean(({ENHANCED})())"))
        return self

    def until(self, condition, what=""):
        wait = WebDriverWait(self.driver, PATIENCE / 1000, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition(), what)

    def shown(self, selector):
        found = self.driver.find_elements("css selector", selector)
        return [one for one in found if one.is_displayed()]

    def find(self, selector, text=""):
        def first():
            return next((one for one in self.shown(selector) if text in one.text), None)

        return self.until(first, f"no {selector} with {text!r}")

    def expect(self, selector, texts):
        self.until(lambda: [one.text for one in self.shown(selector)] == texts, f"not {texts}")

    def point_at(self, element):
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return ActionChains(self.driver, duration=0).move_to_element(element)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(downloads):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    installed = REPOSITORY / "build/geckodriver/bin/geckodriver"  # By `.ci/run`.
    geckodriver = shutil.which("geckodriver") or shutil.which(installed)
    if not (program and geckodriver):
        give_up(f"{'geckodriver' if program else 'Firefox'} is not on PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    # Starting a process for each site, and spare ones, is much of Firefox's work here.
    options.set_preference("fission.autostart", False)
    options.set_preference("dom.ipc.processPrelaunch.enabled", False)
    options.set_preference("ui.prefersReducedMotion", 1)
    # With a path given, Selenium does not try to download a driver.
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(1280, 900)
        yield driver
        # Or quitting waits ten seconds for the thread that listened for script errors.
        driver.script._conn.response_wait_timeout = 0


@pytest.fixture(scope="module")
def site(firefox, publish):
    return publish("firefox", PARTS | WORKSHOP | {"content/figures.md": FIGURES})


@pytest.fixture
def reader(firefox, site):
    """The test fails if a page has a script error."""
    errors = []
    handler = firefox.script.add_javascript_error_handler(errors.append)
    yield FirefoxVisit(firefox, site)
    firefox.script.remove_javascript_error_handler(handler)
    assert errors == []


def test_a_card_opens_by_mouse_and_by_keyboard(reader):
    value = reader.go("notes/").find(".sb-value", "1.5 kW")
    reader.point_at(value).perform()
    card = reader.find(".sb-card", "Birch data sheet")
    assert 0 <= card.rect["y"] - value.rect["y"] - value.rect["height"] < 20
    value.click()
    reader.until(lambda: reader.driver.switch_to.active_element == card)
    reader.press(Keys.ESCAPE)
    reader.expect(".sb-card", [])
    reader.press(Keys.ENTER)
    reader.until(lambda: reader.driver.switch_to.active_element == card)
    reader.press(Keys.TAB)
    assert "Birch data sheet" in reader.driver.switch_to.active_element.text


def test_search_forgives_a_typo_and_leads_to_the_record(reader):
    reader.go("notes/").press("/")
    reader.find(".sb-search input").send_keys("brich")
    reader.until(lambda: reader.find(".sb-result b").text == "Birch")
    reader.press(Keys.ENTER)
    reader.find("h1", "Birch")


def test_a_table_sorts_widens_and_downloads(reader, downloads):
    reader.go("figures/").find(".sb-sort", "Power").click()
    reader.until(lambda: "70 W" in reader.find(".sb-grid tbody tr").text)
    reader.find("button", "Full width").click()
    assert reader.find(".sb-full").rect["width"] > 1100
    reader.press(Keys.ESCAPE)
    reader.find("article button", "Download CSV").click()
    saved = reader.until(lambda: [one for one in downloads.glob("*.csv") if one.stat().st_size])
    rows = list(csv.DictReader(saved[0].read_text("utf-8-sig").splitlines()))
    assert [row["Power"] for row in rows[:2]] == ["70 W", "900 W"]


def test_a_table_turns(reader):
    reader.go("figures/").find("button", "Turn").click()
    reader.expect(".sb-turned tbody th", ["Power", "Stages"])


def test_two_generations_show_their_change_and_open_their_values(reader):
    value = reader.go("figures/").find(".node.changed .sb-value", "1.5 kW")
    reader.point_at(value).click().perform()
    reader.find(".sb-card", "Birch data sheet")


def test_an_index_filters_and_its_picks_are_compared(reader):
    reader.go("records/pumps/?pick=birch").find(".sb-filters input").send_keys("alder")
    reader.expect(".sb-grid tbody th .sb-record", ["Alder"])
    reader.find("tbody .sb-check").click()
    reader.find("a", "Compare 2 records").click()
    reader.find(".sb-ratio", "0.6×")
    reader.find(".sb-picker input").send_keys("cedar")
    reader.find("[role=option]", "Cedar").click()
    reader.expect("thead .sb-record", ["Birch", "Alder", "Cedar"])


def test_the_work_list_filters(reader):
    Select(reader.go("records/evidence.html").find("[name=source]")).select_by_value("alder-sheet")
    reader.expect("[data-state=disputed] [data-count]", ["0"])
    reader.find("[data-state=unchecked] tbody tr", "Alder")


def test_a_bar_opens_its_card(reader):
    bar = reader.go("figures/").shown(".sb-chart .mark-rect path")[-1]
    reader.until(lambda: reader.point_at(bar).click().perform() or reader.shown(".sb-card"))
    reader.find(".sb-card", "Power")


def test_a_diagram_holds_its_labels_and_links_to_records(reader):
    drawing = reader.go("figures/").find(".sb-drawing")
    assert reader.driver.execute_script(SPILL, drawing) <= 0
    reader.point_at(reader.find(".sb-drawing a", "Birch")).click().perform()
    reader.find("h1", "Birch")


def test_no_page_is_wider_than_a_narrow_window(reader):
    pages = ["figures/", "records/pumps/", "records/pumps/birch/", "records/evidence.html"]
    reader.driver.set_window_size(500, 900)  # Firefox allows little less.
    overhangs = [reader.go(one).driver.execute_script(f"return ({OVERHANG})()") for one in pages]
    reader.driver.set_window_size(1280, 900)
    assert max(overhangs) <= 0
