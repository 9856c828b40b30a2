import errno
import logging

from playground.core.logs import DiscreetFormatter

PRIVATE = "a key or a prompt"


def logged(error):
    try:
        raise error
    except Exception:
        record = logging.makeLogRecord({"msg": "It failed", "exc_info": (type(error), error, error.__traceback__)})
    return DiscreetFormatter().format(record)


def test_an_error_is_logged_with_its_place_and_kind_but_no_values():
    error = ValueError(PRIVATE)
    error.__cause__ = ExceptionGroup(PRIVATE, [KeyError(PRIVATE)])
    text = logged(error)
    assert PRIVATE not in text
    assert all(part in text for part in ("It failed", "test_logs.py", "ValueError", "KeyError"))


def test_a_fault_of_the_machine_is_spelled_out():
    assert logged(OSError(errno.ENOSPC, "No space left on device", PRIVATE)).endswith("No space left on device")


def test_the_token_in_an_inboxs_path_is_hidden():
    record = logging.makeLogRecord({"msg": "%s: %s", "args": ("Internal Server Error", "/webhooks/in/a-B_1/")})
    assert DiscreetFormatter().format(record) == "Internal Server Error: /webhooks/in/[hidden]/"
