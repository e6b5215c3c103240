import pytest

from groupvote.people.addresses import read_addresses

ANN, BO = "ann@example.com", "bo@example.com"


@pytest.mark.parametrize(
    ("pasted", "people"),
    [
        (f'Ann Lee <{ANN}>; "Roy, Bo" <{BO}>', {ANN: "Ann Lee", BO: "Roy, Bo"}),
        (f"Lee, Ann <{ANN}>; Roy, Bo <{BO}>", {ANN: "Lee Ann", BO: "Roy Bo"}),
        (f"To: 'Ann Lee' <{ANN}>, Bo Roy <{BO}>,", {ANN: "Ann Lee", BO: "Bo Roy"}),
        (f"Email\r\n{ANN}\r\n\r\n{BO}\r\n", {ANN: "Ann", BO: "Bo"}),
        (f"Name\tE-mail\nAnn Lee\t{ANN}\n{BO}\tBo Roy", {ANN: "Ann Lee", BO: "Bo Roy"}),
        (f"Ann;Lee;{ANN}\n{BO},Bo Roy", {ANN: "Ann Lee", BO: "Bo Roy"}),
        (f"{ANN} {BO}.", {ANN: "Ann", BO: "Bo"}),
        (f"ANN@Example.com, Ann Lee <mailto:{ANN}>, {ANN}", {ANN: "Ann Lee"}),
        ("ann.lee+food@x.org, 42@x.org", {"ann.lee+food@x.org": "Ann", "42@x.org": "Guest"}),
        (f"Åsa Ö <{ANN}>\u00a0", {ANN: "Åsa Ö"}),
    ],
)
def test_each_person_is_read_once_with_their_name(pasted, people):
    invitees, unreadable = read_addresses(pasted)
    assert (dict(invitees), unreadable) == (people, [])


@pytest.mark.parametrize("separator", [", ", "; ", "\n"])
@pytest.mark.parametrize(
    "bad", ["bo@", "bo@example", "bo.example.com", "bo", "bo at example.com", "b" * 250 + "@x.org"]
)
def test_a_bad_address_is_named_and_the_rest_are_kept(bad, separator):
    assert read_addresses(ANN + separator + bad) == ([(ANN, "Ann")], [bad])
