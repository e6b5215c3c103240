"""People give times as the venue's wall clock shows them."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from groupvote.common.errors import RefusalError

FURTHEST_AHEAD = timedelta(days=10 * 365)
WEEK = timedelta(weeks=1)


def upcoming(wall_clock: datetime, zone: str, *, field: str) -> datetime:
    """The moment meant, which must exist and lie ahead."""
    moment = moment_of(wall_clock, zone)
    if moment <= timezone.now():
        raise RefusalError(field, _("That time has passed."))
    if moment > timezone.now() + FURTHEST_AHEAD:
        raise RefusalError(field, _("That is more than ten years away. Check the year."))
    if wall_clock_of(moment, zone) != wall_clock:
        raise RefusalError(field, _("The clocks go forward that night and skip this time."))
    return moment.astimezone(UTC)  # Across zones, a time in a repeated hour equals no other.


def moment_of(wall_clock: datetime, zone: str) -> datetime:
    return wall_clock.replace(tzinfo=ZoneInfo(zone))


def wall_clock_of(moment: datetime, zone: str) -> datetime:
    # Going through UTC moves a time that the clocks skip to the hour after.
    return moment.astimezone(UTC).astimezone(ZoneInfo(zone)).replace(tzinfo=None)


def same_time_in_a_later_week(local: datetime, *, after: datetime) -> datetime:
    """Arithmetic in one zone keeps the wall clock, so lunch stays at noon when clocks change."""
    local += WEEK
    while local <= after:
        local += WEEK
    return local
