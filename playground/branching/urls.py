from django.urls import path

from playground.branching.views import editing, examples, looking

app_name = "branching"
urlpatterns = [
    path("turns/<id:id>/edit/", editing.editor, name="editor"),
    path("turns/<id:id>/save/", editing.save, name="save"),
    path("turns/<id:id>/save-and-run/", editing.save_and_run, name="save_and_run"),
    path("turns/<id:id>/remove/", editing.remove, name="remove"),
    path("turns/<id:id>/tree/", looking.overview, name="overview"),
    path("runs/<id:id>/settings/", looking.settings, name="settings"),
    path("examples/", examples.dialog, name="examples"),
    path("examples/add/", examples.add, name="add_examples"),
]
