from django.urls import path

from playground.evaluations.results import cells, controls, exports, page

urlpatterns = [
    path("", page.results, name="results"),
    path("cancel/", controls.cancel, name="cancel"),
    path("resume/", controls.resume, name="resume"),
    path("retry-errors/", controls.retry_errors, name="retry_errors"),
    path("retry-failed/", controls.retry_failed, name="retry_failed"),
    path("again/", controls.run_again, name="run_again"),
    path("delete/", controls.delete, name="delete"),
    path("cells/<int:cell_id>/", cells.dialog, name="cell"),
    path("cells/<int:cell_id>/override/", cells.override, name="override"),
    path("cells/<int:cell_id>/open/", cells.open_in_workbench, name="open_cell"),
    path("results.csv", exports.csv, name="csv"),
    path("results.xlsx", exports.xlsx, name="xlsx"),
    path("report.html", exports.report, name="report"),
]
