from django.urls import path

from playground.accounts import views

app_name = "accounts"
urlpatterns = [
    path("", views.home, name="home"),
    path("new/", views.new_account, name="new"),
    path("setup/", views.first_administrator, name="setup"),
]
