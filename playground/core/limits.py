"""Every stated limit. docs/limits.md explains them to users."""

MEGABYTE = 1024 * 1024

FORM_BYTES = 32 * MEGABYTE
PROMPT_CHARACTERS = 2_000_000
RUNS_AT_ONCE_PER_USER = 32
SOCKET_MESSAGE_BYTES = 4096
