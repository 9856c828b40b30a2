"""The only allauth URLs that exist here, under the names that allauth looks for."""

from allauth.account.views import AccountInactiveView, LogoutView
from django.contrib.auth.decorators import login_not_required
from django.urls import path

from playground.accounts.sign_in import ChangePasswordView, SignInView

urlpatterns = [
    path("login/", SignInView.as_view(), name="account_login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="account_logout"),
    path("password/", ChangePasswordView.as_view(), name="account_change_password"),
    path("inactive/", login_not_required(AccountInactiveView.as_view()), name="account_inactive"),
]
