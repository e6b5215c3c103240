"""People are administered here, since deleting one reaches into every app."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from groupvote.board.personal_data import delete_person
from groupvote.people.admin import TastesAdmin
from groupvote.people.models import Person


@admin.register(Person)
class PersonAdmin(TastesAdmin[Person]):
    list_display = ["__str__", "name", "confirmed_at", "is_staff", "is_active", "unsubscribed"]
    list_filter = ["is_staff", "is_active", "unsubscribed"]
    search_fields = ["email", "name"]
    ordering = ["-pk"]
    readonly_fields = ["last_login", "created_at"]
    exclude = ["user_permissions"]

    def delete_model(self, request: HttpRequest, obj: Person) -> None:
        delete_person(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Person]) -> None:
        for person in queryset:
            delete_person(person)
