"""Names reduced to what people mean by them: no case, accents or punctuation."""

import re
import unicodedata
from functools import lru_cache

KEY_LENGTH = 200
# People leave these out: "Ravintola Kuu" is "Kuu". "Café" and "Bar" often tell two places apart.
_FILLER = frozenset(
    {"the", "and", "restaurant", "restaurante", "restaurang", "ristorante", "ravintola"}
)
# Letters that Unicode does not decompose, and apostrophes, which join rather than divide.
_PLAIN = dict(zip("øłđðıþæœ", ["o", "l", "d", "d", "i", "th", "ae", "oe"], strict=True))
_PLAIN |= dict.fromkeys("'’‘`ʼ", "")
_NOT_LETTERS = str.maketrans("", "", "´™®")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Thai, Japanese, Chinese and Korean names have few spaces, so a word may start anywhere.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


@lru_cache(maxsize=8192)
def _plain(letter: str) -> str:
    if letter in _PLAIN:
        return _PLAIN[letter]
    if "\u0300" <= letter <= "\u036f":
        return ""
    return " " if letter == "|" or unicodedata.category(letter)[0] in "PZC" else letter


def words_of(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.translate(_NOT_LETTERS)).casefold()
    return unicodedata.normalize("NFC", "".join(map(_plain, letters))).split()


def telling_words(text: str) -> list[str]:
    words = words_of(text)
    return [word for word in words if word not in _FILLER] or words


def key_of(name: str) -> str:
    """Equal for two spellings of one name."""
    return ("".join(telling_words(name)) or name)[:KEY_LENGTH]


def searchable(text: str) -> str:
    """Every word that someone might start typing to find this text, each once."""
    words = words_of(text)
    if _CAMEL_CASE.search(text):
        words += words_of(_CAMEL_CASE.sub(" ", text))
    if _UNSPACED.search(text):
        words += [word[at.start() :] for word in words for at in _UNSPACED.finditer(word)]
    return " ".join(dict.fromkeys(words))
