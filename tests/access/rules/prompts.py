from playground.gemini.settings import Settings
from playground.prompts.models import Prompt
from playground.prompts.saving import add_version
from playground.prompts.snapshots import Snapshot
from tests.access.rule import EDITORS, MEMBERS, OWNER, SIGNED_IN, Rule
from tests.access.world import PRIVATE_WORD


def saved(world):
    prompt = Prompt.objects.create(owner=world.owner, team=world.team, name=PRIVATE_WORD)
    return add_version(prompt, world.owner, Snapshot(Settings(system_instruction=PRIVATE_WORD).to_json(), [], []))


def prompt(world):
    return [saved(world).prompt_id]


def version(world):
    return [saved(world).pk]


def lane(world):
    return world.position | {"model": "gemini-3.5-flash", "library-name": "Triage"}


RULES = {
    "prompts:list": Rule("GET", SIGNED_IN),
    "prompts:offer": Rule("POST", EDITORS, data=lane),
    "prompts:save": Rule("POST", EDITORS, data=lane),
    "prompts:detail": Rule("GET", MEMBERS, prompt),
    "prompts:diff": Rule("GET", MEMBERS, prompt),
    "prompts:rename": Rule("POST", EDITORS, prompt, lambda world: {"name": "Renamed"}),
    "prompts:move": Rule("POST", OWNER, prompt),
    "prompts:delete": Rule("POST", OWNER, prompt),
    "prompts:version": Rule("GET", MEMBERS, version),
    "prompts:open": Rule("POST", MEMBERS, version),
    "prompts:restore": Rule("POST", EDITORS, version),
}
