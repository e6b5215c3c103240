from groupvote.places.geo import Point
from groupvote.places.models import Place

HERE = Point(55.9533, -3.1883)
METRES_A_DEGREE = 111_195


def north(metres, of=HERE):
    return Point(of.latitude + metres / METRES_A_DEGREE, of.longitude)


def unsaved(name, at=HERE, **details):
    return Place(name=name, **(at._asdict() if at else {}), **details)


def place(name, at=HERE, **details):
    made = unsaved(name, at, **details)
    made.save()
    return made


def names(places=None):
    return [each.name for each in (Place.objects.order_by("pk") if places is None else places)]
