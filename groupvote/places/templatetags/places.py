from django import template
from django.conf import settings

from groupvote.places.areas import covering_area
from groupvote.places.geo import Point
from groupvote.places.models import Area

register = template.Library()


@register.inclusion_tag("places/area_progress.html")
def area_progress(point: Point | None, radius_m: int) -> dict[str, Area | None]:
    """Nothing once the area is ready. The page must load htmx."""
    area = covering_area(point, radius_m) if point else None
    return {"area": area if area and area.state != Area.State.READY else None}


@register.inclusion_tag("places/map_canvas.html")
def map_canvas(centre: Point | None = None) -> dict[str, str]:
    return {
        "tiles": "" if settings.OFFLINE else settings.TILE_URL,
        "centre": "{},{}".format(*centre) if centre else "",
    }
