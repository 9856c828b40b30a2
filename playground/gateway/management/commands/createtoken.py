from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser

from playground.accounts.models import User
from playground.connections.access import default_connection, usable_connection
from playground.connections.server_wide import SANDBOX_ID, add_missing_server_connections
from playground.gateway.access import takes_tokens_of
from playground.gateway.models import Token
from playground.gateway.tokens import issue


class Command(BaseCommand):
    help = "Print a new API token for a user's default connection, or for the sandbox if they have none."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.filter(username=username, is_active=True).first()
        if user is None:
            raise CommandError(f"There is no active account called {username}.")
        add_missing_server_connections()
        connection = default_connection(user) or usable_connection(user, SANDBOX_ID)
        if not takes_tokens_of(connection, user):
            raise CommandError(
                f"The default connection of {username}, {connection.label}, takes no tokens of theirs. "
                'Whoever manages it can tick "Guests may run on it". The API page offers other connections.'
            )
        try:
            self.stdout.write(issue(Token(owner=user, connection=connection, name="Command line")))
        except ValidationError as error:
            raise CommandError(error.messages[0]) from None
