from playground.runs.models import Thread, TurnFile
from playground.visitors.models import Trial
from tests.access.rule import LINK_HOLDER, OWNER, Rule


def trial(world):
    fixed = {"is_on": True, "connection": world.connection, "source_settings": world.run.settings}
    return Trial.objects.create(link=world.link, **fixed)


def token(world):
    trial(world)
    return [world.token]


def link(world):
    return [trial(world).pk]


def new_visit(world):
    return trial(world).visits.create(visitor="someone", thread=Thread.objects.create(), title="A question")


def visit(world):
    return [new_visit(world).pk]


def file(world):
    made = new_visit(world)
    TurnFile.objects.create(turn=made.thread.turns.create(role="user"), attachment=world.unsent_picture)
    return [made.pk, world.unsent_picture.pk]


RULES = {
    "s/<slug:token>/try/socket/": Rule("SOCKET", LINK_HOLDER, token, has_token=True),
    **{f"visitors:{name}": Rule("GET", LINK_HOLDER, token, has_token=True) for name in ("try", "state")},
    **{f"visitors:{name}": Rule("POST", LINK_HOLDER, token, has_token=True) for name in ("send", "stop", "start_over")},
    "visitors:manage": [Rule("GET", OWNER, link), Rule("POST", OWNER, link)],
    "visitors:cost": Rule("GET", OWNER, link),
    "visitors:turn_off": Rule("POST", OWNER, link),
    "visitors:delete_all": Rule("POST", OWNER, link),
    "visitors:thread": Rule("GET", OWNER, visit),
    "visitors:delete": Rule("POST", OWNER, visit),
    "visitors:file": Rule("GET", OWNER, file),
    "visitors:thumbnail": Rule("GET", OWNER, file),
}
