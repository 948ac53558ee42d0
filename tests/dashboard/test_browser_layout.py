from playwright.sync_api import expect

PHONE = {"width": 390, "height": 800}
CUT_OFF = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.className)"


def test_nothing_is_cut_off_on_a_phone(archive, page, visit):
    archive.audit("anna", ["ANNA", "in 2019-03-01", "out 2019-08-09"])
    page.set_viewport_size(PHONE)
    for path in ("/", "/cases/1", "/cases/1/report", "/overview", "/batches/1", "/export", "/upload", "/accounts/1"):
        visit(path)
        assert page.locator("html, .zone, .decision, .card:has(.cases)").evaluate_all(CUT_OFF) == [], path


def test_a_search_shows_its_filters_and_each_cases_number(archive, page, visit):
    archive.audit("anna", ["ANNA"])
    visit("/?finding=overstay")
    page.get_by_label("Search").fill("anna")
    expect(page.locator("#found")).to_contain_text("Case 1 ·")
    expect(page.get_by_label("Finding")).to_be_visible()


def test_an_escalations_note_is_on_the_first_screen(archive, page, visit):
    archive.audit("anna", ["ANNA", "in 2019-03-01", "out 2019-08-09"])
    visit("/cases/1")
    page.get_by_label("Escalate").check()
    page.get_by_label("Note").fill("Ask the consulate.")
    with page.expect_navigation():
        page.get_by_role("button", name="Decide and go on").click()
    visit("/cases/1")
    expect(page.get_by_text("escalated this case: Ask the consulate.")).to_be_in_viewport()
