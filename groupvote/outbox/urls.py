from django.urls import path

from groupvote.outbox import views

app_name = "outbox"
urlpatterns = [
    path("", views.mailbox, name="mailbox"),
    path("<int:mail_id>/", views.read_mail, name="mail"),
]
