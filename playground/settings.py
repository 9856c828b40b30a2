"""Django's settings. docs/configuration.md describes the environment variables."""

import os
import socket
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from platformdirs import user_data_path

from playground.accounts.oidc.config import configured_provider
from playground.core import limits
from playground.core.cluster import config as cluster
from playground.core.data_folder import DataFolder
from playground.core.hosts import public_origin

env = environ.Env()

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
INSTALLED = (PACKAGE_DIR / "templates").is_dir()
ROOT_DIR = PACKAGE_DIR if INSTALLED else PACKAGE_DIR.parent

_default_data_dir = user_data_path("gemini-playground", appauthor=False) if INSTALLED else ROOT_DIR / "data"
_data = DataFolder(Path(env.str("PLAYGROUND_DATA_DIR", default="") or _default_data_dir))
DATA_DIR = _data.path
SECRET_KEY = cluster.secret_key(env.str("PLAYGROUND_SECRET_KEY", default="")) or _data.secret_key
ENCRYPTION_KEYS = cluster.encryption_keys(env.str("PLAYGROUND_ENCRYPTION_KEYS", default="")) or _data.encryption_keys

DEBUG = False

PUBLIC_URL = public_origin(env.str("PLAYGROUND_PUBLIC_URL", default=""))
# Where this process answers. `serve` fills it in.
LISTENING_URL = ""
# KnownHostMiddleware does the checking: it admits these names and any IP address.
ALLOWED_HOSTS = ["*"]
HOST_NAMES = [".localhost", socket.gethostname(), *filter(None, [urlsplit(PUBLIC_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
TRUSTED_PROXIES = env.str("PLAYGROUND_TRUSTED_PROXIES", default="127.0.0.1,::1" if PUBLIC_URL else "")
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SESSION_COOKIE_SECURE else 0
# These look for Django's own middleware by name. Subclasses stand in for two, and the CSP for X-Frame-Options.
SILENCED_SYSTEM_CHECKS = ["security.W001", "security.W002", "security.W003"]
# With "no-referrer", Django would refuse plain form posts.
SECURE_REFERRER_POLICY = "same-origin"
CSRF_FAILURE_VIEW = "playground.accounts.expiry.csrf_failure"

INSTALLED_APPS = [
    # First, so that its `runserver` replaces Django's.
    "playground.operations",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "playground.operations.static_config.StaticFilesConfig",
    "django.forms",
    "django_htmx",
    "template_partials",
    "allauth",
    "allauth.account",
    "playground.core",
    "playground.audit",
    "playground.accounts",
    "playground.teams",
    "playground.connections",
    "playground.files",
    "playground.schemas",
    "playground.runs",
    "playground.conversations",
    "playground.comments",
    "playground.sharing",
    "playground.presenting",
    "playground.visitors",
    "playground.webhooks",
    "playground.workbench",
    "playground.branching",
    "playground.compare",
    "playground.inspector",
    "playground.snippets",
    "playground.transfer",
    "playground.search",
    "playground.usage",
    "playground.prompts",
    "playground.datasets",
    "playground.evaluations",
    "playground.gateway",
]

MIDDLEWARE = [
    "playground.core.middleware.inline.SecurityMiddleware",
    "playground.core.middleware.headers.DefaultHeadersMiddleware",
    "playground.core.middleware.host.KnownHostMiddleware",
    "playground.core.middleware.inline.CompressHtmlMiddleware",
    "playground.core.middleware.time_zone.TimeZoneMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "playground.core.middleware.inline.SessionMiddleware",
    "playground.core.middleware.inline.CsrfViewMiddleware",
    "playground.core.middleware.inline.AuthenticationMiddleware",
    "playground.accounts.middleware.LoginRequiredMiddleware",
    "playground.core.middleware.inline.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "playground.urls"
CHANNEL_LAYERS = {"default": {"BACKEND": "playground.core.layer.LocalChannelLayer"}}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "playground.accounts.context.oidc_label",
            ],
        },
    },
]
FORM_RENDERER = "playground.core.forms.FormRenderer"
SESSION_ENGINE = "playground.accounts.session_store"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

DATABASES = {
    "default": {
        "ENGINE": "playground.core.sqlite",
        "NAME": _data.database,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Failed sign-ins are counted here. At the default of 300 entries, a run of made-up names would evict the counts.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 50_000}}}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "playground.accounts.adapter.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
# Only failures count, so a team that shares one address can all sign in at once.
ACCOUNT_RATE_LIMITS = {"login": None, "login_failed": "20/m/ip,5/5m/key", "oidc": "120/m/ip"}

OIDC = configured_provider(os.environ)
# Without a provider these apps are not even imported. With one, `serve` finds their migrations and applies them.
if OIDC:
    INSTALLED_APPS += ["allauth.socialaccount", "allauth.socialaccount.providers.openid_connect"]
    SOCIALACCOUNT_PROVIDERS = OIDC.allauth_settings()
    SOCIALACCOUNT_ADAPTER = "playground.accounts.oidc.adapter.IdentityAdapter"

STATIC_URL = "/static/"
STATIC_ROOT = _data.static
STATICFILES_DIRS = [ROOT_DIR / "static"]
# Brotli would add seconds to a first start to save a few kilobytes, once.
SERVESTATIC_USE_BROTLI = SERVESTATIC_USE_ZSTD = False
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "playground.operations.static_storage.HashedStorage"},
}
MEDIA_ROOT = _data.files
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.FORM_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = limits.IMPORT_FILES

if DATABASE_URL := env.str("DATABASE_URL", default="").strip():
    DATABASES["default"] = cluster.postgresql(DATABASE_URL, env.int("PLAYGROUND_DATABASE_CONNECTIONS", default=20))
if REDIS_URL := env.str("REDIS_URL", default="").strip():
    CHANNEL_LAYERS["default"], CACHES["default"] = cluster.redis(REDIS_URL)
if S3_URL := env.str("PLAYGROUND_S3_URL", default="").strip():
    STORAGES["default"] = cluster.s3(S3_URL)
# With both, other processes may be serving too. Otherwise this one has everything to itself.
IS_CLUSTERED = bool(DATABASE_URL and REDIS_URL)
# How long a process may be silent before the others take over its work.
LEASE_SECONDS = env.float("PLAYGROUND_LEASE_SECONDS", default=30)

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English")]
TIME_ZONE = "UTC"

_log_details = env.bool("PLAYGROUND_LOG_DETAILS", default=False)
_log_formatter = "logging.Formatter" if _log_details else "playground.core.logs.DiscreetFormatter"
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": _log_formatter,
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    # Below WARNING, libraries log the URLs that they call.
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "django.security": {"level": "WARNING"}},
}
if env.bool("PLAYGROUND_LOG_JSON", default=False):
    LOGGING["formatters"] = {"line": {"()": "playground.core.logs.JsonFormatter", "inner": _log_formatter}}
    LOGGING["loggers"]["playground.operations.monitoring.run_log"] = {"level": "INFO"}

METRICS_TOKEN = env.str("PLAYGROUND_METRICS_TOKEN", default="").strip()
