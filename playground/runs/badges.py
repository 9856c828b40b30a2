"""What the list of conversations says of each thread: "running", "unseen", or nothing."""

from playground.core.live import push
from playground.core.prepared import prepared
from playground.gemini.reply import Status
from playground.runs.models import Run

_THREADS = Run.objects.filter(purpose="").values_list("turn__thread_id", flat=True)
_unseen_threads = prepared(lambda user_id: _THREADS.filter(user=user_id, is_unseen=True))
running_threads = prepared(lambda user_id: _THREADS.filter(user=user_id, status=Status.RUNNING))
"""A thread's id for each of a user's running replies."""


def badges_of(user_id: int) -> dict[int, str]:
    return dict.fromkeys(_unseen_threads(user_id), "unseen") | dict.fromkeys(running_threads(user_id), "running")


def badge_push(run: Run) -> dict[str, str]:
    """For the run's user, when it has started by itself or has ended."""
    if run.is_running:
        return push(thread=run.turn.thread_id, badge="running")
    return push(ended=run.pk, thread=run.turn.thread_id, badge="unseen" if run.is_unseen else "")
