"""The cookies that tell browsers apart, and the launch token that marks the owner's."""

import hashlib
import os
import secrets
from collections.abc import Mapping

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from corrtopic.runs.folder import data_folder, owner_key
from corrtopic.runs.limits import MB, Limits

TOKEN_VARIABLE = "CORRTOPIC_TOKEN"
VISITOR_COOKIE = "corrtopic-visitor"
COOKIE_SECONDS = 365 * 24 * 3600
KEY_BYTES = 32


def new_key() -> str:
    return secrets.token_urlsafe(KEY_BYTES)


def visitor_key(cookies: Mapping[str, str]) -> str | None:
    key = cookies.get(VISITOR_COOKIE, "")
    return key if len(key) >= KEY_BYTES else None


def is_owner(cookies: Mapping[str, str]) -> bool:
    """A server that the `corrtopic` command did not start has no token, and so no owner."""
    return bool(os.environ.get(TOKEN_VARIABLE)) and _same(
        cookies.get(_owner_cookie(), ""), owner_key(data_folder())
    )


class BrowserCookies:
    """Gives each browser its secret, trades the token for the owner's, and limits uploads."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        if scope["method"] == "PUT" and _is_over_limit(request):
            return await Response("The upload is too large.", 413)(scope, receive, send)
        if "token" in request.query_params:
            return await _trade_token(request)(scope, receive, send)
        if "text/html" not in request.headers.get("accept", ""):
            return await self.app(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                key = visitor_key(request.cookies) or new_key()
                headers.append("set-cookie", _cookie(request, VISITOR_COOKIE, key))
                headers["cache-control"] = "no-store"  # Or a proxy might hand the secret on.
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


def _is_over_limit(request: HTTPConnection) -> bool:
    """Streamlit's server has one limit for everyone, and holds a file in memory up to that."""
    length = request.headers.get("content-length", "0")
    allowed = (Limits.for_visitors().upload_mb + 1) * MB  # The 1 is for the form around the file.
    return length.isdecimal() and int(length) > allowed and not is_owner(request.cookies)


def _trade_token(request: HTTPConnection) -> Response:
    """Send the browser on without the token, so that a copied address never carries it."""
    query = request.url.remove_query_params("token").query
    page = request.url.path.rpartition("/")[2]
    response = RedirectResponse(f"./{page}?{query}".rstrip("?"), 303, {"cache-control": "no-store"})
    token = os.environ.get(TOKEN_VARIABLE)
    if token and _same(request.query_params["token"], token):
        cookie = _cookie(request, _owner_cookie(), owner_key(data_folder()))
        response.headers.append("set-cookie", cookie)
    return response


def _cookie(request: HTTPConnection, name: str, value: str) -> str:
    secure = "; Secure" if request.url.scheme == "https" else ""
    return f"{name}={value}; Max-Age={COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax{secure}"


def _owner_cookie() -> str:
    """Cookies ignore the port, so servers with different data folders need different names."""
    return "corrtopic-owner-" + hashlib.sha256(bytes(data_folder())).hexdigest()[:8]


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
