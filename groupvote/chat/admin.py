from django.contrib import admin

from groupvote.chat.models import Message
from groupvote.events.admin import EventPartAdmin


@admin.register(Message)
class MessageAdmin(EventPartAdmin[Message]):
    list_display = ["id", "event", "author", "created_at"]
    list_select_related = ["event", "author"]
    list_filter = ["created_at"]
    search_fields = ["text", "author__name", "event__title"]
    readonly_fields = ["event", "author", "option", "sequence", "created_at"]
