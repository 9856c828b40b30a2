from playground.teams.models import Team


def test_nul_can_be_stored_and_looked_up_and_is_not_taken_for_nothing(db):
    plain, odd = Team.objects.create(name="ab"), Team.objects.create(name="a\0b")

    assert list(Team.objects.filter(name="a\0b")) == [odd]
    assert list(Team.objects.filter(name__in=["ab", "\0"])) == [plain]
