"""A small line chart as SVG, with no style attribute, so that it passes a strict CSP inline."""

from collections.abc import Mapping, Sequence
from html import escape

WIDTH, HEIGHT = 380, 330
_LEFT, _RIGHT, _TOP, _BOTTOM, _LEGEND_ROW = 52, 366, 34, 284, 18
_TICKS = 5
# Told apart by readers with any common colour blindness, on light and dark.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")


def line_chart(
    lines: Mapping[str, Sequence[Sequence[float]]],
    *,
    title: str,
    x_label: str,
    y_label: str,
    x_max: float = 1,
    y_max: float = 1,
    diagonal: bool = False,
) -> str:
    """Each line is a name and its (x, y) points. Both axes start at 0. All text is escaped."""

    def text(x: float, y: float, words: str, anchor: str = "middle", more: str = "") -> str:
        return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" {more}>{escape(words)}</text>'

    def path(points: Sequence[Sequence[float]], stroke: str) -> str:
        joined = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        return f'<polyline points="{joined}" fill="none" {stroke}/>'

    def across(share: float) -> float:
        return _LEFT + share * (_RIGHT - _LEFT)

    def up(share: float) -> float:
        return _BOTTOM - share * (_BOTTOM - _TOP)

    faint = 'stroke="currentColor" stroke-opacity="0.18"'
    parts = [
        text(across(0.5), 20, title, more='font-weight="bold"'),
        text(across(0.5), _BOTTOM + 36, x_label),
        text(-up(0.5), 14, y_label, more='transform="rotate(-90)"'),
    ]
    for share in (tick / _TICKS for tick in range(_TICKS + 1)):
        parts += [
            path([(_LEFT, up(share)), (_RIGHT, up(share))], faint),
            path([(across(share), _TOP), (across(share), _BOTTOM)], faint),
            text(across(share), _BOTTOM + 17, f"{share * x_max:.3g}"),
            text(_LEFT - 6, up(share) + 4, f"{share * y_max:.3g}", "end"),
        ]
    if diagonal:
        dashed = 'stroke="currentColor" stroke-opacity="0.5" stroke-dasharray="4"'
        parts.append(path([(_LEFT, _BOTTOM), (_RIGHT, _TOP)], dashed))
    for index, (name, points) in enumerate(lines.items()):
        stroke = f'stroke="{_COLOURS[index % len(_COLOURS)]}" stroke-width="2.5"'
        row = HEIGHT + 8 + index * _LEGEND_ROW
        parts += [
            path([(across(x / x_max), up(y / y_max)) for x, y in points], stroke),
            path([(_LEFT, row - 4), (_LEFT + 20, row - 4)], stroke),
            text(_LEFT + 26, row, name, "start"),
        ]
    height = HEIGHT + len(lines) * _LEGEND_ROW
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{escape(title)}" '
        f'font-family="system-ui, sans-serif" font-size="12" fill="currentColor">'
        f"{''.join(parts)}</svg>"
    )


def side_by_side(charts: Sequence[str], lines: int) -> str:
    """Charts of so many lines each as one picture, on white so that it reads on a dark page."""
    panels = "".join(
        f'<g transform="translate({index * WIDTH})">{chart}</g>'
        for index, chart in enumerate(charts)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" color="#222" '
        f'viewBox="0 0 {len(charts) * WIDTH} {HEIGHT + lines * _LEGEND_ROW}">'
        f'<rect width="100%" height="100%" fill="#fff"/>{panels}</svg>\n'
    )
