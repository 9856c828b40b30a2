"""The product's settings for tests that run in this process, in a data folder of their own."""

import atexit
import os
import shutil
import tempfile

from tests.support.databases import ON_POSTGRES, postgres_url
from tests.support.environment import is_ambient

for name in [name for name in os.environ if is_ambient(name) and name != "DJANGO_SETTINGS_MODULE"]:
    del os.environ[name]
os.environ["PLAYGROUND_DATA_DIR"] = tempfile.mkdtemp(prefix="playground-tests-")
os.environ["PLAYGROUND_LOG_DETAILS"] = "1"
atexit.register(shutil.rmtree, os.environ["PLAYGROUND_DATA_DIR"], ignore_errors=True)
if ON_POSTGRES:
    os.environ["DATABASE_URL"] = postgres_url(f"test_{os.getpid()}")

from playground.settings import *

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT.mkdir()
HOST_NAMES.append("testserver")
