"""Telling a visitor's open pages that their thread has changed."""

from playground.core.live import push, send_after_commit


def visitor_group(visitor_key: str) -> str:
    return f"visitor.{visitor_key}"


def announce_change(visitor_key: str) -> None:
    send_after_commit(visitor_group(visitor_key), push(visit=True))
