"""What the list of conversations says of each thread: "running", "unseen", or nothing."""

from playground.core.live import push
from playground.gemini.reply import Status
from playground.runs.models import Run


def badges_of(user_id: int) -> dict[int, str]:
    threads = Run.objects.filter(user=user_id, purpose="").values_list("turn__thread_id", flat=True)
    unseen, running = threads.filter(is_unseen=True), threads.filter(status=Status.RUNNING)
    return dict.fromkeys(unseen, "unseen") | dict.fromkeys(running, "running")


def badge_push(run: Run) -> dict[str, str]:
    """For the run's user, when it has started by itself or has ended."""
    if run.is_running:
        return push(thread=run.turn.thread_id, badge="running")
    return push(ended=run.pk, thread=run.turn.thread_id, badge="unseen" if run.is_unseen else "")
