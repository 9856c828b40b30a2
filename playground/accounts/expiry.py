"""What a request gets when its sign-in or its CSRF cookie has run out."""

from urllib.parse import urlsplit, urlunsplit

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    """A script is never redirected: it would follow, and put the sign-in page inside the page that it runs in."""
    if request.headers.get("X-Background") == "1":
        return HttpResponse(status=401)
    redirect = redirect_to_login(_current_page(request))
    if _is_from_script(request):
        return HttpResponse(status=401, headers={"HX-Redirect": redirect.url})
    return redirect


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if _is_from_script(request):
        return ask_to_sign_in(request)
    return render(request, "403_csrf.html", {"page": _current_page(request)}, status=403)


def _is_from_script(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers or "X-Background" in request.headers


def _current_page(request: HttpRequest) -> str:
    """The path to come back to. For a script or a form, that is not the path which it asked for."""
    if request.method in ("GET", "HEAD") and not _is_from_script(request):
        return request.get_full_path()
    try:
        url = urlsplit(request.headers.get("HX-Current-URL") or request.headers.get("Referer", ""))
    except ValueError:
        return "/"
    return urlunsplit(("", "", "/" + url.path.lstrip("/\\"), url.query, ""))
