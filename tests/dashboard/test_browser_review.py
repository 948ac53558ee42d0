"""Reviewing, correcting and deciding in Chromium, and what axe finds on every page."""

from archive import zone_of
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from stampwise.store.accounts import find_user, invite
from stampwise.store.cases import load_case
from stampwise.store.decisions import decide

OVERSTAY = ["BORIS", "in 2019-01-10", "out 2019-05-20"]
TABLET = {"width": 768, "height": 1024}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def editor(page, title):
    expect(page.get_by_role("dialog", name=title)).to_be_visible()
    return page.get_by_role("dialog")


def shows(page, finding):
    expect(page.locator(".finding h3").first).to_contain_text(finding)


def heading(page, name):
    expect(page.get_by_role("heading", level=1)).to_contain_text(name)
    page.wait_for_load_state()


def test_a_queue_is_cleared_from_the_keyboard_alone(page, visit, archive):
    archive.audit("boris", OVERSTAY)
    archive.audit("cleo", ["CLEO", "in 2019-04-01"])
    visit("/")
    press(page, "?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Take the next case")
    press(page, "Escape", "n")
    heading(page, "BORIS")

    press(page, "f", "f")
    expect(page.locator(".readings .chosen")).to_contain_text("2019-05-20")
    press(page, "e")
    editor(page, "Stamp 1 on scan 3")
    page.keyboard.type("20.2.2019\n")
    shows(page, "Nothing to look at")
    expect(page.locator(".readings .chosen")).to_be_focused()
    press(page, "k", "x")
    shows(page, "Missing entry")
    press(page, "u")
    shows(page, "Nothing to look at")
    page.keyboard.type("1The date was misread.\n")

    heading(page, "CLEO")
    press(page, "a")
    editor(page, "A crossing")
    page.keyboard.type("2019-04-09")
    press(page, "Tab")
    page.keyboard.type("France")
    press(page, "Tab", "ArrowRight", "Tab")
    page.keyboard.type("Boarding pass\n")
    expect(page.locator(".trips tbody")).to_contain_text("2019-04-09 proof")
    press(page, "3", "Enter")
    expect(page.get_by_text("No other case in this queue")).to_be_visible()
    decisions = [(case["decision"]["verdict"], case["decision"]["note"]) for case in archive.cases()]
    assert decisions == [("cleared", "The date was misread."), ("escalated", "")]

    heading(page, "Cases")
    page.keyboard.type("/kleo\n")
    expect(page.locator("#found a")).to_be_focused()
    assert "kleo" not in page.url
    press(page, "Enter")
    heading(page, "CLEO")


def test_a_missed_stamp_is_drawn_on_an_enlarged_and_turned_scan(page, visit, archive):
    archive.audit("boris", [*OVERSTAY[:2], "blank"])
    visit("/cases/1")
    sheet = page.locator("#page-3")
    sheet.get_by_role("button", name="Enlarge").click()
    press(page, "r", "+", "d")
    corners = "leaf => [[3, 1], [5, 3]].map(at => new DOMPoint(...at).matrixTransform(leaf.getScreenCTM()).toJSON())"
    start, end = sheet.locator(".leaf").evaluate(corners)
    page.mouse.move(start["x"], start["y"])
    page.mouse.down()
    page.mouse.move(end["x"], end["y"])
    page.mouse.up()
    form = editor(page, "A missed stamp")
    form.get_by_label("Date").fill("20 Jan 2019")
    form.get_by_label("Country").fill("Spain")
    form.get_by_label("Exit").check()
    form.get_by_role("button", name="Save").click()
    expect(page.locator(".enlarged .readings")).to_contain_text("2019-01-20 · ESP")
    (case,) = archive.cases()
    assert (case["state"], case["pages"][2]["stamps"][0]["box"]) == ("clear", [3, 1, 5, 3])

    press(page, "d", *["Shift+ArrowLeft", "Shift+ArrowDown"] * 6, "Enter")
    editor(page, "A missed stamp")


def test_a_stale_edit_is_refused_and_can_be_sent_again(page, visit, archive, store):
    archive.audit("unknown", ["smudge"])
    visit("/cases/1")
    page.get_by_label("Note").fill("Half a thought")
    page.get_by_role("button", name="Edit", exact=True).click()
    form = editor(page, "The MRZ")
    form.get_by_label("Its lines").fill("\n".join(zone_of("EMIL").lines).lower())
    decide(store, 1, "escalated", version=1, user_id=1)
    form.get_by_role("button", name="Save").click()
    expect(form.get_by_role("alert")).to_contain_text("changed while you were looking")
    expect(page.locator(".history")).to_contain_text("Escalated")
    assert load_case(store, 1).corrections == []

    form.get_by_role("button", name="Save").click()
    heading(page, "EMIL")
    expect(page.get_by_label("Note")).to_have_value("Half a thought")


def test_a_case_is_split_and_merged_again_on_a_tablet(page, visit, archive):
    archive.audit("boris", OVERSTAY)
    page.set_viewport_size(TABLET)
    visit("/cases/1")
    page.locator("#page-3").get_by_role("button", name="Move").click()
    editor(page, "Move").get_by_label("A new case").check()
    press(page, "Enter")
    shows(page, "Missing exit")
    page.get_by_role("link", name="case 2").click()

    heading(page, "out 2019-05-20")
    page.get_by_role("button", name="Move, merge or split").click()
    form = editor(page, "Move")
    form.get_by_label("All, which merges").check()
    form.get_by_label("Search").fill("Borris")
    form.get_by_label("QUILLMERE, BORIS").check()
    form.get_by_role("button", name="Move").click()
    heading(page, "BORIS")
    assert archive.contents() == [OVERSTAY]


def test_axe_finds_nothing_serious_and_every_page_fits_a_tablet(page, visit, app, archive, store):
    archive.audit("boris", [*OVERSTAY, "abroad 2019-06-01 0 1", "junk"])
    archive.audit("cleo", ["CLEO", "in 2019-04-01"])
    decide(store, 2, "escalated", "See the ticket.", version=1, user_id=1)
    page.set_viewport_size(TABLET)
    problems = []

    def check(name, within=None):
        for violation in Axe().run(page, within).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                problems.append((name, violation["id"], [node["target"] for node in violation["nodes"]]))
        if page.evaluate("document.documentElement.scrollWidth") > TABLET["width"]:
            problems.append((name, "too wide"))

    client = app.test_client()
    client.set_cookie(*(page.context.cookies()[0][key] for key in ("name", "value")))
    rules = [rule for rule in app.url_map.iter_rules() if "GET" in rule.methods and "/api/" not in rule.rule]
    by_id = [rule for rule in rules if rule.arguments <= {"case_id", "batch_id"}]
    paths = [rule.build(dict.fromkeys(rule.arguments, 1))[1] for rule in by_id]
    pages = [
        path for path in paths if (got := client.get(path)).status_code != 302 and got.data.startswith(b"<!doctype")
    ]
    assert {"/", "/cases/1", "/batches/1", "/upload"} <= set(pages)
    stamp = "/cases/1/pages/4/stamps/1-1-7-3"
    token = invite(store, "Front desk", "uploader", by=find_user(store, "An administrator"))
    pages += ["/accounts/2", f"/welcome/{token}"]
    for path in [*pages, f"{stamp}/teach?country=THA&direction=entry", f"{stamp}/evidence", "/cases/2"]:
        visit(path)
        check(path)

    for keys in ["?", "je", "je", "a", "m"]:
        press(page, *keys)
        expect(page.get_by_role("dialog")).to_be_visible()
        check(keys, "dialog[open]")
        press(page, "Escape")
    for path, label, button in [("/accounts", "Name", "Invite"), ("/account", "What it is for", "Create token")]:
        visit(path)
        page.get_by_label(label).fill("Scanner")
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("button", name="Copy")).to_be_visible()
        check(button)
    page.context.clear_cookies()
    visit("/login")
    check("/login")
    assert problems == []
