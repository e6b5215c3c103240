from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from groupvote.chat.models import MESSAGE_LENGTH
from groupvote.common.forms import Chips, LineField, MultipleChips, TextField
from groupvote.common.locales import format_list
from groupvote.events.circles import MOST_HOURS_BEFORE
from groupvote.events.guests import MOST_PEOPLE, MOST_PLUS_ONES
from groupvote.events.models import (
    NOTE_LENGTH,
    OPTION_NAME_LENGTH,
    OUTING_FIELDS,
    TITLE_LENGTH,
    Category,
    Event,
)
from groupvote.people.addresses import Invitee, read_addresses
from groupvote.people.forms import NameForm, NeedsForm, TastesForm
from groupvote.places.forms import WhereForm
from groupvote.places.typed import LONGEST_TEXT
from groupvote.voting.models import REASON_LENGTH, Value

OTHER_TIMES = 3


class WallClockField(forms.DateTimeField):
    """The venue's local time, with no zone."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        moment = super().to_python(value)
        return moment and moment.replace(tzinfo=None, second=0, microsecond=0)


class InviteesField(forms.CharField):
    widget = forms.Textarea({"rows": 3, "placeholder": "ann@example.com, Bo <bo@example.com>"})

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=MOST_PEOPLE * 120, **kwargs)

    def clean(self, value: Any) -> list[Invitee]:
        invitees, unreadable = read_addresses(super().clean(value))
        if unreadable:
            raise forms.ValidationError(
                gettext("No email address could be read in %(entries)s. The rest are fine.")
                % {"entries": format_list(f"“{entry[:60]}”" for entry in unreadable[:10])}
            )
        return invitees


class OutingForm(WhereForm, NeedsForm):
    title = LineField(
        label=_("What is the occasion?"),
        max_length=TITLE_LENGTH,
        widget=forms.TextInput({"placeholder": _("Friday dinner"), "dir": "auto"}),
    )
    category = forms.ChoiceField(
        label=_("Kind of meal"), choices=Category.choices, initial=Category.DINNER, widget=Chips
    )
    take_turns = forms.BooleanField(
        label=_("Take turns: suggestions lean toward whoever lost the last votes"),
        initial=True,
        required=False,
    )

    def details(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in OUTING_FIELDS}


class EventForm(OutingForm):
    starts_at = forms.DateField(
        label=_("Date"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    time = forms.TimeField(label=_("Time"), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    note = TextField(label=_("A note (optional)"), max_length=NOTE_LENGTH, required=False)
    deadline = WallClockField(label=_("Voting ends"), required=False)
    announce_at_deadline = forms.BooleanField(
        label=_("Announce the leader by itself when voting ends"), required=False
    )
    hide_votes = forms.BooleanField(
        label=_("Hide votes until the end, from me too"),
        help_text=_("This cannot be changed once the invitations are out."),
        required=False,
    )

    def details(self) -> dict[str, Any]:
        data = self.cleaned_data
        starts_at = datetime.combine(data["starts_at"], data["time"].replace(second=0))
        own = ["note", "deadline", "announce_at_deadline", "hide_votes"]
        return super().details() | {name: data[name] for name in own} | {"starts_at": starts_at}


class NewEventForm(EventForm):
    friends = forms.MultipleChoiceField(label=_("Friends"), widget=MultipleChips, required=False)
    invitees = InviteesField(
        label=_("Who is invited?"),
        help_text=_("Type or paste email addresses. Or leave it empty, and share a link instead."),
        required=False,
    )

    def __init__(self, *args: Any, friends: Sequence[Invitee], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.friend_names = dict(friends)
        self.fields["friends"].choices = list(friends)  # type: ignore[attr-defined]
        for number in range(1, OTHER_TIMES + 1):
            label = gettext("Another time to vote on (%(number)d)") % {"number": number}
            self.fields[f"other_time_{number}"] = WallClockField(label=label, required=False)

    @property
    def other_time_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("other_time_")]

    def details(self) -> dict[str, Any]:
        data = self.cleaned_data
        tapped = [Invitee(email, self.friend_names[email]) for email in data["friends"]]
        other_times = [data[field.name] for field in self.other_time_fields if data[field.name]]
        return super().details() | {
            "invitees": data["invitees"] + tapped,
            "other_times": other_times,
        }


class EditEventForm(EventForm):
    guest_of_honour = forms.TypedChoiceField(
        label=_("Guest of honour"),
        help_text=_("Suggestions lean toward their taste."),
        coerce=int,
        empty_value=None,
        required=False,
    )

    def __init__(self, *args: Any, event: Event, names: dict[int, str], **kwargs: Any) -> None:
        deadline = event.local_deadline
        initial = {name: getattr(event, name) for name in self.base_fields if hasattr(event, name)}
        initial |= {
            "starts_at": event.start.date(),
            "time": event.start.time(),
            "deadline": deadline and deadline.replace(tzinfo=None),
            "guest_of_honour": event.guest_of_honour_id,
        }
        super().__init__(*args, initial=initial, **kwargs)
        self.fields["hide_votes"].disabled = event.sent_at is not None
        choices = [("", gettext("Nobody")), *names.items()]
        self.fields["guest_of_honour"].choices = choices  # type: ignore[attr-defined]

    def details(self) -> dict[str, Any]:
        return super().details() | {"guest_of_honour_id": self.cleaned_data["guest_of_honour"]}


class InviteForm(forms.Form):
    invitees = InviteesField(label=_("Add people by email address"))


class TypedPlaceForm(forms.Form):
    name = forms.CharField(
        label=_("Type a place, or paste a map link"),
        max_length=LONGEST_TEXT,
        widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}),
    )


class TimeForm(forms.Form):
    starts_at = WallClockField(label=_("Offer another time"))


class RenameOptionForm(forms.Form):
    name = LineField(label=_("Name"), help_text=_("The votes stay."), max_length=OPTION_NAME_LENGTH)


class VoteForm(forms.Form):
    value = forms.TypedChoiceField(
        choices=Value.choices, coerce=Value, empty_value=None, required=False
    )


class VetoForm(forms.Form):
    reason = LineField(
        label=_("Why (optional)"),
        help_text=_("Only organisers see the reason."),
        max_length=REASON_LENGTH,
        required=False,
    )


class MessageForm(forms.Form):
    text = TextField(max_length=MESSAGE_LENGTH)
    option = forms.IntegerField(required=False)


class AnswerForm(forms.Form):
    declined = forms.BooleanField(required=False)
    plus_ones = forms.IntegerField(min_value=0, max_value=MOST_PLUS_ONES, required=False)


class PreferencesForm(NameForm, TastesForm):
    with_circle = forms.BooleanField(
        label=_("Remember my needs for this group’s next meals"), required=False
    )
    wants_mail = forms.BooleanField(label=_("Send me mail about this event"), required=False)
    wants_digest = forms.BooleanField(label=_("Include a digest of the chat"), required=False)

    field_order = ["name", *TastesForm.field_order]


class NoteForm(forms.Form):
    note = TextField(
        label=_("A note to everyone (optional)"), max_length=NOTE_LENGTH, required=False
    )


class DecisionForm(NoteForm):
    option = forms.IntegerField(required=False)
    time = forms.IntegerField(required=False)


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
