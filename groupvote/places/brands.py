"""Chains that everyone knows, for areas with one branch and no brand on record."""

from groupvote.places.words import key_of

WELL_KNOWN_CHAINS = frozenset(
    map(
        key_of,
        [
            "Arnolds",
            "Ben & Jerry's",
            "Burger King",
            "Caffè Nero",
            "Costa Coffee",
            "Domino's",
            "Dunkin'",
            "Espresso House",
            "Five Guys",
            "Hard Rock Cafe",
            "Hesburger",
            "Joe & The Juice",
            "KFC",
            "McDonald's",
            "Nando's",
            "O'Learys",
            "Pizza Hut",
            "Pret A Manger",
            "Robert's Coffee",
            "Starbucks",
            "Subway",
            "Taco Bell",
            "TGI Fridays",
            "Tim Hortons",
            "Vapiano",
            "Wagamama",
        ],
    )
)
