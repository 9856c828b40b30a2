from django.urls import include, path

from playground.operations.deleting import views as deleting
from playground.operations.monitoring import views as monitoring
from playground.operations.views import health

handler500 = "playground.operations.failures.server_error"

urlpatterns = [
    path("", include("playground.workbench.urls")),
    path("accounts/", include("playground.accounts.sign_in_urls")),
    path("accounts/", include("playground.accounts.urls")),
    path("connections/", include("playground.connections.urls")),
    path("conversations/", include("playground.conversations.urls")),
    path("teams/", include("playground.teams.urls")),
    path("budgets/", include("playground.runs.ledger.urls")),
    path("comments/", include("playground.comments.urls")),
    path("", include("playground.sharing.urls")),
    path("", include("playground.presenting.urls")),
    path("", include("playground.visitors.urls")),
    path("", include("playground.branching.urls")),
    path("", include("playground.compare.urls")),
    path("", include("playground.inspector.urls")),
    path("", include("playground.snippets.urls")),
    path("", include("playground.transfer.urls")),
    path("", include("playground.search.urls")),
    path("", include("playground.usage.urls")),
    path("prompts/", include("playground.prompts.urls")),
    path("datasets/", include("playground.datasets.urls")),
    path("evaluations/", include("playground.evaluations.urls")),
    path("", include("playground.gateway.urls")),
    path("files/", include("playground.files.urls")),
    path("webhooks/", include("playground.webhooks.urls")),
    path("schemas/", include("playground.schemas.urls")),
    path("healthz", health, name="health"),
    path("readyz", monitoring.ready, name="ready"),
    path("metrics", monitoring.metrics, name="metrics"),
    path("accounts/people/<int:user_id>/delete/", deleting.delete, name="delete_account"),
]
