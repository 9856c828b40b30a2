import json
import os
import uuid

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.connections.pasted import clean_key
from playground.core import limits, secrets
from playground.core.fields import PayloadField
from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Failure, Kind, UpstreamError
from playground.teams.models import Membership, Role, Team


class Source(models.IntegerChoices):
    """Where a connection comes from, in the order that lists show them."""

    USER = 0
    ENVIRONMENT = 1
    SANDBOX = 2


class Version(models.TextChoices):
    V1BETA = "v1beta", "v1beta"
    V1 = "v1", "v1"


class Auth(models.TextChoices):
    HEADER = "header", "x-goog-api-key"
    BEARER = "bearer", "Bearer"


class Connection(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="connections")
    team = models.ForeignKey(Team, models.CASCADE, null=True, related_name="connections")
    """A connection has an owner, a team, or neither, which makes it everyone's."""
    vouched_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    """Who last typed the address or the key of a team's connection."""
    source = models.PositiveSmallIntegerField(choices=Source, default=Source.USER)
    is_available = models.BooleanField(default=True)
    """False for a server-wide connection whose variable is gone. Its edits wait for the variable to return."""
    name = models.CharField(_("Name"), max_length=80)
    base_url = models.CharField(max_length=500)
    version = models.CharField(_("API version"), max_length=10, choices=Version, default=Version.V1BETA)
    auth = models.CharField(_("Send the key as"), max_length=10, choices=Auth, default=Auth.HEADER)
    encrypted_key = models.TextField(blank=True)
    key_variable = models.CharField(max_length=40, blank=True)
    allowed_resources = models.TextField(
        _("Stores that everyone may use"), blank=True, max_length=limits.NAME_LIST_CHARACTERS
    )
    allows_webhooks = models.BooleanField(_("Everyone may register webhooks"), default=False)
    allows_guests = models.BooleanField(_("Guests may run on it"), default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    # Both map a model id to the facts stated for it.
    listed_models = PayloadField(default=dict)
    edited_models = PayloadField(default=dict)
    listed_at = models.DateTimeField(null=True)
    list_due_at = models.DateTimeField(null=True)
    list_failure = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(owner=None) | Q(team=None), name="owner_or_team")]

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        """Its name in a list that may hold those of several teams."""
        return f"{self.name} · {self.team}" if self.team_id else self.name

    @property
    def is_server_wide(self) -> bool:
        return self.owner_id is None and self.team_id is None

    @property
    def is_simulated(self) -> bool:
        return self.source == Source.SANDBOX

    @property
    def is_from_environment(self) -> bool:
        return self.source == Source.ENVIRONMENT

    def set_key(self, key: str) -> None:
        self.encrypted_key = secrets.encrypt(key) if key else ""

    def forget_model_list(self) -> None:
        self.listed_models, self.listed_at, self.list_due_at, self.list_failure = {}, None, None, ""

    def endpoint(self) -> Endpoint:
        """Raises UpstreamError when the key cannot be read."""
        key = self._environment_key() if self.is_from_environment else self._stored_key()
        return Endpoint(self.base_url, key, self.version, bearer=self.auth == Auth.BEARER)

    def is_trusted(self) -> bool:
        """Whether it may reach loopback and private addresses."""
        # Imported here because the rule reads AllowedHost, from this module.
        from playground.connections.trust import may_reach_private

        if self.team_id:
            # A hand-over lends no trust: neither the old owner's to the new, nor the new owner's to the old address.
            vouches = self.vouched_by and self.is_managed_by(self.vouched_by)
            return may_reach_private(self.vouched_by if vouches else None, self.base_url)
        return self.is_server_wide or may_reach_private(self.owner, self.base_url)

    def is_managed_by(self, user: User) -> bool:
        if self.team_id:
            return Membership.objects.filter(team=self.team_id, user=user, role=Role.OWNER).exists()
        return user.is_administrator if self.is_from_environment else self.owner_id == user.pk

    def takes_guests_of(self, user: User) -> bool:
        """Whether one who may use it may also let others do so in their name, as with "Try it"."""
        return self.is_simulated or self.allows_guests or self.owner_id == user.pk

    def takes_webhooks_from(self, user: User) -> bool:
        """A webhook hears of its key's whole project. The sandbox's are told only of their owner's runs."""
        return self.is_simulated or self.allows_webhooks or self.is_managed_by(user)

    def allows_resource(self, name: str) -> bool:
        """Whether those who do not manage it may name this store, cache or datastore of its upstream project."""
        if self.is_simulated:
            # The sandbox makes these up, so they hold nobody's data.
            return name.startswith(("fileSearchStores/", "projects/"))
        return name in self.allowed_resources.split()

    def _stored_key(self) -> str:
        try:
            return secrets.decrypt(self.encrypted_key) if self.encrypted_key else ""
        except secrets.UnreadableSecretError:
            message = gettext("The saved key cannot be decrypted, because this server's encryption key has changed.")
            raise UpstreamError(Failure(Kind.KEY, message)) from None

    def _environment_key(self) -> str:
        try:
            key = clean_key(os.environ.get(self.key_variable, ""))
        except ValidationError:
            key = ""
        if not key:
            message = gettext("%(variable)s on the server holds no usable key.") % {"variable": self.key_variable}
            raise UpstreamError(Failure(Kind.KEY, message))
        return key


class McpSecret(models.Model):
    """The headers of an MCP server. They are sent for their owner alone, and to this URL alone."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="mcp_secrets")
    url = models.TextField()
    header_names = PayloadField(default=list)
    encrypted_headers = models.TextField()

    class Meta:
        ordering = ["url"]

    def __str__(self) -> str:
        return self.url

    def set_headers(self, headers: dict[str, str]) -> None:
        self.header_names, self.encrypted_headers = list(headers), secrets.encrypt(json.dumps(headers))

    def headers(self) -> dict[str, str]:
        """Raises UnreadableSecretError."""
        return dict(json.loads(secrets.decrypt(self.encrypted_headers)))


class SandboxItem(models.Model):
    """Part of the sandbox's state, where several processes serve. A single one keeps it in the data folder."""

    kind = models.CharField(max_length=20)
    name = models.TextField()
    content = models.BinaryField()
    worker = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "name"], name="one_sandbox_item")]

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


class AllowedHost(models.Model):
    """A private host that everyone's connections may reach: `host` for any port, or `host:port`."""

    host = models.CharField(max_length=300, unique=True)

    class Meta:
        ordering = ["host"]

    def __str__(self) -> str:
        return self.host
