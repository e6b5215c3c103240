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


def write_addresses(invitees: list[Invitee]) -> str:
    return "\n".join(f'"{name}" <{email}>' for email, name in invitees)


def _read_line(line: str) -> Iterator[tuple[str, str]]:
    # On a line with one address and no other candidate, all the rest is that person's name:
    # "Lee, Ann <ann@…>", or a spreadsheet's row in either column order.
    entries = ENTRY.findall(line)
    if line.count("@") == 1 and not any(_looks_like_address(e) for e in entries if "@" not in e):
        entries = [line]
    for entry in entries:
        words = [word.strip(",;") for word in WORD.findall(re.sub(r"[,;](?=\S)", " ", entry))]
        bare = [word.strip("\"'").removeprefix("mailto:").rstrip(".") for word in words]
        addresses = [word for word in bare if "@" in word and " " not in word]
        name = " ".join(word.strip('"') for word in words if "@" not in word)
        name = tidy_line(name).removeprefix("To:").strip()[:NAME_LENGTH]
        if addresses:
            yield from (
                (address, name if len(set(addresses)) == 1 else "") for address in addresses
            )
        elif name:
            yield "", name


def _looks_like_address(entry: str) -> bool:
    """Whether this is more likely a mistyped address than a part of a name."""
    return bool(re.search(r"\w[.-]\w{2}", entry)) and entry.strip().islower()


def _is_address(address: str) -> bool:
    try:
        validate_email(address)
    except ValidationError:
        return False
    return len(address) <= ADDRESS_LENGTH
