from allauth.socialaccount.models import SocialAccount
from django.db.models import QuerySet

from playground.accounts.models import User
from playground.accounts.oidc.adapter import provider


def identities_of(user: User) -> QuerySet[SocialAccount]:
    return SocialAccount.objects.filter(user=user, provider=provider().id)  # type: ignore[no-any-return]
