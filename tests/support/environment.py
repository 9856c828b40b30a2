import os

AMBIENT_PREFIXES = ("PLAYGROUND_", "GEMINI_", "GOOGLE_", "AIPROXY_", "DJANGO_", "AWS_", "DATABASE_URL", "REDIS_URL")


def is_ambient(name):
    """Whether a variable of the developer's own shell could change what the product does."""
    return name.upper().startswith(AMBIENT_PREFIXES) or name.upper().endswith("_PROXY")


def clean_environment():
    return {name: value for name, value in os.environ.items() if not is_ambient(name)}
