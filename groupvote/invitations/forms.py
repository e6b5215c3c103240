from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from groupvote.people.addresses import ADDRESS_LENGTH
from groupvote.people.forms import NameForm
from groupvote.people.models import Person


class JoinForm(NameForm):
    email = forms.EmailField(
        label=_("Your email address (optional)"),
        help_text=_("To get the result by mail. Organisers see it, and guests never do."),
        max_length=ADDRESS_LENGTH,
        required=False,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


class JoinAsAccountForm(NameForm):
    def __init__(self, data: QueryDict | None, person: Person) -> None:
        super().__init__(data, initial={"name": person.display_name})
        self.fields["name"].help_text = _(
            "You are signed in as %(email)s. Organisers see that address, and guests never do."
        ) % {"email": person.email}
