from django.urls import path

from playground.teams.views import audit, joining, members, pages

app_name = "teams"
urlpatterns = [
    path("", pages.team_list, name="list"),
    path("join/", joining.join, name="join"),
    path("audit/", audit.server_audit, name="server_audit"),
    path("<uuid:team_id>/", pages.detail, name="detail"),
    path("<uuid:team_id>/rename/", pages.rename, name="rename"),
    path("<uuid:team_id>/delete/", pages.delete, name="delete"),
    path("<uuid:team_id>/invitations/", pages.invite, name="invite"),
    path("<uuid:team_id>/invitations/<uuid:invitation_id>/revoke/", pages.revoke, name="revoke"),
    path("<uuid:team_id>/leave/", members.leave, name="leave"),
    path("<uuid:team_id>/members/<int:user_id>/role/", members.change_role, name="change_role"),
    path("<uuid:team_id>/members/<int:user_id>/remove/", members.remove, name="remove"),
    path("<uuid:team_id>/members/<int:user_id>/hand-over/", members.hand_over, name="hand_over"),
]
