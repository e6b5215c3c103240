from functools import cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from groupvote.common import locales

register = template.Library()

register.filter("day", locales.format_day)
register.filter("clock", locales.format_clock)
register.filter("moment", locales.format_moment)
register.filter("zone", locales.format_zone)
register.filter("full_time", locales.format_full)
register.filter("distance", locales.format_distance)
register.filter("listed", locales.format_list)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """An inline icon from templates/icons.html."""
    shapes = render_to_string(f"icons.html#{name}").strip()
    return SafeString(f'<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{shapes}</svg>')
