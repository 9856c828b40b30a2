import asyncio

from playground.core.turnstile import AT_ONCE, RUSH_REQUESTS, Turnstile, let_a_rush_pass


async def test_requests_enter_a_few_at_a_time_and_slow_ones_give_up_their_place():
    entered, may_end = asyncio.Queue(), asyncio.Event()

    async def application(scope, receive, send):
        entered.put_nowait(scope)
        await may_end.wait()

    turnstile = Turnstile(application)
    requests = [asyncio.create_task(turnstile(number, None, None)) for number in range(AT_ONCE + RUSH_REQUESTS)]
    await asyncio.sleep(0)
    held = asyncio.create_task(let_a_rush_pass())
    await asyncio.sleep(0)
    assert (entered.qsize(), held.done()) == (AT_ONCE, False)

    assert [await entered.get() for _ in requests] == list(range(len(requests)))
    await held
    may_end.set()
    await asyncio.gather(*requests)
