from django import forms
from django.utils.translation import gettext_lazy as _

from groupvote.common.forms import TextField
from groupvote.events.models import (
    NOTE_LENGTH,
)


class NoteForm(forms.Form):
    note = TextField(
        label=_("A note to everyone (optional)"), max_length=NOTE_LENGTH, required=False
    )


class DecisionForm(NoteForm):
    option = forms.IntegerField(required=False)
    time = forms.IntegerField(required=False)
