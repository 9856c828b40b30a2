import asyncio
from contextlib import ExitStack

from playground.runs.rush import RUSH_PROMPTS, accepting_prompt, let_a_rush_pass


async def test_a_run_waits_only_while_many_prompts_are_being_accepted():
    with ExitStack() as prompts:
        for _ in range(RUSH_PROMPTS - 1):
            prompts.enter_context(accepting_prompt())
        unhindered = asyncio.create_task(let_a_rush_pass())
        await asyncio.sleep(0)
        with accepting_prompt():
            held = asyncio.create_task(let_a_rush_pass())
            await asyncio.sleep(0)
            assert (unhindered.done(), held.done()) == (True, False)
        await held
