from django.urls import include, path

from playground.datasets.views import adding, editing, pages

app_name = "datasets"
urlpatterns = [
    path("", pages.listing, name="list"),
    path("new/", pages.new, name="new"),
    path("upload/", include("playground.datasets.upload.urls")),
    path("file/", editing.save_file, name="save_file"),
    path("from-turn/<id:id>/", adding.add_turn, name="add_turn"),
    path("<uuid:id>/", pages.grid, name="grid"),
    path("<uuid:id>/settings/", pages.settings, name="settings"),
    path("<uuid:id>/delete/", pages.delete, name="delete"),
    path("<uuid:id>/csv/", pages.download, name="download"),
    path("<uuid:id>/sheet/", editing.sheet, name="sheet"),
    path("<uuid:id>/cells/", editing.save_cells, name="save_cells"),
    path("<uuid:id>/paste/", editing.paste, name="paste"),
    path("<uuid:id>/rows/add/", editing.add_row, name="add_row"),
    path("<uuid:id>/rows/reach/", editing.reach_rows, name="reach_rows"),
    path("<uuid:id>/rows/delete/", editing.delete_rows, name="delete_rows"),
    path("<uuid:id>/columns/add/", editing.add_column, name="add_column"),
    path("<uuid:id>/columns/rename/", editing.rename_column, name="rename_column"),
    path("<uuid:id>/columns/delete/", editing.delete_column, name="delete_column"),
]
