from groupvote.common.text import tidy_line, tidy_text


def test_text_keeps_its_lines_and_loses_its_controls():
    assert tidy_text(" Cafe\u0301\r\nat\x00 \u202eeight ") == "Café\nat eight"


def test_a_line_has_single_spaces():
    assert tidy_line("Ann\r\nBcc:\t\u00a0 Lee") == "Ann Bcc: Lee"


def test_joined_emoji_and_right_to_left_text_stay_whole():
    text = "👩\u200d👩\u200d👧 می\u200cخواهم"
    assert tidy_line(text) == text
