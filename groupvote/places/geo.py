"""Points on the globe, right across the 180th meridian too."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_M = 6_371_000


class Point(NamedTuple):
    latitude: float
    longitude: float

    @property
    def on_earth(self) -> bool:
        return abs(self.latitude) <= 90 and abs(self.longitude) <= 180


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float


def distances_m(origin: Point, latitudes: ArrayLike, longitudes: ArrayLike) -> NDArray[np.float64]:
    """As the crow flies; NaN where a coordinate is NaN."""
    start, end = math.radians(origin.latitude), np.radians(latitudes)
    across = np.radians(longitudes) - math.radians(origin.longitude)
    haversine = (
        np.sin((end - start) / 2) ** 2 + math.cos(start) * np.cos(end) * np.sin(across / 2) ** 2
    )
    return np.asarray(2 * EARTH_RADIUS_M * np.arcsin(np.sqrt(np.minimum(haversine, 1))))


def distance_m(a: Point, b: Point) -> float:
    return float(distances_m(a, *b))


def boxes_around(point: Point, radius_m: float) -> list[Box]:
    """The box that holds a circle, or its two halves where it crosses the 180th meridian."""
    angle = radius_m / EARTH_RADIUS_M
    south, north = point.latitude - math.degrees(angle), point.latitude + math.degrees(angle)
    if south <= -90 or north >= 90:
        return [Box(max(south, -90), -180, min(north, 90), 180)]
    reach = math.degrees(math.asin(math.sin(angle) / math.cos(math.radians(point.latitude))))
    west, east = point.longitude - reach, point.longitude + reach
    if west < -180 or east > 180:
        return [Box(south, _wrap(west), north, 180), Box(south, -180, north, _wrap(east))]
    return [Box(south, west, north, east)]


def centre_of(points: Sequence[Point], weights: Sequence[int] | None = None) -> Point:
    """The mean of points that lie close together."""
    start = points[0].longitude
    offsets = [(point.latitude, _wrap(point.longitude - start)) for point in points]
    latitude, offset = np.average(offsets, axis=0, weights=weights).tolist()
    return Point(round(latitude, 7), round(_wrap(start + offset), 7))


def timezone_at(point: Point) -> str:
    import tzfpy  # Takes 40 MB, so it waits until someone needs it.

    return str(tzfpy.get_tz(point.longitude, point.latitude) or "UTC")


def _wrap(longitude: float) -> float:
    return (longitude + 180) % 360 - 180
