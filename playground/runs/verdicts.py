from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Reply, Status
from playground.runs.call_checks import judge_calls
from playground.runs.jobs import Job
from playground.schemas.verdict import judge


async def verdicts_on(job: Job, reply: Reply, status: Status) -> dict[str, JsonObject]:
    """How each candidate's text stands against the schema, and each call against its declaration."""
    verdicts = await judge_calls(job.settings, reply.leading) if reply.leading and reply.leading.calls else {}
    output = job.request.output
    if output.kind != "text" and status in (Status.COMPLETE, Status.TRUNCATED):
        for candidate in reply.in_order():
            if text := candidate.text():
                verdict = await judge(text, output.schema, output.dialect, bare_enum=output.kind == "enum")
                verdicts[str(candidate.index)] = verdict.to_json()
    return verdicts
