"""Chromium through Playwright, with pages that must not raise an error or break their policy."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => {
  reportError(new Error(`CSP violation: ${event.violatedDirective} ${event.blockedURI} ${event.sourceFile}`));
});
"""


def chromium_on_path():
    # The headless shell opens a page for a third of the CPU.
    return next(filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser"))), None)


@contextmanager
def launched_browser():
    with sync_playwright() as playwright:
        if not chromium_on_path() and not Path(playwright.chromium.executable_path).exists():
            pytest.skip("There is no Chromium. scripts/test installs one.")
        yield playwright.chromium.launch(executable_path=chromium_on_path())


@contextmanager
def watched_page(browser, server, username=None, **context_options):
    """A page in a context of its own, signed in if a user is named. Relative URLs lead to the server."""
    problems = []
    with browser.new_context(base_url=server.url, **context_options) as context:
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("weberror", lambda problem: problems.append(problem.error.message))
        if username:
            cookies = server.cookies(username).items()
            context.add_cookies([{"name": name, "value": value, "url": server.url} for name, value in cookies])
        yield context.new_page()
    assert problems == [], problems
