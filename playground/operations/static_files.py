"""Collecting static files into the data folder, and serving them from there."""

import hashlib
import os
import shutil
from wsgiref.headers import Headers

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from servestatic import ServeStaticASGI

from playground.core.middleware.headers import CONTENT_SECURITY_POLICY
from playground.operations.asgi_types import Application
from playground.operations.static_config import StaticFilesConfig


def collect_if_changed() -> None:
    stamp = settings.STATIC_ROOT / "fingerprint"
    fingerprint = _fingerprint()
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    stamp.unlink(missing_ok=True)
    shutil.rmtree(settings.STATIC_ROOT, ignore_errors=True)
    call_command("collectstatic", interactive=False, verbosity=0)
    stamp.touch(mode=0o600)
    stamp.write_text(fingerprint)


def with_static_files(application: Application) -> Application:
    """Answer for static files before Django is involved."""
    served: Application = ServeStaticASGI(
        application,
        root=settings.STATIC_ROOT,
        prefix=settings.STATIC_URL,
        max_age=0,
        allow_all_origins=False,
        immutable_file_test=ServeStaticASGI.DEFAULT_IMMUTABLE_FILE_TEST.pattern,
        add_headers_function=_add_security_headers,
    )
    return served


def _add_security_headers(headers: Headers, path: str, url: str) -> None:
    headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    headers["X-Content-Type-Options"] = "nosniff"
    headers["Referrer-Policy"] = settings.SECURE_REFERRER_POLICY


def _fingerprint() -> str:
    digest = hashlib.sha256()
    for finder in finders.get_finders():
        for name, storage in sorted(finder.list(StaticFilesConfig.ignore_patterns), key=lambda found: found[0]):
            with storage.open(name) as file:
                digest.update(os.fsencode(name) + hashlib.sha256(file.read()).digest())
    return digest.hexdigest()
