from django.urls import path

from playground.transfer import export_views, import_views

app_name = "transfer"
urlpatterns = [
    path("import/", import_views.import_page, name="import"),
    path("import/report/", import_views.import_report, name="import_report"),
    path("export/json/", export_views.whole_archive, name="whole_archive"),
    path("export/markdown/", export_views.whole_markdown, name="whole_markdown"),
    path("conversations/<uuid:id>/export/json/", export_views.one_archive, name="one_archive"),
    path("conversations/<uuid:id>/export/markdown/", export_views.one_markdown, name="one_markdown"),
]
