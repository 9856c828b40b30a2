from django.db import models
from django.utils import timezone

from playground.webhooks.models.webhook import Webhook


class Delivery(models.Model):
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Delivery {self.pk}"


class Attempt(models.Model):
    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="attempts")

    def __str__(self) -> str:
        return f"Attempt {self.pk}"
