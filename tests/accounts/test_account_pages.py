from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.server import PASSWORD


def assert_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_from_the_setup_link_to_a_second_user(browser, own_server):
    with watched_page(browser, own_server) as page:

        def create(name):
            assert_accessible(page)
            page.get_by_label("Username").fill(name)
            page.get_by_label("Password", exact=True).fill(PASSWORD)
            page.get_by_label("Password again").fill(PASSWORD)
            page.get_by_role("button", name="Create account").click()

        page.goto(own_server.setup_link)
        create("ada")
        expect(page).to_have_url(f"{own_server.url}/", timeout=30_000)
        page.goto("/accounts/")
        assert_accessible(page)
        page.get_by_role("link", name="Administration").click()
        assert_accessible(page)
        page.get_by_role("link", name="New account").click()
        create("grace")
        page.get_by_role("link", name="Account", exact=True).click()
        page.get_by_role("button", name="Sign out").click()
        page.goto("/accounts/")
        assert_accessible(page)
        page.get_by_label("Username").fill("grace")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("heading", name="grace")).to_be_visible(timeout=30_000)


def test_the_theme_applies_at_once_and_lasts(page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.goto("/accounts/")
    light = background()
    page.get_by_label("Dark").check()
    dark = background()
    page.reload()
    assert background() == dark != light
    expect(page.get_by_label("Dark")).to_be_checked()
    page.get_by_label("System").check()
    page.reload()
    assert background() == light
