"""The product's settings for tests that run in this process, in a data folder of their own."""

import atexit
import os
import shutil
import tempfile

from tests.support.environment import is_ambient

for name in [name for name in os.environ if is_ambient(name) and name != "DJANGO_SETTINGS_MODULE"]:
    del os.environ[name]
os.environ["PLAYGROUND_DATA_DIR"] = tempfile.mkdtemp(prefix="playground-tests-")
os.environ["PLAYGROUND_LOG_DETAILS"] = "1"
atexit.register(shutil.rmtree, os.environ["PLAYGROUND_DATA_DIR"], ignore_errors=True)

from playground.settings import *

# A file, because threads share an in-memory database under other locking rules.
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT.mkdir()
HOST_NAMES.append("testserver")
