import asyncio
import socket
from http.cookies import SimpleCookie

import pytest
from starlette.responses import HTMLResponse

from corrtopic.errors import InputError
from corrtopic.ui import cookies, launch


@pytest.fixture(autouse=True)
def launched(monkeypatch, tmp_path):
    monkeypatch.setenv("CORRTOPIC_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CORRTOPIC_TOKEN", "secret")


def request(target, jar=None, method="GET", **headers):
    """The status, headers and cookies with which the middleware answers."""
    path, _, query = target.partition("?")
    cookie = "; ".join(f"{name}={value}" for name, value in (jar or {}).items())
    headers = {"accept": "text/html", "host": "localhost", "cookie": cookie, **headers}
    scope = {"type": "http", "method": method, "path": path, "query_string": query.encode()}
    scope["headers"] = [(k.replace("_", "-").encode(), v.encode()) for k, v in headers.items()]
    sent = []

    async def send(message):
        sent.append(message)

    asyncio.run(cookies.BrowserCookies(HTMLResponse("page"))(scope, None, send))
    answer = {name.decode(): value.decode() for name, value in sent[0]["headers"]}
    received = {name: part.value for name, part in SimpleCookie(answer.get("set-cookie")).items()}
    return sent[0]["status"], answer, received


def test_each_browser_gets_its_own_secret_and_keeps_it():
    _, headers, first = request("/")
    assert "HttpOnly" in headers["set-cookie"] and headers["cache-control"] == "no-store"
    assert cookies.visitor_key(first) not in (None, cookies.visitor_key(request("/")[2]))
    assert request("/topics", first)[2] == first
    assert not cookies.is_owner(first)


def test_files_that_a_proxy_may_cache_carry_no_secret():
    assert request("/static/js/index.js", accept="*/*")[2] == {}


def test_the_token_makes_an_owner_and_leaves_the_address():
    status, headers, jar = request("/topics?topic=3&token=secret")
    assert (status, headers["location"]) == (303, "./topics?topic=3")
    assert cookies.is_owner(jar)
    assert "secret" not in jar.values()


@pytest.mark.parametrize("token", ["", "wrong", "secre", "%C3%A9"])
def test_another_token_does_not(token):
    status, headers, jar = request(f"/?token={token}")
    assert (status, headers["location"], jar) == (303, "./", {})


def test_the_owner_is_known_after_a_restart_but_not_by_streamlit_run(monkeypatch):
    jar = request("/?token=secret")[2]
    monkeypatch.setenv("CORRTOPIC_TOKEN", "the-next-launch")
    assert cookies.is_owner(jar)
    assert not cookies.is_owner(dict.fromkeys(jar, "guess"))
    monkeypatch.delenv("CORRTOPIC_TOKEN")
    assert not cookies.is_owner(jar)
    assert request("/?token=")[2] == {}


def test_only_the_owner_may_send_a_file_over_the_visitors_limit():
    upload = {"target": "/_stcore/upload_file/a/b", "method": "PUT"}
    assert request(**upload, content_length="1000000")[0] == 200
    assert request(**upload, content_length="300000000")[0] == 413
    assert request(**upload, jar=request("/?token=secret")[2], content_length="300000000")[0] == 200


def test_a_taken_port_is_passed_over_unless_it_was_asked_for(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(launch, "DEFAULT_PORTS", [port, 0])
        assert launch.choose_port("127.0.0.1", None) not in (port, 0)
        with pytest.raises(InputError, match=rf"port {port}: .*Choose another --port"):
            launch.choose_port("127.0.0.1", port)


def test_the_address_for_the_class_is_reachable_and_has_no_token():
    link = "http://127.0.0.1:8501/?token=secret"
    assert "Give the class" not in launch.greeting(link, None, 8501)
    for_class = launch.greeting(link, "0.0.0.0", 8501).partition("Give the class")[2]
    assert ":8501/" in for_class
    assert not any(part in for_class for part in ("secret", "//0.0.0.0", "//127.0.0.1"))
