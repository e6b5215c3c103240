from typing import TypeVar

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.utils.functional import cached_property

Row = TypeVar("Row", bound=Model)

admin.site.site_header = admin.site.site_title = "Groupvote"


class CappedPaginator(Paginator[Row]):
    """Counts no further than anyone would page, so a list costs the same at any table size."""

    object_list: QuerySet[Row]
    MOST_ROWS = 5000

    @cached_property
    def count(self) -> int:
        return self.object_list.order_by().values("pk")[: self.MOST_ROWS].count()


class LargeTableAdmin(admin.ModelAdmin[Row]):
    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50


class RecordAdmin(LargeTableAdmin[Row]):
    """For rows that only the app writes."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Row | None = None) -> bool:
        return False
