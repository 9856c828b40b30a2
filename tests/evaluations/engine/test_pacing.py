from playground.evaluations.engine import pacing


def test_each_wave_of_429s_halves_the_calls_and_answers_bring_them_back(monkeypatch):
    now = 100
    monkeypatch.setattr(pacing, "monotonic", lambda: now)
    throttle = pacing.Throttle(16)
    for _ in range(16):
        throttle.note_refusal(until=105)
    assert throttle.calls_at_once == 0

    now = 105
    assert throttle.calls_at_once == 8
    throttle.note_refusal(until=105)
    assert throttle.calls_at_once == 4

    for _ in range(200):
        throttle.note_answer()
    assert throttle.calls_at_once == 16
