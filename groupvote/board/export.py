"""An event as a file. It holds what every participant can see, and so no address or link."""

import csv
from io import StringIO

from django.utils.translation import gettext as _

from groupvote.board.snapshot import Board

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def votes_as_csv(board: Board, viewer_id: int) -> str:
    """A row for each person, and a column for each option."""
    rows = [[_("Name"), _("Seats"), *(option.label for option in board.options)]]
    for each in board.participants:
        is_visible = each.pk == viewer_id or not board.event.votes_hidden
        votes = board.tally.votes_of(each.pk) if is_visible else {}
        seats = 0 if each.declined else 1 + each.plus_ones
        cells = [votes.get(option.pk, "") for option in board.options]
        rows.append([board.shape.names[each.pk], str(seats), *cells])
    file = StringIO()
    file.write("\ufeff")  # Without it, Excel misreads UTF-8.
    csv.writer(file).writerows([_inert(cell) for cell in row] for row in rows)
    return file.getvalue()


def _inert(cell: str) -> str:
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell
