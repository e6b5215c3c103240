import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "groupvote.settings")

app = Celery("groupvote", include=["groupvote.outbox.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()  # Request threads would otherwise each make an app of their own.
