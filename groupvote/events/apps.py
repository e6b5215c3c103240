from django.apps import AppConfig


class EventsConfig(AppConfig):
    name = "groupvote.events"

    def ready(self) -> None:
        from groupvote.events import versions  # noqa: F401  (Connects its receiver.)
