from typing import Any

from allauth.account.decorators import secure_admin_login
from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest

from groupvote.common.admin import LargeTableAdmin, RecordAdmin, Row
from groupvote.people.models import AdminLink, ApiToken
from groupvote.people.tastes import Cuisine, Need

admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]


class TastesAdmin(LargeTableAdmin[Row]):
    """Lists of needs and cuisines are ticked, since JSON typed by hand could break pages."""

    LISTS = {"needs": Need.choices, "loves": Cuisine.choices, "avoids": Cuisine.choices}

    def formfield_for_dbfield(
        self, db_field: models.Field[Any, Any], request: HttpRequest, **kwargs: Any
    ) -> forms.Field | None:
        if choices := self.LISTS.get(db_field.name):
            return forms.MultipleChoiceField(
                choices=choices, required=False, widget=forms.CheckboxSelectMultiple
            )
        return super().formfield_for_dbfield(db_field, request, **kwargs)


@admin.register(ApiToken)
class ApiTokenAdmin(RecordAdmin[ApiToken]):
    list_display = ["person", "created_at"]
    list_filter = ["created_at"]
    search_fields = ["person__email"]


@admin.register(AdminLink)
class AdminLinkAdmin(RecordAdmin[AdminLink]):
    list_display = ["__str__", "person", "expires_at"]
    list_select_related = ["person"]
    list_filter = ["expires_at"]
    search_fields = ["person__email"]
