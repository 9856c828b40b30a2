from django.urls import path

from playground.connections.views import allowed_hosts, catalog, connections, mcp

app_name = "connections"
urlpatterns = [
    path("", connections.connection_list, name="list"),
    path("new/", connections.new, name="new"),
    path("new/<uuid:team_id>/", connections.new, name="new_for_team"),
    path("first-key/", connections.first_key, name="first_key"),
    path("sandbox/", connections.sandbox, name="sandbox"),
    path("allowed-hosts/", allowed_hosts.allowed_hosts, name="allowed_hosts"),
    path("allowed-hosts/<int:id>/remove/", allowed_hosts.remove_host, name="remove_host"),
    path("mcp/", mcp.server, name="mcp_server"),
    path("mcp/<uuid:id>/remove/", mcp.remove_headers, name="remove_mcp_headers"),
    path("<uuid:id>/", connections.edit, name="edit"),
    path("<uuid:id>/delete/", connections.delete, name="delete"),
    path("<uuid:id>/test/", connections.test, name="test"),
    path("<uuid:id>/models/", catalog.model_list, name="models"),
    path("<uuid:id>/models/refresh/", catalog.refresh, name="refresh_models"),
    path("<uuid:id>/models/edit/", catalog.edit_model, name="edit_model"),
]
