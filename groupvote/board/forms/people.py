from django import forms
from django.utils.translation import gettext_lazy as _

from groupvote.board.forms.fields import InviteesField
from groupvote.people.forms import NameForm, TastesForm


class InviteForm(forms.Form):
    invitees = InviteesField(label=_("Add people by email address"))


class PreferencesForm(NameForm, TastesForm):
    with_circle = forms.BooleanField(
        label=_("Remember my needs for this group’s next meals"), required=False
    )
    wants_mail = forms.BooleanField(label=_("Send me mail about this event"), required=False)
    wants_digest = forms.BooleanField(label=_("Include a digest of the chat"), required=False)

    field_order = ["name", *TastesForm.field_order]
