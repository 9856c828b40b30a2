from playground.webhooks.deliver import urls as deliver
from playground.webhooks.manage import urls as manage
from playground.webhooks.receive import urls as receive

app_name = "webhooks"
urlpatterns = [*manage.urlpatterns, *receive.urlpatterns, *deliver.urlpatterns]
