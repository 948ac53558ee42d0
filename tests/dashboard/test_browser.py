"""An auditor's visits, in Chromium, against a real `stampwise serve`."""

from contextlib import contextmanager

from browsing import NAME, PASSWORD, violations
from commands import write_pages
from playwright.sync_api import expect


def drop(page, *paths):
    """Real files from the desktop, which a scripted event cannot carry."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 640, "y": 300, "data": data})


@contextmanager
def first_start(operator, page, *options):
    with operator.start("serve", "--port", "0", *options) as serve:
        page.goto(serve.said(r"(http://\S+/setup/\S+)\n")[1])
        yield
        page.goto("about:blank")  # before the server stops, so that no request is cut short


def create_account(page):
    page.get_by_label("Name").fill(NAME)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def test_first_start_upload_queue_and_case(operator, archive, page, tmp_path):
    archive.audit("boris", ["BORIS", "in 2019-01-10", *(f"blank {number}" for number in range(20)), "out 2019-05-20"])
    folder = tmp_path / "box"
    write_pages(folder / "unknown", 2)
    (folder / "unknown/p3.png").write_text("no image")

    with first_start(operator, page):
        assert violations(page) == []
        create_account(page)

        page.get_by_role("link", name="Upload", exact=True).click()
        page.wait_for_load_state()
        page.locator("#folder").set_input_files(folder)
        expect(page.get_by_role("heading", name="3 files")).to_be_visible()
        page.get_by_role("button", name="Choose again").click()
        drop(page, folder)
        page.get_by_role("button", name="Upload and audit").click()
        expect(page.get_by_role("heading", name="Done")).to_be_visible()
        expect(page.get_by_text("3 of 3 pages · 1 unreadable")).to_be_visible()
        expect(page.get_by_role("row", name="box/unknown/p3.png")).to_contain_text("none of the formats")

        page.get_by_role("link", name="Cases", exact=True).click()
        expect(page.locator("tbody a")).to_have_text(["QUILLMERE, BORIS", "box/unknown"])
        page.get_by_role("link", name="QUILLMERE, BORIS").click()

        last = page.locator(".sheet").last
        expect(page.locator("#image-1 image.screen")).to_be_attached()
        assert page.locator("#image-16").count() == 0
        page.locator(".finding", has_text="Overstay").get_by_role("link", name="Exit").click()
        expect(last.locator(".mark.suspicion.chosen")).to_be_in_viewport()
        expect(last.locator(".readings .chosen")).to_contain_text("2019-05-20")

        page.get_by_label("Only evidence").check()
        expect(page.locator(".sheet:visible")).to_have_count(2)
        page.set_viewport_size({"width": 768, "height": 1024})
        assert page.evaluate("document.documentElement.scrollWidth") <= 768

        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_design_is_previewed_taught_and_undone(operator, archive, page):
    archive.audit("anna", ["ANNA", "abroad 2019-03-01 0 1"])
    archive.audit("boris", ["BORIS", "abroad 2019-04-01 0 0.9", "abroad 2019-05-01 1 1"])

    with first_start(operator, page):
        create_account(page)
        page.get_by_role("link", name="QUILLMERE, ANNA").click()
        case_url = page.url
        page.get_by_role("link", name="Teach this design").click()
        page.get_by_label("Country").fill("Thailand")
        page.get_by_label("Entry").check()
        page.get_by_role("button", name="Preview").click()

        filled = page.get_by_role("region", name="Would be filled")
        expect(filled).to_contain_text("2 stamps in 2 cases")
        expect(filled.locator("strong")).to_have_text(["89% alike", "100% alike"])
        page.wait_for_function("() => [...document.images].every((image) => image.naturalWidth)")
        page.get_by_role("button", name="Teach as THA entry").click()
        expect(page.locator(".readings .chosen")).to_contain_text("2019-03-01 · THA")

        page.get_by_role("link", name="design 1").click()
        expect(page.get_by_role("row", name="THA entry").get_by_role("cell").nth(2)).to_have_text("2")
        page.get_by_role("button", name="Undo").click()
        expect(page.get_by_role("heading", name="No design has been taught")).to_be_visible()
        page.goto(case_url)
        expect(page.get_by_text("Unsure: country, direction")).to_be_visible()


def test_a_colleague_is_invited_and_uploads_and_the_case_is_erased(operator, archive, page):
    folder = archive.folder("desk", ["ANNA", "in 2019-03-01", "out 2019-03-09"])
    (folder / ".notes.png").write_text("hidden")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])

    with first_start(operator, page, "--only", "web"):
        create_account(page)
        page.get_by_role("link", name="Accounts").click()
        page.get_by_label("Name").fill("Front desk")
        page.get_by_label("Role").select_option("Uploader")
        page.get_by_role("button", name="Invite").click()
        page.wait_for_load_state()
        page.get_by_role("button", name="Copy").click()
        expect(page.get_by_role("button", name="Copied")).to_be_visible()

        page.goto(page.evaluate("navigator.clipboard.readText()"))
        page.get_by_label("Password", exact=True).fill(PASSWORD)
        page.get_by_label("Password again").fill(PASSWORD)
        page.get_by_role("button", name="Save and sign in").click()
        expect(page.get_by_role("navigation").get_by_role("link")).to_have_text(["Batches", "Upload"])
        page.wait_for_load_state()
        drop(page, folder)
        expect(page.get_by_role("heading", name="3 files")).to_be_visible()
        held = []
        page.route("**/upload", lambda route: held.append(route), times=1)
        with page.expect_request("**/upload"):
            page.get_by_role("button", name="Upload and audit").click()
        expect(page.get_by_role("progressbar", name="Upload")).to_be_visible()
        held[0].continue_()
        expect(page.get_by_text("no dispatcher is running")).to_be_visible()
        archive.read()
        expect(page.get_by_role("heading", name="Done")).to_be_visible()

        page.get_by_role("button", name="Sign out").click()
        page.get_by_label("Name").fill(NAME)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="QUILLMERE, ANNA").click()
        page.get_by_role("link", name="Erase").click()
        page.get_by_label("Type the case's number").fill("1")
        page.get_by_role("button", name="Erase for good").click()
        expect(page.get_by_text("Case 1 is erased.")).to_be_visible()
        page.get_by_role("link", name="Trail").click()
        expect(page.get_by_role("row", name="Viewed")).to_contain_text("1 (erased)")
        expect(page.get_by_role("row", name="Uploaded")).to_contain_text("Front desk")
