from typing import Any

from asgiref.sync import async_to_sync
from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import post_save

from playground.core.live import layer, user_group


class WorkbenchConfig(AppConfig):
    name = "playground.workbench"

    def ready(self) -> None:
        user_logged_out.connect(_close_sockets)
        post_save.connect(_close_sockets_if_credentials_changed, sender=settings.AUTH_USER_MODEL)


def _close_sockets(user: Any, **signal: Any) -> None:
    if user:
        async_to_sync(layer().group_send)(user_group(user.pk), {"type": "access.changed"})


def _close_sockets_if_credentials_changed(instance: Any, created: bool, update_fields: Any, **signal: Any) -> None:
    if not created and update_fields != {"last_login"}:
        _close_sockets(instance)
