from pathlib import Path


def write_whole(file: Path, content: bytes) -> None:
    """Write by way of a `.new` draft, so that a kill leaves the old content or the new. Only the owner may read it."""
    draft = file.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_bytes(content)
    draft.replace(file)
