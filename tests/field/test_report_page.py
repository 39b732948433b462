"""The HTML report in Chromium, on a matrix of real implementations."""

import json
import re

import pytest

from conformance.cli.main import main
from conformance.reports import html
from conformance.results.view import views_of
from tests.browser import DESKTOP, PHONE, expect
from tests.stored_runs import MARKUP, SHOWN, hostile

pytestmark = pytest.mark.field

# A broad claim, a narrow one, and one of an older draft.
ADAPTERS = ("vcon-lib", "rust-vcon", "pydantic-vcon")
BROAD, NARROW, OLDER = "vcon-lib 0.10.0", "rust-vcon 0.2.0", "pydantic-vcon 0.0.2"
at_both_widths = pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])


@pytest.fixture
def matrix(once, real_run):
    runs = [str(real_run(each)) for each in ADAPTERS]
    return once("matrix.html", lambda path: main(["report", *runs, "--output", str(path)]))


@pytest.fixture
def gaps_of(real_run):
    return lambda name: json.loads((real_run(name) / "summary.json").read_bytes())["implementations"][0]["gaps"]


def choose(page, **filters):
    if page.is_visible("#more[aria-expanded=false]"):
        page.click("#more")
    for name, label in filters.items():
        page.select_option(f"#bar [name={name}]", label=label)


def expect_gaps(page, gaps):
    """Just these gaps are left by the filters, folded or not."""
    left = page.locator("#maintainer.current article:not([hidden]) .gap:not([hidden])")
    expect(left).to_have_count(len(gaps))
    assert gaps and set(left.evaluate_all("all => all.map(each => each.id.split('_').pop())")) == {
        gap["id"] for gap in gaps
    }


def placed(gaps, **where):
    return [gap for gap in gaps if any(where.items() <= place.items() for place in gap["places"])]


def row(page, title):
    return page.locator(".current tr").filter(has=page.locator("th", has_text=re.compile(f"^{re.escape(title)}")))


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@at_both_widths
def test_a_maintainer_reads_the_worst_faults_first_and_filters(visit, matrix, gaps_of, viewport):
    page, gaps = visit(matrix, viewport=viewport), gaps_of("vcon-lib")
    page.get_by_role("link", name=BROAD, exact=True).first.click()
    expect(page.locator(".current .roles td", has_text="signer").first).to_be_in_viewport(ratio=1)
    # It ignores `critical`, shows unsigned content as verified, and writes signatures that nobody can read.
    for index, cause in enumerate(("vcon.critical.unsupported", "form.outer-member", "jws.header.required")):
        worst = next(gap for gap in gaps if cause in (gap["code"], *gap["rules"]))
        title = page.locator(".foremost:visible a").nth(index)
        expect(title).to_have_text(worst["message"].replace("`", ""))
        expect(title).to_be_in_viewport(ratio=0.99)
    # The rows are in the order of summary.json and of the terminal.
    titles = [gap["message"].replace("`", "") for gap in gaps if gap["harm"] != "leniency"]
    expect(page.locator(".gap:visible .title")).to_have_text(titles)
    title.click()
    expect(page.locator(".gap[open] .title")).to_have_text(worst["message"].replace("`", ""))
    expect(page.locator(".family:visible > summary").first).to_contain_text(re.compile(r"lacks \d\d type checks"))
    choose(page, harm="refusal", operation="append")
    expect_gaps(page, [gap for gap in placed(gaps, operation="append") if gap["harm"] == "refusal"])
    expect(page.locator(".foremost:visible")).to_have_count(0)
    choose(page, harm="Harm: all", draft="tags")
    expect_gaps(page, placed(gaps, operation="append", draft="tags"))
    page.click(".gap:visible > summary")
    expect(page.locator(".gap[open] .command")).to_be_visible()
    assert fits(page)


def test_every_gap_has_its_evidence_to_save_and_copy(visit, matrix, real_run, gaps_of):
    page = visit(matrix, "#view=maintainer")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    lacking = """all => all.filter(gap => !(
        (gap.querySelector("del") || /Diff\\s*None\\. \\w/.test(gap.textContent))
        && gap.querySelector(".copy") && gap.querySelector("a[href*='#section-']")
        && (gap.querySelector(".save") || gap.textContent.includes("too many for a page")))).map(gap => gap.id)"""
    assert page.locator(".gap[id*='_core-04_']").evaluate_all(lacking) == []
    gap = next(each for each in gaps_of("vcon-lib") if (each["code"], each["pointer"]) == ("lost", "/parties/*/org"))
    shown = page.locator(f".gap[id^=g_vcon-lib][id$='{gap['id']}']")
    shown.locator("summary").click()
    expect(shown.locator("ins")).to_have_text("+ /parties/0/org: (absent)")
    expect(shown.get_by_role("link", name="Read §4.2.12")).to_have_attribute("href", re.compile("04#section-4.2.12$"))
    for index, name in enumerate(("input", "output")):
        with page.expect_download() as download:
            shown.locator(".save").nth(index).click()
        assert download.value.path().read_bytes() == (real_run("vcon-lib") / gap[name]).read_bytes()
    # The command is reached by keyboard.
    page.keyboard.press("Tab")
    expect(shown.locator(".copy")).to_be_focused()
    page.keyboard.press("Enter")
    expect(shown.locator(".copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == gap["command"]


def test_a_cell_leads_to_all_of_its_gaps(visit, matrix, gaps_of):
    page, gaps = visit(matrix), gaps_of("vcon-lib")
    row(page, BROAD).first.get_by_role("link", name="processor").click()
    expect_gaps(page, placed(gaps, draft="core-04", operation="append"))
    page.get_by_role("link", name="Heat map").click()
    row(page, "validate").first.locator("td a").click()
    expect_gaps(page, placed(gaps, draft="core-04", operation="validate"))
    page.go_back()
    row(page, "§4.3.4 ").first.locator("td a").click()
    expect_gaps(page, placed(gaps, draft="core-04", section="4.3.4"))
    # Each other cell leads to as many gaps as it says.
    miscounted = """links => links.filter(link => {
        state = new URLSearchParams(link.hash.slice(1));
        const left = all(".gap", byId("i_" + state.get("of"))).filter(agrees);
        return left.length !== Number(link.textContent.match(/(\\d+) gap/)[1]);
    }).map(link => link.hash)"""
    cells = page.locator(":is(.roles, .heat, .requirements) td a")
    assert cells.evaluate_all(miscounted) == []
    assert cells.count() > 100


@at_both_widths
def test_an_editor_lists_requirements_by_who_meets_them(visit, matrix, real_run, once, viewport):
    def spec_report(path):
        with path.open("w") as out, pytest.MonkeyPatch.context() as patch:
            patch.setattr("sys.stdout", out)
            main(["spec", "report", *(str(real_run(each)) for each in ADAPTERS[:2]), "--format", "json"])

    listed = json.loads(once("spec-report.json", spec_report).read_bytes())["drafts"][0]["requirements"]
    page = visit(matrix, viewport=viewport)
    page.get_by_role("link", name="Requirements").click()
    for count, words in enumerate(("met by no independent", "met by one", "met by two")):
        page.get_by_role("link", name=words).first.click()
        wanted = [each for each in listed if each["independent"] == count and not each["untestable"]]
        expect(page.locator("#editor .row:visible")).to_have_count(len(wanted))
        expect(page.locator("#scope")).to_contain_text(f"Filtered to {len(wanted)} of")
        page.click("#clear")
    choose(page, role="signer", status="failed")
    first = page.locator("#editor .row:visible").first
    expect(first.locator(".binds")).to_contain_text("signer")
    labels = page.locator("#editor thead").first if viewport == DESKTOP else first
    for label in (BROAD, NARROW):
        expect(labels.get_by_text(label)).to_be_visible()
    assert fits(page)
    first.locator("td.failed a").click()
    expect(page.locator(".gap:visible").first).to_contain_text("sign")


@at_both_widths
def test_an_adopter_sees_how_broad_a_claim_is_and_what_is_safe_to_send(visit, matrix, viewport):
    page = visit(matrix, viewport=viewport)
    narrow = row(page, NARROW).first
    expect(narrow).to_be_in_viewport(ratio=0.99)
    expect(narrow).to_contain_text("earns 1 of 10 roles, claims 1")
    expect(narrow.locator("td:visible")).to_contain_text(["not claimed"] * 3 + ["earned"] + ["not claimed"] * 6)
    page.get_by_role("link", name="What is safe to send").click()
    page.get_by_text("Which features of core-04").click()
    for feature, cells in {
        "subject ": ["✓ safe", "kept", "kept"],
        'dialog.encoding "base64url"': ["✓ safe", "kept", "kept"],
        "cc-02": ["✓ safe", "kept", "kept"],
        'dialog.type "recording-set"': ["not safe", "refused", "kept"],
        "encrypted ": ["not known", "not tested", "kept"],
    }.items():
        expect(row(page, feature).first.locator("td:visible")).to_contain_text(cells)
    expect(page.locator("tr:has(.safe):has(.not-tested, .partly, .refused, .altered)")).to_have_count(0)
    assert fits(page)
    page.get_by_role("link", name=re.compile(r"\d+ not safe")).first.click()
    row(page, 'dialog.type "recording-set"').locator("a").click()
    expect(page.locator(".gap:visible")).to_contain_text(["recording-set"])


def test_with_one_implementation_chosen_no_other_is_named(visit, matrix):
    page = visit(matrix)
    choose(page, of=NARROW)
    for tab in ("Requirements", "Heat map", "Gaps", "Compare"):
        page.get_by_role("link", name=tab).first.click()
        expect(page.locator(".current")).to_contain_text(NARROW, use_inner_text=True)
        expect(page.locator(".current")).not_to_contain_text(re.compile("vcon-lib|pydantic"), use_inner_text=True)
    expect(row(page, "encrypted ").first.locator("td:visible")).to_contain_text(["not known", "kept"])
    expect(row(page, "encrypted ").first.locator("td:visible")).to_have_count(2)


def test_an_implementation_of_an_older_draft_keeps_its_gaps_when_filtered_to_failed(visit, matrix, gaps_of):
    page, gaps = visit(matrix, "#view=editor"), gaps_of("pydantic-vcon")
    choose(page, of=OLDER, status="failed")
    expect(page.locator(".notice:visible")).to_contain_text("0.0.2 has no list of requirements")
    page.get_by_role("link", name=f"{OLDER} has {len(gaps)} gaps").click()
    expect_gaps(page, gaps)


def test_a_section_with_a_failed_requirement_is_failed_and_the_words_are_explained(visit, matrix):
    page = visit(matrix, "#view=editor")
    states = """rows => rows.map(row => {
        const section = row.querySelector("small a").textContent.slice(1);
        return byId("s_core-04_" + section).cells[1].className;
    })"""
    assert set(page.locator("#editor .row[id^=r_core-04]:has(.count + .failed)").evaluate_all(states)) == {"failed"}
    for tab, words in {"Requirements": ("implied", "advice"), "Heat map": ("unscored", "missed")}.items():
        page.get_by_role("link", name=tab).first.click()
        page.click(".current .terms summary")
        for word in words:
            expect(page.locator(f".current dt:text-is('{word}') + dd")).to_be_visible()


def test_the_address_keeps_the_view_the_filters_the_theme_and_the_open_row(visit, matrix):
    page = visit(matrix)
    page.click("#theme")
    page.get_by_role("link", name="Gaps").first.click()
    choose(page, of=BROAD, harm="leniency")
    page.fill("#bar input", "party & tel")
    expect(page.locator("#scope")).to_contain_text("Filtered to 0 of")
    page.fill("#bar input", "PARTY.tel")
    page.locator(".gap:visible > summary").first.click()
    expect(page).to_have_url(re.compile("&g_vcon-lib~"))
    scope, opened = page.inner_text("#scope"), page.get_attribute(".gap[open]", "id")
    # Mail and chat programs escape the tilde.
    link = "#" + page.url.partition("#")[2].replace("~", "%7E")
    for arrive in (page.reload, lambda: visit(matrix, link)):
        arrive()
        expect(page.locator("#scope")).to_have_text(scope)
        expect(page.locator("[name=harm]")).to_have_value("leniency")
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        expect(page.locator(".gap[open]")).to_have_id(opened)
        expect(page.locator(".gap[open] > summary")).to_be_in_viewport()


def test_a_printout_is_light_and_says_that_it_is_filtered(visit, matrix):
    page = visit(matrix, "#view=maintainer&harm=unsafe&theme=dark")
    page.emulate_media(media="print")
    expect(page.locator("#scope output")).to_have_text(re.compile(r"Filtered to \d of \d+ gaps \(harm: unsafe\)"))
    expect(page.locator("#scope output")).to_be_visible()
    expect(page.locator("[name=harm]")).to_be_hidden()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_the_keyboard_reaches_the_search_and_never_loses_its_place(visit, matrix):
    page = visit(matrix, "#view=maintainer")
    for _ in range(6):
        page.keyboard.press("Tab")
    expect(page.locator("#bar input")).to_be_focused()
    rows = page.locator(".gap")
    page.goto(f"{page.url.partition('#')[0]}#{rows.nth(30).get_attribute('id')}")
    expect(rows.nth(30).locator("summary")).to_be_focused()
    for key, index in (("j", 31), ("k", 30), ("k", 29)):
        page.keyboard.press(key)
        expect(rows.nth(index).locator("summary")).to_be_focused()
    is_clear = "document.activeElement.getBoundingClientRect().top >= byId('bar').getBoundingClientRect().bottom"
    for _ in range(12):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(is_clear)
    page.keyboard.press("/")
    page.keyboard.type("JWS.header.required")
    page.keyboard.press("Enter")
    expect(page.locator("summary:focus")).to_contain_text("§5.2.1")
    page.keyboard.press("Escape")
    expect(page.locator("#scope")).to_be_hidden()


def test_it_reads_without_javascript(visit, matrix):
    page = visit(matrix, java_script_enabled=False)
    expect(page.locator(".view:visible")).to_have_count(4)
    expect(page.locator("#bar")).to_be_hidden()
    page.locator("#adopter td.failed a").first.click()
    expect(page.locator("article:target h2")).to_be_in_viewport()
    page.locator(".gap > summary").first.click()
    expect(page.locator(".gap[open] .command")).to_be_visible()


def test_markup_stays_text(visit, tmp_path):
    path = tmp_path / "hostile.html"
    path.write_text(html.render(views_of([hostile()])), "utf-8")
    page = visit(path, "#view=heat-map")
    page.locator(".heat td.failed a").last.click()
    gap = page.locator(".gap:visible").first
    gap.locator("summary").click()
    expect(gap).to_contain_text(SHOWN)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(element => '#' + element.id)")
    assert len(ids) == len(set(ids))
    assert {link for link in links if not link.startswith(("https://", "data:application/", "#view="))} <= set(ids)
    with page.expect_download() as download:
        gap.locator(".save").first.click()
    assert download.value.path().read_bytes() == MARKUP.encode() + b"\xff"
