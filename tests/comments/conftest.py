from tests.support.shared_conversation import shared  # noqa: F401
