import pytest

from rootdex.web import sessions
from rootdex.web.security import MAX_BODY
from support.site import TOKEN, serving

BEARER = {"authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def locked(archive):
    with serving(archive, TOKEN) as client:
        yield client


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9", "127.0.0.1:9", "[::1]:9"])
def test_loopback_names_are_served(client, host):
    assert client.get("/api/health", headers={"host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.example", "a@localhost", ""]
)
def test_other_host_names_learn_nothing(client, archive, host):
    for target in ("/", "/api/search", "/openapi.json"):
        reply = client.get(target, headers={"host": host})
        assert (reply.status_code, archive.name in reply.text) == (403, False)


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site", "sec-fetch-dest": "iframe"},
    ],
)
def test_other_sites_can_neither_read_nor_change(client, archive, predicted, headers):
    named, change = {"id": predicted["id"]}, {"category": "x"}
    replies = [
        client.get("/api/search", headers=headers),
        client.post("/api/correct", json=named | change, headers=headers),
        client.post("/article/correct", params=named, data=change, headers=headers),
    ]
    assert [reply.status_code for reply in replies] == [403] * 3
    assert archive.article(predicted["id"])["category"] is None


def test_a_link_from_another_site_opens_but_its_form_does_not(client):
    headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert client.get("/?q=maç", headers=headers).status_code == 200
    assert client.post("/try", data={"text": "a"}, headers=headers).status_code == 403


@pytest.mark.parametrize("target", ["/", "/api/search", "/nothing", "/static/site.js"])
def test_every_response_forbids_inline_scripts_and_framing(client, target):
    headers = client.get(target).headers
    assert "default-src 'none'; script-src 'self';" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("target", ["/api/classify", "/try"])
@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_large_body_is_refused(client, target, is_streamed):
    pieces = [b"&" + b"a" * 500_000] * (1 + MAX_BODY // 500_000)
    headers = {"content-type": "application/x-www-form-urlencoded"}
    content = iter(pieces) if is_streamed else b"".join(pieces)
    reply = client.post(target, content=content, headers=headers)
    assert (reply.status_code, "16 MB" in reply.text) == (413, True)


def test_with_a_token_nothing_is_open(locked, archive):
    wrong = {"authorization": f"Bearer {TOKEN[:-1]}"}
    for target in ("/", "/model", "/openapi.json", "/api/health", "/api/search?token=" + TOKEN):
        for reply in (locked.get(target), locked.get(target, headers=wrong)):
            assert (reply.status_code, archive.name in reply.text) == (401, False)
    assert locked.post("/api/undo", json={"id": "a"}).status_code == 401


def test_the_token_admits_any_host_name_but_no_other_site(locked):
    headers = BEARER | {"host": "archive.example"}
    assert locked.get("/api/health", headers=headers).status_code == 200
    headers["origin"] = "https://other.example"
    assert locked.get("/api/health", headers=headers).status_code == 403


def test_the_cookie_hides_the_token_and_is_secure_on_https(locked):
    assert "set-cookie" not in locked.post("/sign-in", data={"token": "ğ"}).headers
    headers = {"host": "archive.example", "origin": "https://archive.example"}
    cookie = locked.post("/sign-in", data={"token": TOKEN}, headers=headers).headers["set-cookie"]
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; "))
    assert TOKEN not in cookie


def test_each_sign_in_has_its_own_cookie_and_its_own_end(locked, monkeypatch):
    def signed_in():
        cookie = locked.post("/sign-in", data={"token": TOKEN}).headers["set-cookie"]
        locked.cookies.clear()
        return {"cookie": cookie.partition(";")[0]}

    def statuses(*sessions):
        return [locked.get("/api/health", headers=each).status_code for each in sessions]

    first, second = signed_in(), signed_in()
    assert statuses(first, second) == [200, 200]
    locked.post("/sign-out", headers=first)
    monkeypatch.setattr(sessions, "SESSION_SECONDS", -1)
    assert statuses(first, second, signed_in()) == [401, 200, 401]


def test_a_form_sent_after_the_sign_in_ended_says_that_it_was_not_saved(locked):
    reply = locked.post("/article/undo", params={"id": "a", "seen": "", "back": "/article?id=a"})
    assert "Not saved." in reply.text
    assert "/sign-in?back=%2Farticle%3Fid%3Da" in reply.text
