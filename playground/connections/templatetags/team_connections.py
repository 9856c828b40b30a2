from django import template

from playground.accounts.models import User
from playground.teams.models import Team

register = template.Library()


@register.simple_tag
def role_in(team: Team, user: User) -> str | None:
    return team.memberships.filter(user=user).values_list("role", flat=True).first()
