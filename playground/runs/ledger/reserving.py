"""Setting aside the most that a run can cost, before it is sent."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_UP, Decimal
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.files.models import Attachment
from playground.gemini.estimates import FileSize, estimate_input_tokens
from playground.gemini.facts import ModelFacts
from playground.gemini.output_limits import asks_an_agent, candidate_count, output_limit_in, service_tier
from playground.gemini.seam import Request
from playground.gemini.usage import Usage
from playground.runs.ledger.months import renewal, spent_by_member, total_dollars
from playground.runs.ledger.pricing import cost_at_most
from playground.runs.models import Budget
from playground.teams.models import WORKING_ROLES, Membership

USUAL_OUTPUT_LIMIT = 65_536
AGENT_TOKENS = 250_000
# With no limit stated, a run leaves most of what is left to others, as long as it gets room for a long answer.
SHARE_OF_THE_REST = Decimal("0.25")
LONG_ANSWER_TOKENS = 8192
SHORTEST_ANSWER_TOKENS = 1024
SHORTEST_IMAGE_TOKENS = 4096


@dataclass(frozen=True)
class Reservation:
    output_allowance: int
    """For each candidate."""
    usage: Usage
    cost: Decimal | None


@dataclass(frozen=True)
class _Room:
    """What is left of one budget: dollars, or tokens for a model with no price."""

    left: Decimal
    words: str


def sizes_of(files: Iterable[Attachment]) -> dict[str, FileSize]:
    return {str(file.pk): FileSize(file.mime_type, file.size) for file in files}


def reserve(
    user: User, team_id: UUID, request: Request, facts: ModelFacts, files: Mapping[str, FileSize]
) -> Reservation | None:
    """None if the team has no budget. Raises ValidationError if the run may not start.

    The locks last until the caller's transaction has stored the run and its reservation, so that neither another
    run nor the user's removal can slip in between.
    """
    budget = locked_budget(user, team_id)
    if budget is None:
        return None
    input_tokens, candidates = estimate_input_tokens(request, files), candidate_count(request)

    def reservation(allowance: int) -> Reservation:
        usage = Usage(input=input_tokens, output=allowance * candidates)
        return Reservation(allowance, usage, cost_at_most(facts, usage, service_tier(request.body)))

    def need(allowance: int) -> Decimal:
        held = reservation(allowance)
        return Decimal(held.usage.input + held.usage.output) if held.cost is None else held.cost

    is_priced = reservation(1).cost is not None
    room = _tightest_room(budget, user, is_priced)
    least, most = output_range(request, facts)
    if need(least) > room.left:
        raise ValidationError(_refusal(room, need(least), is_priced, request))
    ample = most_for(room.left * SHARE_OF_THE_REST, need, most)
    return reservation(max(least, ample, most_for(room.left, need, min(most, LONG_ANSWER_TOKENS))))


def locked_budget(user: User, team_id: UUID) -> Budget | None:
    """Raises ValidationError unless the user may spend the team's money."""
    if not Membership.objects.select_for_update().filter(team=team_id, user=user, role__in=WORKING_ROLES).exists():
        raise ValidationError(_("You may no longer use this team's connections. Choose another."))
    return Budget.objects.select_for_update().filter(team=team_id).first()


def must_be_limited(request: Request, facts: ModelFacts, allowance: int) -> bool:
    """Whether the request, as it stands, could write more than was reserved."""
    return allowance < output_range(request, facts)[1]


def output_range(request: Request, facts: ModelFacts) -> tuple[int, int]:
    """The least that is worth a run, and the most that it can use. A limit that the user stated is never lowered."""
    if asks_an_agent(request):
        return AGENT_TOKENS, AGENT_TOKENS
    if stated := output_limit_in(request.body):
        return stated, stated
    most = facts.output_token_limit or USUAL_OUTPUT_LIMIT
    return min(most, SHORTEST_ANSWER_TOKENS if facts.image_price is None else SHORTEST_IMAGE_TOKENS), most


def most_for(amount: Decimal, need: Callable[[int], Decimal], most: int) -> int:
    return bisect_right(range(1, most + 1), amount, key=need) if need(most) > amount else most


def _tightest_room(budget: Budget, user: User, is_priced: bool) -> _Room:
    spent = spent_by_member(budget.pk)
    rooms = []
    for limit, used, words in (
        (budget.member_dollars, spent[user.pk].dollars, _("Your monthly budget in this team has %(left)s left.")),
        (budget.team_dollars, total_dollars(spent), _("The team's monthly budget has %(left)s left.")),
    ):
        if limit is not None:
            left = max(limit - used, Decimal())
            rooms.append(_Room(left, words % {"left": _dollars(left, ROUND_DOWN)}))
    tightest = min(rooms, key=lambda room: room.left)
    # A budget that is used up, or set to zero, stops every model.
    if is_priced or not tightest.left:
        return tightest
    tokens = max(budget.unpriced_tokens - spent[user.pk].unpriced_tokens, 0)
    words = _("This model has no price, and your monthly budget for such models has %(left)s tokens left.")
    return _Room(Decimal(tokens), words % {"left": f"{tokens:,}"})


def _refusal(room: _Room, need: Decimal, is_priced: bool, request: Request) -> str:
    amount = _dollars(need, ROUND_UP) if is_priced else _("%(count)s tokens") % {"count": f"{need:,}"}
    sentences = [
        room.words,
        _("This run needs %(amount)s set aside.") % {"amount": amount},
        _("The budget renews on %(day)s (UTC).") % {"day": date_format(renewal())},
    ]
    if room.left and output_limit_in(request.body):
        sentences.append(_("Lower or clear Max output tokens, or ask the team's owner for more."))
    else:
        sentences.append(
            _("Wait for running replies to end, use another connection, or ask the team's owner for more.")
        )
    return " ".join(sentences)


def _dollars(amount: Decimal, rounding: str) -> str:
    """Rounded apart, so that what is needed never reads as no more than what is left."""
    return f"${amount.quantize(Decimal('0.001' if 0 < amount < 1 else '0.01'), rounding):,}"
