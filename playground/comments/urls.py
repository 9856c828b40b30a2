from django.urls import path

from playground.comments import views

app_name = "comments"
urlpatterns = [
    path("of/<uuid:id>/", views.panel, name="panel"),
    path("of/<uuid:id>/counts/", views.counts, name="counts"),
    path("turns/<int:id>/", views.start, name="start"),
    path("discussions/<int:id>/reply/", views.reply, name="reply"),
    path("discussions/<int:id>/resolve/", views.resolve, {"is_resolved": True}, name="resolve"),
    path("discussions/<int:id>/reopen/", views.resolve, {"is_resolved": False}, name="reopen"),
    path("<int:id>/edit/", views.edit, name="edit"),
    path("<int:id>/delete/", views.delete, name="delete"),
]
