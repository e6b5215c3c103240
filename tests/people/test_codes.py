import re

import pytest

from groupvote.common.errors import RefusalError, TooManyError
from groupvote.people.codes import require_code, send_code
from tests.factories import account
from tests.pages import MINUTE
from tests.smtp import text_of


def test_a_mailed_code_holds_for_its_own_account_for_ten_minutes(inbox, clock):
    olive = account()
    send_code(olive)
    code = re.search(r"^ {4}(\S+)", text_of(inbox.deliver()[0]), re.MULTILINE)[1]
    require_code(olive, code.lower())
    with pytest.raises(RefusalError):
        require_code(account("ann@example.com"), code)
    clock.shift(11 * MINUTE)
    with pytest.raises(RefusalError):
        require_code(olive, code)


def test_guessing_is_limited(db, clock):
    clock.move_to("2027-01-04T10:00Z")
    olive = account()
    for _ in range(10):
        with pytest.raises(RefusalError, match="wrong"):
            require_code(olive, "é")
    with pytest.raises(TooManyError):
        require_code(olive, "é")
