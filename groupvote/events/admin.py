from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from groupvote.common.admin import Row
from groupvote.events.clockwork import announcing_edits
from groupvote.events.models import Circle, Event, Member, Option, Participant
from groupvote.events.planning import delete_event
from groupvote.events.versions import changing, reshape
from groupvote.people.admin import TastesAdmin


class EventPartAdmin(TastesAdmin[Row]):
    """For rows with an `event`, whose open pages must hear of each change."""

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        reshape(Event.objects.filter(pk=obj.event_id))

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.model._default_manager.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Row]) -> None:
        event_ids = set(queryset.values_list("event", flat=True))
        queryset.delete()
        reshape(Event.objects.filter(pk__in=event_ids))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(Event)
class EventAdmin(TastesAdmin[Event]):
    list_display = ["title", "organiser", "status", "category", "starts_at", "timezone"]
    list_select_related = ["organiser"]
    list_filter = ["status", "category", "hide_votes"]
    search_fields = ["title", "organiser__email"]
    # These change through the app's own rules, which also send the mail that goes with them.
    readonly_fields = [
        "organiser",
        "circle",
        "status",
        "hide_votes",
        "guest_of_honour",
        "chosen_place",
        "created_at",
        "version",
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Event, form: Any, change: bool) -> None:
        with changing(obj), announcing_edits(obj):  # The lock reloads it, so set them again.
            for name in form.changed_data:
                setattr(obj, name, form.cleaned_data[name])

    def delete_model(self, request: HttpRequest, obj: Event) -> None:
        delete_event(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Event]) -> None:
        for event in queryset:
            delete_event(event)


@admin.register(Participant)
class ParticipantAdmin(EventPartAdmin[Participant]):
    list_display = ["name", "person", "event", "is_organiser", "declined", "removed_at"]
    list_select_related = ["person", "event"]
    list_filter = ["is_organiser", "declined", "muted"]
    search_fields = ["name", "person__email", "event__title"]
    readonly_fields = ["event", "person"]


@admin.register(Option)
class OptionAdmin(EventPartAdmin[Option]):
    list_display = ["id", "label", "event", "created_at", "removed_at"]
    list_select_related = ["event", "place__yelp"]
    list_filter = [("place", admin.EmptyFieldListFilter)]
    search_fields = ["name", "place__name", "event__title"]
    readonly_fields = ["event", "place", "starts_at", "added_by"]


@admin.register(Circle)
class CircleAdmin(TastesAdmin[Circle]):
    list_display = ["title", "owner", "repeat", "next_meal_at"]
    list_select_related = ["owner"]
    list_filter = ["repeat"]
    search_fields = ["title", "owner__email"]
    raw_id_fields = ["owner", "places"]
    readonly_fields = ["repeat", "next_meal_at", "opens_hours_before", "closes_hours_before"]


@admin.register(Member)
class MemberAdmin(TastesAdmin[Member]):
    list_display = ["name", "person", "circle", "has_left"]
    list_select_related = ["person", "circle"]
    list_filter = ["has_left"]
    search_fields = ["name", "person__email", "circle__title"]
    raw_id_fields = ["person", "circle"]
