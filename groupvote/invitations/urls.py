from django.urls import path

from groupvote.invitations import views

urlpatterns = [
    path("j/<slug:token>/", views.join, name="join"),
    path("u/<slug:token>/", views.unsubscribe, name="unsubscribe"),
    path("lost-link/", views.lost_link, name="lost_link"),
]
