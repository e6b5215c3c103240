from django.utils import translation
from django.utils.translation import gettext as _

from groupvote.outbox.letter import Letter
from groupvote.outbox.mail import composes


@composes("sign_in_code")
def sign_in_code(code: str, locale: str) -> Letter:
    with translation.override(locale):
        return Letter(
            subject=_("Your Groupvote code"),
            heading=_("Your code"),
            paragraphs=[_("Type this code on the page that asked for it. It lasts ten minutes.")],
            code=code,
            reason=_("Someone asked for a code for this address. If it was not you, ignore this."),
        )
