import re
import unicodedata

# Controls, and the direction overrides that would garble the text around a name.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def tidy_text(text: str) -> str:
    lines = unicodedata.normalize("NFC", text).splitlines()
    return UNPRINTABLE.sub("", "\n".join(lines)).strip()


def isolated(text: str) -> str:
    """For use inside a sentence: right-to-left text must not reorder the words around it."""
    is_right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)
    return f"\u2068{text}\u2069" if is_right_to_left else text


def tidy_line(text: str) -> str:
    return " ".join(tidy_text(text).split())
