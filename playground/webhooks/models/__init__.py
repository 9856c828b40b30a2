from playground.webhooks.models.inbox import Inbox, Received, RetiredToken
from playground.webhooks.models.outgoing import Attempt, Delivery
from playground.webhooks.models.webhook import Secret, State, Webhook

__all__ = ["Attempt", "Delivery", "Inbox", "Received", "RetiredToken", "Secret", "State", "Webhook"]
