from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    @property
    def is_administrator(self) -> bool:
        return self.is_superuser


class ServerPolicy(models.Model):
    """What administrators allow on this server. There is one row, from the first change on."""

    public_links_allowed = models.BooleanField(default=True)
    members_may_invite_newcomers = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "Server policy"


class ResetLink(models.Model):
    """A user's one outstanding password-reset link. Only the token's hash is kept."""

    user = models.OneToOneField(User, on_delete=models.CASCADE, related_name="reset_link")
    issuer = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    token_hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Reset link for user {self.user_id}"
