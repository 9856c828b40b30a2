from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path

from playground.accounts import administration_views, reset_views, views

app_name = "accounts"
urlpatterns: list[URLPattern | URLResolver] = [
    path("", views.home, name="home"),
    path("administration/", administration_views.overview, name="administration"),
    path("administration/policy/", administration_views.change_policy, name="policy"),
    path("people/<int:user_id>/", administration_views.person, name="person"),
    path("people/<int:user_id>/change/", administration_views.change_person, name="change_person"),
    path("people/<int:user_id>/reset-link/", administration_views.issue_reset_link, name="issue_reset_link"),
    path("new/", administration_views.new_account, name="new"),
    path("reset/", reset_views.reset_password, name="reset"),
    path("setup/", views.first_administrator, name="setup"),
]
if settings.OIDC:
    urlpatterns.append(path("oidc/", include("playground.accounts.oidc.urls")))
