from playground.webhooks.models.inbox import Inbox, Received
from playground.webhooks.models.outgoing import Attempt, Delivery
from playground.webhooks.models.webhook import Secret, State, Webhook

__all__ = ["Attempt", "Delivery", "Inbox", "Received", "Secret", "State", "Webhook"]
