from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularAPIView

robots = TemplateView.as_view(template_name="robots.txt", content_type="text/plain")

routes = [
    path("", include("groupvote.board.urls")),
    path("api/v1/", include("groupvote.board.api.urls")),
    path("", include("recommender.urls")),
    path("", include("groupvote.invitations.urls")),
    path("", include("groupvote.people.urls")),
    path("places/", include("groupvote.places.urls")),
    path("mailbox/", include("groupvote.outbox.urls")),
    path("api/schema/", SpectacularAPIView.as_view(), name="api_schema"),
    path("api/docs/", TemplateView.as_view(template_name="api_docs.html"), name="api_docs"),
    path("admin/", admin.site.urls),
    path("robots.txt", robots),
]

# Mounting under the public path makes reverse() right in workers as well as in requests.
urlpatterns = [path(settings.PUBLIC_PATH.lstrip("/"), include(routes))]
