from django.conf import settings
from django.contrib import admin
from django.urls import include, path

routes = [
    path("", include("groupvote.people.urls")),
    path("mailbox/", include("groupvote.outbox.urls")),
    path("places/", include("groupvote.places.urls")),
    path("admin/", admin.site.urls),
]

# Mounting under the public path makes reverse() right in workers as well as in requests.
urlpatterns = [path(settings.PUBLIC_PATH.lstrip("/"), include(routes))]
