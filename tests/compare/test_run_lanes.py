import re
import uuid
from concurrent.futures import ThreadPoolExecutor

from tests.support.comparing import ByModel, Comparison
from tests.support.function_calls import DECLARED, answer, call
from tests.support.links import Shared
from tests.support.teammates import Teammates
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import eventually, feedback, text_of

TWO = {"A": {"model": "one"}, "B": {"model": "two"}}


def test_each_lane_has_its_own_settings_and_history_and_all_get_the_files(bench, upstream):
    asked = ByModel(upstream, one=["a1", "a2"], two=["b1", "b2"])
    comparison = Comparison.of(bench, A={"model": "one"}, B={"model": "two", "system_instruction": "Be brief"})
    comparison.ask("First", attachments=bench.upload("notes.txt", b"Notes"))
    comparison.ask("Second")
    for model, reply in (("one", "a1"), ("two", "b1")):
        assert asked.history(model)[1:] == [reply, "Second"]
        assert "Tm90ZXM=" in str(asked.last_body(model)["contents"][0])
    assert "systemInstruction" not in asked.last_body("one")
    assert "Be brief" in str(asked.last_body("two")["systemInstruction"])
    board = text_of(comparison.board())
    assert (board.count("First"), board.count("Second")) == (1, 1)


def test_a_double_click_makes_one_round(bench, upstream):
    asked = ByModel(upstream, one=["a"] * 4, two=["b"] * 4)
    comparison = Comparison.of(bench, **TWO)
    for prompt in ("First", "Second"):
        values = bench.form | bench.position | {"prompt": prompt}
        with ThreadPoolExecutor(2) as pool:
            clicks = [pool.submit(bench.http.post, "/compare/round/", data=values) for _ in range(2)]
        assert [click.result().status_code for click in clicks] == [200, 200]
        bench.position["tip"] = re.search(r'name="tip" value="(\d+)"', clicks[0].result().text)[1]
        for tip in comparison.tips().values():
            bench.ended(tip)
    assert len(asked) == 4


def test_an_invalid_lane_is_named_and_nothing_is_sent(bench, upstream):
    comparison = Comparison.of(bench, A={}, B={"temperature": "hot"})
    assert "settings of lane B" in feedback(comparison.send("Hello"), "prompt")
    lane_a, lane_b = comparison.board().split('id="lane-B"')
    assert "errorlist" not in lane_a
    assert re.search(r'errorlist"><li>Temperature: ', lane_b)
    assert not upstream.asked


def test_a_lane_over_its_budget_keeps_the_prompt_and_the_other_answers(bench, upstream):
    asked, own = ByModel(upstream, one=["a1"], two=["b1"]), bench.form["connection"]
    team = Teammates(bench)
    team.take_over_connection(bench.connect_to(upstream.url, name="Teams"))
    budget = f"/budgets/{uuid.UUID(team.id)}/"
    bench.http.post(budget, data={"team_dollars": "0", "unpriced_tokens": 0})
    replies = Comparison.of(bench, A={"model": "one"}, B={"model": "two", "connection": own}).ask("Hello")
    assert (replies["A"].status, replies["B"].status, len(asked)) == ("failed", "complete", 1)
    assert "The request was not sent" in replies["A"].text
    bench.http.post(budget, data={"unpriced_tokens": 0})
    assert bench.retry(replies["A"]).status == "complete"
    assert asked.history("one") == ["Hello"]


def test_a_lane_is_regenerated_and_stopped_while_another_runs(bench, upstream):
    ByModel(upstream, one=[[chunk("Slow"), PAUSE]], two=["b1", [chunk("Again"), PAUSE]])
    comparison = Comparison.of(bench, **TWO)
    comparison.send("Hello")
    first = comparison.tips()
    comparison.choose("B")
    again = bench.start("", f"/runs/{bench.ended(first['B']).id}/retry/")
    assert comparison.tips() == {"A": first["A"], "B": again}
    assert "still running" in feedback(comparison.send("More"), "prompt")
    bench.post(f"/runs/{again}/stop/")
    assert (bench.ended(again).status, bench.snapshot(first["A"]).status) == ("stopped", "running")
    bench.post(f"/runs/{first['A']}/stop/")


def test_calls_are_mocked_or_answered_in_their_own_lane(bench, upstream):
    calling = [chunk(call(), finish="STOP")]
    ByModel(upstream, one=[calling, "By hand"], two=[calling, "Mocked"])
    bench.form["functions"] = DECLARED
    comparison = Comparison.of(bench, A={"model": "one"}, B={"model": "two", "mock_results": '{"lookup_order": 1}'})
    waiting = comparison.ask("Where is it?")["A"]
    eventually(lambda: "Mocked" in bench.ended(comparison.tips()["B"]).text)
    mocked = comparison.tips()["B"]
    assert comparison.tips()["A"] == waiting.id
    assert "A call is waiting" in comparison.send("More").text
    assert answer(bench, waiting, "shipped").status_code == 200
    assert "By hand" in bench.ended(comparison.tips()["A"]).text
    assert comparison.tips()["B"] == mocked


def test_a_live_link_stays_in_one_lane(bench, upstream):
    ByModel(upstream, one=["Opening", 404, "Kept-lane"], two=["Secret-1", "Secret-2", "Secret-3"])
    bench.ask("Hello", model="one")
    link = Shared(bench, updates="live")
    comparison = Comparison.of(bench, **TWO)
    replies = comparison.ask("Second")
    comparison.choose("B")
    bench.retry(replies["B"])
    comparison.ask("Third")
    page = link.get().text
    assert "Kept-lane" in page
    assert "Secret" not in page


def test_a_live_link_on_a_failed_lane_does_not_move_to_the_winner(bench, upstream):
    ByModel(upstream, one=[404], two=["Secret-1", "Secret-2"])
    comparison = Comparison.of(bench, **TWO)
    winner = comparison.ask("Hello")["B"]
    link = Shared(bench, updates="live")
    comparison.choose("B")
    bench.post("/compare/keep/", letter="B")
    del bench.position["lane"]
    assert "Secret-2" in bench.retry(winner).text
    assert "Secret" not in link.get().text


def test_run_n_times_makes_siblings_at_once_and_counts_their_answers(bench, upstream):
    same, other = '{"order": 1, "cause": "late"}', '{"cause": "lost", "order": 1}'
    asked = ByModel(upstream, one=["Plain"], two=[[PAUSE, chunk(text, finish="STOP")] for text in (same, other, same)])
    first = bench.ask("Hello", model="one")
    bench.form["model"] = "two"
    assert "Make 5 calls" in text_of(bench.post("/repeat/").text)
    assert [bench.post("/repeat/start/", times=times).status_code for times in (1, 11, "x")] == [422] * 3
    url = re.search(r"/runs/\d+/variation/", bench.post("/repeat/start/", times=3).headers["HX-Trigger"])[0]
    assert url in bench.post("/repeat/start/", times=3).headers["HX-Trigger"]
    eventually(lambda: len(asked) == 4)
    upstream.resumed.release(3)
    report = eventually(lambda: "distinct" in (text := text_of(bench.page(url))) and text)
    assert "2 distinct answers in 3 replies" in report
    assert re.search(r"\$\.cause2 / 3.*\$\.order3 / 3", report)
    assert (int(bench.position["tip"]), asked.history("two")) == (first.id, ["Hello"])
