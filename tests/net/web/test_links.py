import pytest

from cabo import CaboError
from cabo_net.lan.addresses import Address, parse_destination
from cabo_net.web.certificate import kept_certificate
from cabo_net.web.links import parse_link


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" <HTTPS://Games.Example.org:443/cabo/?from=chat#top> ", "https://games.example.org/cabo"),
        ("http://[::1]:8080/", "http://[::1]:8080"),
        (
            "https://bücher.example/jeux d'été",
            "https://xn--bcher-kva.example/jeux%20d%27%C3%A9t%C3%A9",
        ),
    ],
)
def test_a_link_is_read_as_a_browser_would(typed, meant):
    assert str(parse_destination(typed)) == meant == str(parse_link(meant))


@pytest.mark.parametrize(
    "typed",
    ["example.org", "ftp://example.org:21", "https://", "https://a:b@x.org", "http://x:99999"],
)
def test_anything_else_is_refused_with_an_example(typed):
    with pytest.raises(CaboError, match="as in: https://"):
        parse_link(typed)


def test_an_address_is_no_link():
    assert parse_destination("http.example:7") == Address("http.example", 7)


def test_a_certificate_is_kept_until_it_is_damaged_or_the_address_changes(tmp_path):
    path = tmp_path / "own.pem"
    first = kept_certificate(path, ["192.0.2.1", "2001:db8::1"]).fingerprint
    assert kept_certificate(path, ["2001:db8::1"]).fingerprint == first
    second = kept_certificate(path, ["192.0.2.9"]).fingerprint
    path.write_bytes(path.read_bytes()[:-60])
    assert len({first, second, kept_certificate(path, ["192.0.2.9"]).fingerprint}) == 3
