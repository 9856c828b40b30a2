from django.http import HttpRequest, HttpResponse


async def receive(request: HttpRequest, token: str) -> HttpResponse:
    return HttpResponse(status=503)
