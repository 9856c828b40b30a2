from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower


class User(AbstractUser):
    deactivations = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    is_deleted = models.BooleanField(default=False, db_default=False, editable=False)
    """Only a nameless row is left, as the author of what the account added to others' conversations."""

    class Meta(AbstractUser.Meta):
        indexes = [models.Index(Lower("username"), name="user_by_lower_name")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        has_new_password = self._password is not None and not self._state.adding  # type: ignore[attr-defined]
        super().save(*args, **kwargs)
        if has_new_password:
            ResetLink.objects.filter(user=self).delete()

    def get_session_auth_hash(self) -> str:
        """A session holds while this stays the same, so reactivating an account revives none."""
        return f"{super().get_session_auth_hash()}{self.deactivations or ''}"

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
