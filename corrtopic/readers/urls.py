"""Web addresses, spelled so that those of one page are equal."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

TRACKING = re.compile(
    r"utm_\w+|at_\w+|mc_\w+|ns_\w+|(?:fb|g|ms|d)clid|igshid|ref|ref_src|cmp|cmpid|ocid|ncid|smid"
    r"|partner|emc|share|amp|replytocom|traffic_source",
    re.IGNORECASE,
)
HOST = re.compile(r"(?:www\d?\.|m\.|amp\.)?((?:[\w-]+\.)+[^\W\d]{2,}|localhost)")
PAGE_ENDING = re.compile(r"/(?:index\.(?:html?|php)|amp|comment-page-\d+)?/?$")


def url_key(url: str) -> str:
    """The address without its scheme, www, tracking or fragment. Other text stays as it is."""
    try:
        parts = urlsplit(url if "//" in url else "//" + url)
    except ValueError:
        return url
    if not (match := HOST.fullmatch(parts.hostname or "")):
        return url
    host, path = match[1], PAGE_ENDING.sub("", unquote(parts.path))
    query = {
        name: value
        for name, value in sorted(parse_qsl(parts.query, keep_blank_values=True))
        if not TRACKING.fullmatch(name)
    }
    if host == "google.com" and path == "/url" and len(query.get("url", url)) < len(url):
        return url_key(query["url"])  # How Google Alerts links to a page.
    if host == "youtu.be" or (host == "youtube.com" and "v" in query):
        return f"youtube.com/watch?v={query.get('v', path[1:])}"
    # A fragment that starts like a path is the page, on sites that are a single document.
    route = "#" + parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    return host + path + (f"?{urlencode(query)}" if query else "") + route
