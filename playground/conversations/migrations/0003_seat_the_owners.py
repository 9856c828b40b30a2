import json

from django.db import migrations

NOBODYS = "00000000-0000-0000-0000-000000000000"


def seat_the_owners(apps, schema_editor):
    """Move what is personal out of each lane, into a seat for its conversation's owner."""
    Seat = apps.get_model("conversations", "Seat")
    lanes = apps.get_model("conversations", "Lane").objects
    for id in list(lanes.filter(seats=None).values_list("pk", flat=True)):
        lane = lanes.select_related("conversation").get(pk=id)
        names = [name for name in lane.draft if name in ("prompt", "attachments", "connection") or "webhook_" in name]
        own = {name: value for name in names if (value := lane.draft.pop(name))}
        if secrets := take_secrets(lane.draft):
            own["mcp_secrets"] = secrets
        lane.save(update_fields=["draft"])
        Seat.objects.create(lane=lane, user_id=lane.conversation.owner_id, tip_id=lane.tip_id, draft=own)


def take_secrets(draft):
    try:
        servers = json.loads(draft.get("mcp_servers", ""))
        with_headers = [server for server in servers if isinstance(server, dict) and server.get("secret")]
    except (ValueError, TypeError, RecursionError):
        return {}
    secrets = {}
    for server in with_headers:
        secrets[f"{server.get('name')} {server.get('url')}"], server["secret"] = server["secret"], NOBODYS
    if secrets:
        draft["mcp_servers"] = json.dumps(servers, ensure_ascii=False, separators=(",", ":"))
    return secrets


class Migration(migrations.Migration):
    dependencies = [("conversations", "0002_seats_and_teams")]

    operations = [migrations.RunPython(seat_the_owners)]
