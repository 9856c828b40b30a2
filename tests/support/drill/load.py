"""The users at work, while faults come and go."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random

from tests.support.drill import evaluations
from tests.support.drill.record import Record
from tests.support.drill.users import AGAIN_SECONDS, PATIENCE_SECONDS, User

NAMES = ["ada", "bo", "cy", "di"]
MANNERS = ["steady"] * 6 + ["draws", "draws", "floods", "stalls", "resets", "garbage"]
# These keep the drill within what an inbox takes and keeps.
SECONDS_BETWEEN_DELIVERIES = 0.5
MOST_DELIVERIES_EACH = 900


class Load:
    def __init__(self, seed, servers, upstream, receiver):
        self.seed, self.servers, self.upstream, self.receiver = seed, servers, upstream, receiver
        self.record = Record()
        # With two servers, half of the users have them the other way round.
        self.users = [
            User(name, servers[:: -1 if at % 2 else 1], upstream, receiver, self.record)
            for at, name in enumerate(NAMES)
        ]
        self._evaluations = evaluations.prepare(servers[0], NAMES[0])
        self.manner = None
        """While it is set, every prompt is of this manner."""
        self._is_over = False
        self._work = []

    @contextmanager
    def running(self):
        with ThreadPoolExecutor(2 * len(self.users)) as threads:
            self._work = [threads.submit(job, user) for user in self.users for job in (self._talk, self._receive)]
            try:
                yield
                self._is_over = True
                self.until(lambda: all(work.done() for work in self._work), "the last replies end")
            finally:
                self._is_over = True
                for user in self.users:
                    user.is_leaving = True

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            is_met = condition()
            for work in self._work:
                if work.done():
                    work.result()
            if is_met:
                return
            assert time.monotonic() < deadline, f"Waited in vain until {what}. {[u.latest for u in self.users]}"
            time.sleep(0.05)

    def until_all_are_served(self):
        """Each user sends a new prompt and sees it end, and deliveries are taken."""
        prompts, deliveries = len(self.record.accepted), len(self.record.acknowledged)

        def served():
            return {each.username for each in self.record.accepted[prompts:] if each.status_seen}

        self.until(lambda: len(served()) == len(self.users), "every user gets a reply")
        self.until(lambda: len(self.record.acknowledged) > deliveries, "a delivery is acknowledged")

    @contextmanager
    def replies_held(self, manner="steady"):
        """Gives a reply of each user's that is waiting at its middle, so that a fault cannot miss."""
        self.manner, earlier = f"{manner} held", {reply.run for reply in self.record.accepted}
        self.upstream.may_go_on.clear()

        def is_held(reply):
            return reply and reply.run not in earlier and " held " in reply.prompt and reply.saw_middle

        try:
            self._start_an_evaluation()
            self.until(lambda: all(is_held(user.latest) for user in self.users), "every user's reply is held")
            self.manner = None
            yield [user.latest for user in self.users]
        finally:
            self.upstream.may_go_on.set()

    def _start_an_evaluation(self):
        number = len(self.record.evaluations)
        self.record.evaluations.append(id := self._evaluations[number])
        assert self.users[0].bench.http.post(f"/evaluations/{id}/resume/").status_code < 400
        self.until(lambda: f"steady held cell-{number}-0" in self.upstream.prompts, "an evaluation starts")

    def _talk(self, user):
        chance, position = Random(f"{self.seed} {user.name}"), user.new_position()
        while not self._is_over:
            manner, has_file, starts_over = chance.choice(MANNERS), chance.random() < 0.2, chance.random() < 0.4
            if has_file:
                user.upload()
            position = user.new_position() if starts_over else position
            if accepted := user.send(self.manner or manner, position):
                user.latest = accepted
                user.watch(accepted)
            time.sleep(AGAIN_SECONDS)

    def _receive(self, user):
        for _ in range(MOST_DELIVERIES_EACH):
            if self._is_over:
                return
            started = time.monotonic()
            user.be_delivered_to()
            # A slow machine gets fewer, or the faults would never get their turn.
            time.sleep(max(SECONDS_BETWEEN_DELIVERIES, 4 * (time.monotonic() - started)))
