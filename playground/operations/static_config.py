from django.contrib.staticfiles import apps


class StaticFilesConfig(apps.StaticFilesConfig):
    # Of the files that django-htmx and allauth bring, the pages use only htmx-2.min.js.
    ignore_patterns = [
        *apps.StaticFilesConfig.ignore_patterns,
        "django_htmx/ext/*",
        "django_htmx/*-4.*",
        "django_htmx/htmx-2.js",
        "django_htmx/django-htmx.js",
        "account/js/*",
    ]
