"""A visitor without a browser: it speaks Streamlit's websocket protocol and times each answer."""

import asyncio
import html
import re
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

PATIENCE_SECONDS = 120
LINK = re.compile(r'href="\./([^"#]*)')


class Visitor:
    def __init__(self, port):
        self.port = port
        self.page = self.query = ""
        self.errors = []
        self._blank()

    async def __aenter__(self):
        cookie = await asyncio.to_thread(self._fetch_cookie)
        self.socket = await connect(
            f"ws://127.0.0.1:{self.port}/_stcore/stream",
            subprotocols=["streamlit"],
            additional_headers={"Cookie": cookie},
            max_size=None,
            open_timeout=PATIENCE_SECONDS,
            proxy=None,
        )
        return self

    async def __aexit__(self, *_):
        await self.socket.close()

    async def open(self, address):
        """Follow a link such as "reader?thread=a1". Returns the seconds until the page is whole."""
        parts = urlsplit(address)
        self.page, self.query = parts.path, parts.query
        return await self._rerun()

    async def press(self, label):
        return await self._rerun(button=self.buttons[label])

    async def wait_for_work(self, seconds=PATIENCE_SECONDS):
        """Refresh progress panels as a browser does, until none is left. Returns the time taken."""
        start = time.perf_counter()
        while self.panels and time.perf_counter() - start < seconds:
            fragment, interval = min(self.panels.items(), key=lambda panel: panel[1])
            await asyncio.sleep(interval)
            await self._rerun(fragment=fragment)
        return time.perf_counter() - start

    def _fetch_cookie(self):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        connection.request("GET", "/", headers={"Accept": "text/html"})
        cookie = connection.getresponse().getheader("set-cookie").partition(";")[0]
        connection.close()
        return cookie

    def _blank(self):
        self.menu, self.links, self.buttons, self.panels = [], [], {}, {}

    async def _rerun(self, button=None, fragment=""):
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self.page, self.query
        state.fragment_id, state.is_auto_rerun = fragment, bool(fragment)
        if button:
            state.widget_states.widgets.add(id=button, trigger_value=True)
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not self._is_last(ForwardMsg.FromString(await self.socket.recv())):
                pass
        return time.perf_counter() - start

    def _is_last(self, message):
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self._blank()
            case "delta":
                self._note(message.delta.new_element)
            case "auto_rerun":
                self.panels[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "page_not_found":
                self.errors.append(f"no page {self.page}")
            case "script_finished":
                return message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return False

    def _note(self, element):
        body = element.html.body
        if element.HasField("exception") or 'class="ct-notice ct-warning' in body:
            self.errors.append(f"{self.page}?{self.query}: {body or element.exception.message}")
        elif element.HasField("button"):
            self.buttons[element.button.label] = element.button.id
        elif not body.startswith(("<script", "<style")):
            found = self.menu if 'class="ct-nav"' in body else self.links
            found += map(html.unescape, LINK.findall(body))
