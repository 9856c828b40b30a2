from django.urls import path

from playground.accounts.oidc import views

urlpatterns = [
    path("login/", views.sign_in, name="oidc_sign_in"),
    path("callback/", views.callback, name="oidc_callback"),
    path("connect/", views.connect, name="oidc_connect"),
    path("disconnect/", views.disconnect, name="oidc_disconnect"),
]
