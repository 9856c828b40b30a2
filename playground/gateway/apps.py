from django.apps import AppConfig


class GatewayConfig(AppConfig):
    name = "playground.gateway"

    def ready(self) -> None:
        from playground.accounts.signals import access_withdrawn
        from playground.gateway.tokens import revoke_of_deactivated, revoke_of_leaver
        from playground.teams.signals import membership_changed

        access_withdrawn.connect(revoke_of_deactivated)
        membership_changed.connect(revoke_of_leaver)
