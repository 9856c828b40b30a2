from playground.evaluations.engine import commands
from playground.evaluations.engine.plans import Plan, VariantPlan
from playground.evaluations.engine.requests import messages_for
from playground.gemini.prompts import prompt_content, prompt_text
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from playground.runs.copies import without_address
from playground.teams.models import Team
from tests.support.evaluation_engine import carried_out, connection_to, made, states


def test_a_variant_fills_only_the_variables_that_it_declares(owner):
    dataset = made(owner, None, [["one", "two"]]).dataset
    messages = [Message("user", prompt_content("{{a}} {{b}}"))]
    variants = [
        VariantPlan(names, None, Settings(variables=dict.fromkeys(names, "")), messages) for names in ("a", "ab")
    ]
    evaluation = commands.create(owner, Plan("Trial", dataset, variants, {"a": 0, "b": 1}))

    sent = [messages_for(variant, evaluation.cases.get())[0] for variant in evaluation.variants.all()]

    assert [prompt_text(message.content) for message in sent] == ["one {{b}}", "one two"]


def test_a_teammate_reads_errors_without_a_personal_address(services, administrator, outsider, upstream, client):
    team = Team.objects.create(name="Team")
    team.memberships.create(user=administrator, role="owner")
    team.memberships.create(user=outsider, role="viewer")
    address = upstream.url.removeprefix("http://")
    for code in (400, 401, 401, 401, 401, 401):
        upstream.answer({"error": {"code": code, "message": f"Turned away by {address} today"}}, code)
    evaluation = made(administrator, connection_to(upstream, administrator), "abcdefg", team=team)
    cells = carried_out(evaluation)
    assert (states(cells)[0], evaluation.state) == ("error", "paused")

    client.force_login(outsider)
    url = evaluation.get_absolute_url()
    cell_url = f"{url}cells/{cells[0].pk}/"
    for page in (client.get(url), client.get(cell_url), client.post(f"{cell_url}open/", follow=True)):
        assert "Turned away by removed today" in page.text
        assert address not in page.text


def test_a_base_path_is_removed_and_a_model_that_starts_like_it_stays():
    said = "POST /gemini/v1 on llm.test: no models/gemini-flash"
    assert without_address(said, "https://llm.test/gemini") == "POST removed/v1 on removed: no models/gemini-flash"
