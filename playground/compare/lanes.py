"""A comparison's lanes, before its first run and after."""

from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.conversations.lanes import LETTERS, UNSENT, choose_lane, free_letter, place_of, places_of
from playground.conversations.live import tell_team
from playground.conversations.models import Conversation, FirstDraft, Lane, Seat
from playground.gemini.json_types import JsonObject
from playground.workbench.drafts import change_first_draft, first_draft, first_lanes, with_first_lanes


@dataclass(frozen=True)
class LaneView:
    """A lane as one person has it."""

    letter: str
    draft: JsonObject
    tip_id: int | None = None


class FirstLanes:
    """Until the first run, the lanes are part of the user's first draft."""

    conversation = None

    def __init__(self, user: User) -> None:
        self.user = user

    def all(self) -> list[LaneView]:
        return [LaneView(letter, draft) for letter, draft in first_lanes(self._draft()).items()]

    def choose(self, letter: str) -> None:
        change_first_draft(self.user, {}, letter)

    @transaction.atomic
    def add(self) -> None:
        draft = self._locked_draft()
        lanes = {letter or LETTERS[0]: settings for letter, settings in first_lanes(draft).items()}
        chosen = draft.get("lane", LETTERS[0])
        self._save(with_first_lanes(draft, lanes | {free_letter(lanes): lanes[chosen]}, chosen))

    @transaction.atomic
    def keep(self, letters: list[str]) -> None:
        draft = self._locked_draft()
        if lanes := {letter: settings for letter, settings in first_lanes(draft).items() if letter in letters}:
            self._save(with_first_lanes(draft, lanes, draft["lane"] if draft.get("lane") in lanes else min(lanes)))

    def _draft(self) -> JsonObject:
        return first_draft(self.user, list(usable_connections(self.user)))

    def _locked_draft(self) -> JsonObject:
        FirstDraft.objects.select_for_update().get_or_create(owner=self.user)
        return self._draft()

    def _save(self, draft: JsonObject) -> None:
        FirstDraft(owner=self.user, draft=draft).save()


class StoredLanes:
    """The caller has checked what the user may do with the conversation."""

    def __init__(self, user: User, conversation: Conversation) -> None:
        self.user, self.conversation = user, conversation

    def all(self) -> list[LaneView]:
        places = sorted(places_of(self.user, self.conversation), key=lambda place: place.lane.letter)
        return [LaneView(place.lane.letter, place.settings_draft, place.tip_id) for place in places]

    @transaction.atomic
    def choose(self, letter: str) -> None:
        lock(self.conversation.pk)
        choose_lane(self.user.pk, self.conversation, letter)

    @transaction.atomic
    def add(self) -> None:
        """A copy of the user's current lane, with everyone's own connection for it."""
        lock(self.conversation.pk)
        place = place_of(self.user, self.conversation)
        source, tip = place.lane, place.tip_id
        if not source.letter:
            source.letter, source.tip_id = LETTERS[0], tip
            source.save(update_fields=["letter", "tip"])
            source.seats.update(tip=tip)
        letter = free_letter(list(self.conversation.lanes.values_list("letter", flat=True)))
        lane = Lane.objects.create(conversation=self.conversation, letter=letter, tip_id=tip, draft=source.draft)
        Seat.objects.bulk_create(
            Seat(lane=lane, user_id=seat.user_id, tip_id=tip, draft=_without_unsent(seat.draft))
            for seat in source.seats.all()
        )
        tell_team(self.conversation, settings=True)

    @transaction.atomic
    def keep(self, letters: list[str]) -> None:
        """The other lanes go. Their turns stay in the tree, and unsent prompts move to a lane that is left."""
        lock(self.conversation.pk)
        kept = list(self.conversation.lanes.filter(letter__in=letters).order_by("letter"))
        if not kept:
            return
        dropped = self.conversation.lanes.exclude(letter__in=letters)
        for user_id in set(Seat.objects.filter(lane__in=dropped).values_list("user", flat=True)):
            if place_of(User(pk=user_id), self.conversation).lane not in kept:
                choose_lane(user_id, self.conversation, kept[0].letter)
        dropped.delete()
        if len(kept) == 1:
            self.conversation.lanes.update(letter="")
        tell_team(self.conversation, settings=True)


Lanes = FirstLanes | StoredLanes


def lanes_of(user: User, conversation: Conversation | None) -> Lanes:
    return StoredLanes(user, conversation) if conversation else FirstLanes(user)


def lock(conversation_id: UUID) -> Conversation:
    return get_object_or_404(Conversation.objects.select_for_update(), pk=conversation_id)


def _without_unsent(draft: JsonObject) -> JsonObject:
    return {name: value for name, value in draft.items() if name not in UNSENT}
