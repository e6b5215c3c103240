from django.apps import AppConfig


class BoardConfig(AppConfig):
    name = "groupvote.board"

    def ready(self) -> None:
        from groupvote.board.live.hub import announce_change
        from groupvote.events.versions import event_changed

        event_changed.connect(announce_change)
