"""A canned Webhooks API, and a user who works the pages that manage webhooks."""

import uuid

from django.test import Client
from django.urls import reverse

from playground.connections.models import Connection
from playground.webhooks.models import Webhook

KEY = "sk-webhooks-0123456789abcdef"
SECRET = "whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYX"
NEXT_SECRET = "whsec_ZmVkY2JhOTg3NjU0MzIxMGZlZGNiYTk4"
URI = "https://receiver.test/in"
EVENTS = ["interaction.completed"]
NOT_FOUND = {"error": {"code": 404, "message": "No such webhook.", "status": "NOT_FOUND"}}


def remote(id="wh_1", **fields):
    secrets = [{"truncated_secret": f"{SECRET[:9]}…"}]
    return {"id": id, "name": "Orders", "uri": URI, "subscribed_events": EVENTS, "signing_secrets": secrets, **fields}


class Manager:
    def __init__(self, user, upstream):
        self.user, self.upstream, self.client = user, upstream, Client()
        self.client.force_login(user)

    def connect(self, key=KEY, **fields):
        connection = Connection(**{"owner": self.user, "name": "Mine", "base_url": self.upstream.url, **fields})
        connection.set_key(key)
        connection.save()
        return connection

    def get(self, route, *arguments):
        return self.client.get(reverse(f"webhooks:{route}", args=arguments))

    def post(self, route, *arguments, **data):
        return self.client.post(reverse(f"webhooks:{route}", args=arguments), data, headers={"HX-Request": "true"})

    def submit(self, deliverer, **fields):
        form = {"name": "Orders", "uri": URI, "events": EVENTS, "submission": uuid.uuid4(), **fields}
        return self.post("new", deliverer=getattr(deliverer, "pk", deliverer), **form)

    def create(self, deliverer, id="wh_1"):
        self.upstream.answer("/webhooks", remote(id, new_signing_secret=SECRET))
        page = self.submit(deliverer)["HX-Redirect"]
        self.upstream.asked.clear()
        self.upstream.answers.clear()
        return Webhook.objects.get(pk=page.split("/")[-2])

    def refresh(self, *listed):
        self.upstream.answer("/webhooks?", {"webhooks": listed})
        return self.post("refresh").text
