from django.contrib import admin

from groupvote.common.admin import RecordAdmin
from groupvote.invitations.models import DailyCount


@admin.register(DailyCount)
class DailyCountAdmin(RecordAdmin[DailyCount]):
    list_display = ["sender", "day", "invitations", "notices"]
    list_select_related = ["sender"]
    list_filter = ["day"]
    search_fields = ["sender__email"]
