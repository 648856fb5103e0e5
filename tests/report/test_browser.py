"""Both pages in headless Chromium, opened from files."""

import shutil
import subprocess
from functools import cache

import attrs
import pytest

from poch_conformance.protocol.rulesets import settings_of
from poch_conformance.report.case import Case
from poch_conformance.report.html_report import to_html
from poch_conformance.report.spec_page import to_spec_html
from poch_conformance.spec.rules import spec_rules
from poch_ref import RuleSet
from support.results import hostile, misread, together

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
PHONE = {"width": 360, "height": 740}

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. The test fails if that logs anything, opens a dialog or loads anything."""
    file, noise = tmp_path / "page.html", []
    context = browser.new_context(offline=True, has_touch=True)

    def open_page(html, address="", viewport=None):
        file.write_text(html, encoding="utf-8")
        page = context.new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: noise.append(what))
        page.on("request", lambda e: e.url.startswith(file.as_uri()) or noise.append(e.url))
        if viewport:
            page.set_viewport_size(viewport)
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    context.close()
    assert noise == []


@cache
def spec_page():
    return to_spec_html()


def top_of(page, name):
    return round(page.locator(f'[id="{name}"]').bounding_box()["y"])


def chosen(page):
    return page.locator(".switch :checked").input_value()


def printed(page):
    """The words on the printed pages."""
    if shutil.which("pdftotext") is None:
        pytest.skip("there is no pdftotext on the PATH")
    text = subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=page.pdf(format="A4"))
    return " ".join(text.decode().split())


def assert_fits_a_phone_in_light_and_dark(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def shown_rules(page):
    return page.eval_on_selector_all(
        ".rule", "rules => rules.filter(rule => rule.checkVisibility()).map(rule => rule.id)"
    )


def rules_of(rules):
    return [n for n, rule in spec_rules().items() if rule.applies_to(settings_of(rules))]


def test_a_failure_is_stepped_through_by_mouse_and_keyboard(visit):
    page = visit(to_html(misread("pair-without-the-trump-wins")))
    table, place = page.locator(".frame:visible"), page.locator(".controls output")
    steps = page.locator(".frame").count()
    assert steps > 4 and place.inner_text() == f"step {steps} of {steps}"
    assert table.locator(".seat.differs").count() == 2
    page.get_by_label("First step").click()
    assert table.locator(".card").count() == table.locator(".differs").count() == 0
    page.keyboard.press("ArrowRight")
    assert place.inner_text() == f"step 2 of {steps}" and table.locator(".card").count() >= 32
    assert "deals and turns" in page.locator(".log [aria-current]").inner_text()
    page.locator(".log li").nth(2).click(position={"x": 8, "y": 8})
    assert table.locator(".pool.filled").count() > 0
    page.keyboard.press("End")
    assert table.locator(".seat.differs").count() == 2
    assert_fits_a_phone_in_light_and_dark(page)


def test_an_engine_named_script_shows_as_text(visit):
    result = hostile(misread("marriage-is-never-paid"))
    page = visit(to_html(attrs.evolve(result, engine="<script>"), command=["x" * 200]))
    assert page.locator(".run dd").first.inner_text().strip() == "<script>"
    assert page.locator(".message").inner_text().startswith("<script>alert(")
    assert page.title() == "FAIL: <script>" and page.locator("script").count() == 1
    assert_fits_a_phone_in_light_and_dark(page)


def test_on_a_phone_the_buttons_stay_in_view_and_a_tap_opens_a_rule(visit):
    page = visit(to_html(misread("pair-without-the-trump-wins")), viewport=PHONE)
    page.locator(".frame:visible .tray").evaluate("tray => tray.scrollIntoView(false)")
    assert page.get_by_label("Previous step").bounding_box()["y"] >= 0
    page.get_by_label("Previous step").tap()
    link = page.locator(".log [aria-current] a").first
    rule = spec_rules()[link.inner_text()]
    link.tap()
    assert rule.summary in " ".join(page.locator("dialog").inner_text().split())
    page.get_by_role("button", name="Close").tap()
    page.get_by_text("1 Equipment").tap()
    page.locator('[id="1.6"] summary').tap()
    assert page.locator('[id="1.6"] table').first.is_visible()
    assert_fits_a_phone_in_light_and_dark(page)


def test_a_report_prints_every_step_and_every_rule(visit):
    page = visit(to_html(misread("pair-without-the-trump-wins")))
    steps = [" ".join(text.split()) for text in page.locator(".log p").all_inner_texts()]
    paper = printed(page)
    assert len(steps) > 8 and [step for step in steps if step not in paper] == []
    assert [rule.number for rule in spec_rules().values() if rule.title not in paper] == []


def test_the_chosen_game_and_the_place_survive_reload_sharing_and_back(visit):
    page = visit(spec_page())
    assert shown_rules(page) == list(spec_rules())
    page.get_by_role("radio", name="boxed").check()
    assert shown_rules(page) == rules_of(RuleSet.of("boxed"))
    page.keyboard.press("/")
    page.keyboard.type("4.9\n")
    top = top_of(page, "4.9")
    assert page.url.endswith("?game=boxed#4.9") and 0 < top < 100
    page.reload()
    assert (chosen(page), top_of(page, "4.9")) == ("boxed", top)
    page.locator('[id="4.9"] dd a[href="#a58"]').click()
    link = page.locator('#a58 ~ ul a[href="#4.10"]').first
    link.scroll_into_view_if_needed()
    entry = top_of(page, "a58")
    link.click()
    assert "not part of the boxed game" in page.locator('[id="4.10"]').inner_text()
    assert (chosen(page), top_of(page, "4.10")) == ("boxed", pytest.approx(top, abs=1))
    for name, was in (("a58", entry), ("4.9", top)):
        page.go_back()
        assert (chosen(page), top_of(page, name)) == ("boxed", pytest.approx(was, abs=1))
    page.go_back()
    assert chosen(page) == "boxed" and page.url.endswith("?game=boxed")


def test_a_shared_address_opens_on_a_phone_and_any_rule_is_found_by_touch(visit):
    page = visit(spec_page(), "?game=boxed#4.9", PHONE)
    assert chosen(page) == "boxed" and 0 < top_of(page, "4.9") < 130
    assert page.locator('.example[open]:not([data-base="boxed"])[data-base]').count() == 0
    page.locator(".contents > summary").tap()
    page.locator(".contents summary", has_text="5 Betting").tap()
    page.locator('.contents a[href="#5.13"]').tap()
    assert 0 < top_of(page, "5.13") < 130
    page.locator(".search input").fill("koenig")
    assert page.locator(".search a").first.get_attribute("href") == "#1.5"
    assert_fits_a_phone_in_light_and_dark(page)


def test_the_spec_opens_on_the_rule_set_given_and_prints_whole_examples(visit):
    rules = RuleSet.of("modern", walkover=True)
    page = visit(to_spec_html(rules))
    assert shown_rules(page) == rules_of(rules)
    # One chapter stands for all: the whole spec takes long to print.
    page.evaluate("document.querySelectorAll('.chapter:not(#chapter-7)').forEach(e => e.remove())")
    lines = page.locator(".example[open] .story li:visible").evaluate_all(
        "lines => lines.map(line => line.lastChild.textContent)"
    )
    paper = printed(page)
    assert len(lines) > 50 and [line for line in lines if line not in paper] == []
    assert "List of rules" in paper and "only the rules and examples of the custom game" in paper


def test_the_first_screen_tells_what_to_change_for_three_faults(visit):
    names = ("marriage-is-never-paid", "pair-without-the-trump-wins", "one-chip-from-each-seat")
    result = together(*map(misread, names))
    page = visit(to_html(result))
    changes = [Case(each).change for each in result.failures]
    for width, height in ((1280, 800), (390, 844)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator(".index .change").all_inner_texts() == changes
        box = page.locator(".index").bounding_box()
        assert box["y"] + box["height"] <= height


def test_on_a_phone_a_step_is_shown_whole_and_back_closes_a_rule(visit):
    page = visit(to_html(misread("pair-without-the-trump-wins")), viewport=PHONE)
    address, steps = page.url, page.locator(".log li:visible")
    for _ in range(page.locator(".frame").count()):
        assert steps.count() == 1
        assert page.locator(".log").evaluate("log => log.scrollHeight <= log.clientHeight")
        page.get_by_label("Previous step").dispatch_event("click")
    page.get_by_label("All steps").tap()
    assert steps.count() == page.locator(".frame").count()
    dialog = page.locator("dialog")
    for close in (page.go_back, page.get_by_role("button", name="Close").tap):
        page.get_by_text("The whole rule").tap()
        assert dialog.is_visible()
        close()
        dialog.wait_for(state="hidden")
        playwright.expect(page).to_have_url(address)
    page.get_by_text("The whole rule").tap()
    dialog.get_by_text("The failure").tap()
    assert not dialog.is_visible() and page.url.endswith("#failure-4.6")
    page.go_back()
    assert not dialog.is_visible() and page.url == address
    page.go_back()  # no closed rule has left an entry behind
    assert page.url == "about:blank"


def test_the_search_puts_the_chosen_games_best_rules_first(visit):
    page = visit(spec_page(), "?game=boxed")

    def found(query):
        page.locator(".search input").fill(query)
        return page.locator(".search a").evaluate_all("all => all.map(a => a.hash.slice(1))")

    ties, boxed = found("tie"), rules_of(RuleSet.of("boxed"))
    assert ties[:2] == ["4.6", "4.9"] and {"4.10", "a58"} <= {*ties}
    assert ties == sorted(ties, key=lambda name: name not in boxed)
    assert found("Who wins equal pairs?")[0] == "4.6" and found("can't pay")[0] == "6.28"
    assert found("what is a tie") == found("tied xyzzy") == ties and found("xyzzy") == []
    assert [found(name)[0] for name in ("4.1", "rule 4.10", "A58")] == ["4.1", "4.10", "a58"]


def test_the_printed_spec_has_the_code_that_is_open_and_says_so(visit):
    page = visit(spec_page(), "#4.9", PHONE)
    page.evaluate(
        "document.querySelectorAll('main > section:not(#chapter-4), .rule:not([id=\"4.9\"])')"
        ".forEach(e => e.remove())"
    )
    paper = printed(page)
    assert "def best_seats" not in paper and "reference code" not in paper
    page.locator(".code summary", has_text="best_seats").press("Enter")
    paper = printed(page)
    assert "def best_seats" in paper and "reference code" in paper
    page.emulate_media(media="print")
    assert (
        page.locator(":focus-visible").evaluate("e => getComputedStyle(e).outlineStyle") == "none"
    )
