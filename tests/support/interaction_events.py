"""Events and resources of the Interactions API, for the fake upstream."""

INTERACTIONS = {"protocol": "interactions"}


def interaction(status, *texts, id="int-1", **fields):
    steps = [{"type": "model_output", "content": [{"type": "text", "text": text}]} for text in texts]
    return {"id": id, "status": status, "steps": steps, **fields}


def created(id="int-1"):
    return {"event_type": "interaction.created", "interaction": {"id": id, "status": "in_progress"}}


def step_start(index=0):
    return {"event_type": "step.start", "index": index, "step": {"type": "model_output"}}


def delta(text, index=0, event_id=None):
    event = {"event_type": "step.delta", "index": index, "delta": {"type": "text", "text": text}}
    return event | ({"event_id": event_id} if event_id else {})


def completed(id="int-1", status="completed", **fields):
    return {"event_type": "interaction.completed", "interaction": {"id": id, "status": status, **fields}}


def saying(text, id="int-1"):
    return created(id), step_start(), delta(text), {"event_type": "step.stop", "index": 0}, completed(id)


def calls_made(upstream):
    return [f"{asked.method} {asked.path.removeprefix('/v1beta/')}" for asked in upstream.asked]
