from django import forms
from django.utils.translation import gettext_lazy as _

from groupvote.chat.models import MESSAGE_LENGTH
from groupvote.common.forms import TextField
from groupvote.events.guests import MOST_PLUS_ONES
from groupvote.voting.models import Value


class VoteForm(forms.Form):
    value = forms.TypedChoiceField(
        choices=Value.choices, coerce=Value, empty_value=None, required=False
    )


class MessageForm(forms.Form):
    text = TextField(label=_("Message"), max_length=MESSAGE_LENGTH)
    option = forms.IntegerField(required=False)


class AnswerForm(forms.Form):
    declined = forms.BooleanField(required=False)
    plus_ones = forms.IntegerField(min_value=0, max_value=MOST_PLUS_ONES, required=False)
