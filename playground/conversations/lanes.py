"""One person's view of a lane: the settings that all share, under what is theirs alone, and where they stand."""

from collections.abc import Collection
from dataclasses import dataclass
from string import ascii_uppercase
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.models import Connection
from playground.conversations.live import tell_team
from playground.conversations.mcp_secrets import take_secrets, with_secrets
from playground.conversations.models import Conversation, Lane, Seat
from playground.conversations.signals import branch_grew
from playground.core import limits
from playground.core.prepared import first, prepared
from playground.gemini.json_types import JsonObject
from playground.runs.models import Run, Turn

UNSENT = ("prompt", "attachments")
LETTERS = tuple(ascii_uppercase[: limits.LANES])
_team_of_connection = prepared(lambda id: Connection.objects.filter(pk=id).values_list("team", flat=True))


def is_personal(name: str) -> bool:
    return name in UNSENT or name.startswith("webhook_")


@dataclass(frozen=True)
class Place:
    lane: Lane
    seat: Seat
    """Not stored until its user does something."""

    @property
    def tip_id(self) -> int:
        return self.seat.tip_id

    @property
    def draft(self) -> JsonObject:
        """The whole form as this person has it."""
        shared, own = dict(self.lane.draft), dict(self.seat.draft)
        secrets = own.pop("mcp_secrets", {})
        if servers := shared.get("mcp_servers"):
            shared["mcp_servers"] = with_secrets(servers, secrets)
        if self.lane.conversation.team_id and "connection" not in own and not self.team_connection():
            shared.pop("connection", None)
        return shared | own

    @property
    def settings_draft(self) -> JsonObject:
        return {name: value for name, value in self.draft.items() if name not in UNSENT}

    def team_connection(self) -> Connection | None:
        """One that was chosen before the conversation was shared may be another team's."""
        team_id, chosen = self.lane.conversation.team_id, self.lane.draft.get("connection")
        return Connection.objects.filter(pk=chosen, team=team_id).first() if chosen and team_id else None


def place_of(user: User, conversation: Conversation, letter: str = "") -> Place:
    """In the lane with that letter, or else the user's current one. A newcomer stands at the newest reply."""
    return _place(user.pk, conversation, letter)


def places_of(user: User, conversation: Conversation) -> list[Place]:
    """In every lane, the oldest first."""
    return _places(user.pk, conversation)


def places_in_each(user: User, conversations: Collection[Conversation]) -> dict[UUID, list[Place]]:
    """By conversation id, in two queries."""
    by_id = {conversation.pk: conversation for conversation in conversations}
    seats = {seat.lane_id: seat for seat in Seat.objects.filter(lane__conversation__in=by_id, user=user)}
    places: dict[UUID, list[Place]] = {id: [] for id in by_id}
    for lane in Lane.objects.filter(conversation__in=by_id).order_by("pk"):
        lane.conversation = by_id[lane.conversation_id]
        places[lane.conversation_id].append(_seated(lane, seats, user.pk))
    return places


def start_lane(conversation: Conversation, tip: Turn, draft: JsonObject, letter: str = "") -> Lane:
    place = unsaved_place(conversation, tip.pk, draft, letter)
    place.lane.save()
    place.seat.save()
    return place.lane


def unsaved_place(conversation: Conversation, tip_id: int, draft: JsonObject, letter: str) -> Place:
    """A new lane with its owner's seat, for a caller that stores many at once."""
    lane = Lane(conversation=conversation, tip_id=tip_id, letter=letter)
    place = Place(lane, Seat(lane=lane, user_id=conversation.owner_id, tip_id=tip_id))
    _write(place, draft)
    return place


def add_lane(conversation: Conversation, tip: Turn, draft: JsonObject) -> Lane:
    """A further lane, which makes the conversation a comparison. Raises ValidationError past the limit."""
    conversation.lanes.filter(letter="").update(letter=LETTERS[0])
    return start_lane(conversation, tip, draft, free_letter(list(conversation.lanes.values_list("letter", flat=True))))


def free_letter(taken: Collection[str]) -> str:
    if len(taken) >= limits.LANES:
        raise ValidationError(_("A comparison has at most %(limit)d lanes."), params={"limit": limits.LANES})
    return next(letter for letter in LETTERS if letter not in taken)


def choose_lane(user_id: int, conversation: Conversation, letter: str) -> Place:
    """Make a lane the user's current one, if it is still there. Call it with the conversation locked."""
    old, new = _place(user_id, conversation), _place(user_id, conversation, letter)
    if old.lane.pk != new.lane.pk and old.seat.pk:
        new.seat.draft |= {name: old.seat.draft.pop(name) for name in UNSENT if name in old.seat.draft}
        old.seat.is_chosen = False
        old.seat.save()
    if not new.seat.is_chosen:
        new.seat.is_chosen = True
        new.seat.save()
    return new


def change_draft(place: Place, changes: JsonObject) -> None:
    """Call it with the conversation locked, from before the place was read."""
    if _write(place, changes):
        place.lane.save(update_fields=["draft", "editors"])
        tell_team(place.lane.conversation, settings=True)
    place.seat.save(update_fields=["draft"] if place.seat.pk else None)


@transaction.atomic
def move_to(user: User, conversation: Conversation, tip_id: int, letter: str = "") -> None:
    Conversation.objects.select_for_update().filter(pk=conversation.pk).exists()
    seat = _place(user.pk, conversation, letter).seat
    seat.tip_id = tip_id
    seat.save(update_fields=["tip"] if seat.pk else None)


def keep_seat(place: Place, tip_id: int) -> None:
    """A reader who has no seat yet would be taken to the newest reply, on whatever branch, by a reload."""
    if not place.seat.pk:
        Seat.objects.get_or_create(lane=place.lane, user_id=place.seat.user_id, defaults={"tip_id": tip_id})


def welcome_team(conversation: Conversation) -> None:
    """While it was not theirs, members' seats did not move on, and the owner's edits were not noted."""
    for lane in conversation.lanes.all():
        lane.seats.exclude(user=conversation.owner_id).update(tip=lane.tip_id)
    conversation.lanes.update(editors={})


def advance(conversation: Conversation, prompt: Turn, run: Run, changes: JsonObject, letter: str = "") -> None:
    """Take a new run's author to it, with everyone who stood where it grew. Call it with the conversation locked."""
    place = _place(run.user_id, conversation, letter)
    followed_from = _followed_from(place, prompt, run)
    place.lane.tip_id = place.seat.tip_id = run.pk
    if _write(place, changes):
        tell_team(conversation, settings=True)
    place.lane.save(update_fields=["tip", "draft", "editors"])
    place.seat.save()
    if place.lane.letter:
        place.lane.seats.update(tip=run.pk)
    elif conversation.team_id and prompt.parent_id:
        place.lane.seats.filter(tip=prompt.parent_id).update(tip=run.pk)
    conversation.active_at = timezone.now()
    conversation.save(update_fields=["active_at"])
    branch_grew.send(Conversation, conversation=conversation, prompt=prompt, run=run, followed_from=followed_from)


def _followed_from(place: Place, prompt: Turn, run: Run) -> list[int] | None:
    """What follows a branch stays in one lane: where several stand together, the oldest."""
    if not place.lane.letter:
        # A retry leaves alone what follows a sibling, which may have been another lane's.
        return None if "answers" in prompt.content else [place.tip_id, prompt.parent_id or 0]
    older = place.lane.conversation.lanes.filter(pk__lt=place.lane.pk, tip=place.tip_id)
    return [place.tip_id] if run.is_running and not older.exists() else []


def _place(user_id: int, conversation: Conversation, letter: str = "") -> Place:
    if letter:
        for place in _places(user_id, conversation):
            if place.lane.letter == letter:
                return place
    seat = first(_current_seat(user_id, conversation))
    if seat is None:
        lane = conversation.lanes.earliest("pk")
        seat = Seat(lane=lane, user_id=user_id, tip_id=lane.tip_id)
    seat.lane.conversation = conversation
    return Place(seat.lane, seat)


@prepared
def _current_seat(user_id: int, conversation: Conversation) -> QuerySet[Seat]:
    seats = Seat.objects.filter(lane__conversation=conversation, user=user_id).select_related("lane")
    return seats.order_by("-is_chosen", "pk")[:1]


def _places(user_id: int, conversation: Conversation) -> list[Place]:
    seats = {seat.lane_id: seat for seat in Seat.objects.filter(lane__conversation=conversation, user=user_id)}
    return [_seated(lane, seats, user_id) for lane in conversation.lanes.order_by("pk")]


def _seated(lane: Lane, seats: dict[int, Seat], user_id: int) -> Place:
    return Place(lane, seats.get(lane.pk) or Seat(lane=lane, user_id=user_id, tip_id=lane.tip_id))


def _write(place: Place, changes: JsonObject) -> bool:
    """Put each field in the lane or the seat. Returns whether the lane changed."""
    lane, seat = place.lane, place.seat
    shared = {name: value for name, value in changes.items() if not is_personal(name) and name != "connection"}
    own = {name: value for name, value in changes.items() if is_personal(name)}
    if shared.get("mcp_servers"):
        shared["mcp_servers"], secrets = take_secrets(shared["mcp_servers"])
        own["mcp_secrets"] = seat.draft.get("mcp_secrets", {}) | secrets
    chosen = changes.get("connection")
    if chosen is not None and (lane.conversation.team_id or chosen != seat.draft.get("connection")):
        is_the_teams = _is_the_teams(chosen, lane.conversation)
        own["connection"] = "" if is_the_teams and lane.conversation.team_id else chosen
        if is_the_teams or not lane.conversation.team_id:
            shared["connection"] = chosen if is_the_teams else ""
    changed = [name for name, value in shared.items() if value != lane.draft.get(name, "")]
    lane.draft, seat.draft = _filled(lane.draft | shared), _filled(seat.draft | own)
    if lane.conversation.team_id:
        lane.editors |= dict.fromkeys(changed, seat.user_id)
        if "connection" in changed and lane.pk:
            _forget_chosen_connections(lane)
    return bool(changed)


def _is_the_teams(connection_id: str, conversation: Conversation) -> bool:
    try:
        team_id = first(_team_of_connection(UUID(connection_id)))
    except ValueError:
        return False
    return team_id is not None and conversation.team_id in (None, team_id)


def _forget_chosen_connections(lane: Lane) -> None:
    for seat in lane.seats.all():
        if seat.draft.pop("connection", None):
            seat.save(update_fields=["draft"])


def _filled(draft: JsonObject) -> JsonObject:
    return {name: value for name, value in draft.items() if value}
