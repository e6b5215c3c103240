"""Read lists of people as they are pasted from mail programs, chats and spreadsheets."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from groupvote.common.text import tidy_line

NAME_LENGTH = 80
ADDRESS_LENGTH = 254

ENTRY = re.compile(r'(?:"[^"\n]*"|[^,;\n])+')
BETWEEN_SEMICOLONS = re.compile(r'(?:"[^"\n]*"|[^;\n])+')
WORD = re.compile(r'"[^"]*"|[^\s<>()]+')
COLUMN_TITLES = re.compile(r"(?i)(?:(?:e-?mail|address(?:es)?|name|first|last|full|to|cc)\W*)+")


class Invitee(NamedTuple):
    email: str
    name: str


class AddressList(NamedTuple):
    invitees: list[Invitee]
    unreadable: list[str]


def name_from_address(email: str) -> str:
    """Ann, for ann.lee+food@example.com"""
    first = re.search(r"[^\W\d_]+", email.partition("@")[0])
    return first[0].capitalize()[:NAME_LENGTH] if first else "Guest"


def read_addresses(text: str) -> AddressList:
    """Each person once, with their name, and whatever could not be read."""
    names: dict[str, str] = {}
    unreadable = []
    for line in text.splitlines():
        for address, name in _read_line(line):
            if _is_address(address):
                names[address.lower()] = names.get(address.lower()) or name
            elif address or not COLUMN_TITLES.fullmatch(name):
                unreadable.append(f"{name} {address}".strip())
    invitees = [Invitee(email, name or name_from_address(email)) for email, name in names.items()]
    return AddressList(invitees, unreadable)


def _read_line(line: str) -> Iterator[tuple[str, str]]:
    for entry in _entries(line):
        words = [word.strip(",;") for word in WORD.findall(re.sub(r"[,;](?=\S)", " ", entry))]
        bare = [word.strip("\"'").removeprefix("mailto:").rstrip(".") for word in words]
        addresses = [word for word in bare if "@" in word and " " not in word]
        name = " ".join(word.strip('"') for word in words if "@" not in word)
        name = tidy_line(name).removeprefix("To:").strip("' ")[:NAME_LENGTH]
        if addresses:
            is_one_person = len(set(addresses)) == 1
            yield from ((address, name if is_one_person else "") for address in addresses)
        elif name:
            yield "", name


def _entries(line: str) -> list[str]:
    """One for each person. Outlook parts people with semicolons, and surnames with commas."""
    if _is_one_person(line):
        return [line]
    return [
        entry
        for part in BETWEEN_SEMICOLONS.findall(line)
        for entry in ([part] if _is_one_person(part) else ENTRY.findall(part))
    ]


def _is_one_person(text: str) -> bool:
    """Such as "Lee, Ann <ann@…>", or a spreadsheet's row in either column order."""
    rest = (entry for entry in ENTRY.findall(text) if "@" not in entry)
    return text.count("@") == 1 and not any(map(_looks_like_address, rest))


def _looks_like_address(entry: str) -> bool:
    """Whether this is more likely a mistyped address than a part of a name."""
    return entry.islower() and bool(len(entry.split()) == 1 or re.search(r"\w[.-]\w{2}", entry))


def _is_address(address: str) -> bool:
    try:
        validate_email(address)
    except ValidationError:
        return False
    return len(address) <= ADDRESS_LENGTH
