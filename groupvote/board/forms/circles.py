from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from groupvote.board.forms.fields import InviteesField, WallClockField
from groupvote.board.forms.planning import OutingForm
from groupvote.events.circles import MOST_HOURS_BEFORE


class CircleForm(OutingForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["title"].label = gettext("What is the circle called?")


class NewCircleForm(CircleForm):
    members = InviteesField(label=_("Who is in it?"), required=False)


class SeriesForm(forms.Form):
    first_meal = WallClockField(label=_("The next meal"))
    opens_hours_before = forms.IntegerField(
        label=_("Open voting, hours before"), min_value=1, max_value=MOST_HOURS_BEFORE
    )
    closes_hours_before = forms.IntegerField(
        label=_("Announce, hours before"), min_value=0, max_value=MOST_HOURS_BEFORE
    )
