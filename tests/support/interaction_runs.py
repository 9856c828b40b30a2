"""Short ways to script the fake upstream as the Interactions API."""

from tests.support.interactions import completed, created, output, streamed, whole

INTERACTIONS = {"protocol": "interactions"}
NOT_FOUND = {"error": {"code": "not_found", "message": "Requested entity was not found."}}


def interaction(status, *texts, **fields):
    return whole(*map(output, texts), status=status, **fields)


def saying(text, id="v1_a"):
    return created(id), *streamed(0, "model_output", text), completed()


def calls_made(upstream):
    return [f"{asked.method} {asked.path.removeprefix('/v1beta/')}" for asked in upstream.asked]
