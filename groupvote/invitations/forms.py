from django import forms
from django.utils.translation import gettext_lazy as _

from groupvote.people.addresses import ADDRESS_LENGTH
from groupvote.people.forms import NameForm


class JoinForm(NameForm):
    email = forms.EmailField(
        label=_("Your email address (optional)"),
        help_text=_("To get the result by mail. Other guests never see it."),
        max_length=ADDRESS_LENGTH,
        required=False,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
