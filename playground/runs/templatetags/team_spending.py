from django import template

from playground.accounts.models import User
from playground.runs.ledger.months import renewal, spent_by_member, total_dollars
from playground.runs.models import Budget
from playground.teams.models import Role, Team

register = template.Library()


@register.inclusion_tag("runs/_team_spending.html")
def team_spending(team: Team, user: User, role: str) -> dict[str, object]:
    """The owner sees everyone's, with those who have left. A member sees their own, and the team's sum."""
    spent = spent_by_member(team.pk)
    people = [user]
    if role == Role.OWNER:
        members = team.memberships.values_list("user", flat=True)
        people = list(User.objects.filter(pk__in=[*members, *filter(None, spent)]).order_by("username"))
    return {
        "team": team,
        "is_owner": role == Role.OWNER,
        "budget": Budget.objects.filter(team=team).first(),
        "total": total_dollars(spent),
        "rows": [(person, spent[person.pk]) for person in people],
        "renewal": renewal(),
    }
