from django.conf import settings
from django.utils.translation import gettext as _

from groupvote.events.models import Participant, Status
from groupvote.invitations.mailing import event_letter
from groupvote.outbox.letter import Letter, Link


@event_letter("weekly_vote_not_sent")
def weekly_vote_not_sent(reader: Participant) -> Letter | None:
    event = reader.event
    if event.status != Status.DRAFT:
        return None
    return Letter(
        subject=_("This week’s invitations did not go out: %(title)s") % {"title": event.title},
        heading=event.title,
        paragraphs=[
            _(
                "We could not send this week’s invitations. The draft is ready for you to send, "
                "and next week’s vote will open as usual."
            )
        ],
        button=Link(_("Open the draft"), settings.PUBLIC_ORIGIN + event.get_absolute_url()),
        reason=_("You organise this event."),
    )
