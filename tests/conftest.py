import shutil
import uuid

import pytest
from django.core.cache import cache
from django.db import connection

from tests.support.browser import launched_browser, watched_page
from tests.support.databases import ON_POSTGRES, postgres_database
from tests.support.server import PASSWORD, ROOT, Server, migrated_database, migrated_folder, shared_folder

STORING_NOTHING = {"gemini", "rendering", "sandbox", "snippets"}


def pytest_configure():
    # Before the workers start, so that they inherit it.
    shared_folder()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_collection_modifyitems(items):
    """Run browser tests last: once started, Playwright keeps an event loop running in the main thread.

    That would break async tests and the ORM. Workers under xdist take their tests in this order too.
    """
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
        if _may_use_a_database(item):
            item.add_marker(pytest.mark.database)
    result = yield
    items.sort(key=lambda item: item.get_closest_marker("browser") is not None)
    return result


def _may_use_a_database(item):
    if item.get_closest_marker("django_db") or {"db", "transactional_db", "server", "own_server"} & {
        *item.fixturenames
    }:
        return True
    # A Server that a test makes for itself needs a folder.
    return "tmp_path_factory" in item.fixturenames and item.path.parent.name not in STORING_NOTHING


@pytest.fixture(scope="session")
def django_db_setup():
    """A copy of the database that was migrated once for all workers. Both are thrown away at exit."""
    name = connection.settings_dict["NAME"]
    if ON_POSTGRES:
        postgres_database(name, migrated_database())
    else:
        for file in migrated_folder().glob("playground.sqlite3*"):
            shutil.copy(file, name.parent)


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner", password=PASSWORD)


@pytest.fixture
def outsider(django_user_model):
    return django_user_model.objects.create_user("outsider", password=PASSWORD)


@pytest.fixture
def administrator(django_user_model):
    return django_user_model.objects.create_superuser("administrator", password=PASSWORD)


@pytest.fixture(scope="session")
def recordings():
    folder = ROOT.parent / "shared" / "recordings"
    if not folder.is_dir():
        pytest.skip("The recorded exchanges are not at ../shared/recordings, beside the checkout.")
    return folder


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared by every test, so make users of your own on it."""
    with Server(tmp_path_factory.mktemp("server") / "data") as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    """Has no accounts, and may be stopped, killed and started again."""
    with Server(tmp_path / "data") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with launched_browser() as chromium:
        yield chromium


@pytest.fixture
def username(server):
    """A new administrator on the shared server."""
    name = f"user-{uuid.uuid4().hex[:8]}"
    server.create_user(name, admin=True)
    return name


@pytest.fixture
def page(browser, server, username):
    with watched_page(browser, server, username) as opened:
        yield opened
