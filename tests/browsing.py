"""Using the page as a person does, and a network between it and the server that can be made slow or cut."""

import json
import re
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
WEB = Path(__file__).parents[1] / "web"
expect.set_options(timeout=30_000)


def words(language):
    return json.loads((WEB / "text" / f"{language}.json").read_bytes())


def press(page, name, **how):
    page.get_by_role("button", name=name, **how).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def upload(page, content, button="Choose a photo"):
    with page.expect_file_chooser() as chooser:
        press(page.get_by_role("dialog") if page.get_by_role("dialog").count() else page, button)
    chooser.value.set_files({"name": "table.jpg", "mimeType": "image/jpeg", "buffer": content})


def read(page, content):
    """Uploads a photo, and waits for its own screen."""
    shown = page.evaluate("document.querySelector('.photo .backdrop')?.dataset.shows ?? ''")
    upload(page, content)
    expect(page.locator(".result .photo [data-shows]")).not_to_have_attribute("data-shows", shown)


def expect_total(page, points):
    expect(page.locator(".total").first).to_have_text(re.compile(rf"^{points}\D"))


def expect_sums(page, *totals):
    expect(page.locator(".sum")).to_have_text([str(total).replace("-", "\N{MINUS SIGN}") for total in totals])


def fetched(page, path):
    return page.evaluate("path => fetch(path).then((answer) => answer.json())", f"v1/{path}")


def keep_score(page, *names, game="Honeycombs", mode=None):
    """From the first screen, or with no `game` from a photo's."""
    press(page, game or "Keep score", exact=True)
    dialog = page.get_by_role("dialog")
    if mode:
        press(dialog, mode)
    for index, name in enumerate(names):
        if index == dialog.locator("input[name=side]").count() > 1:
            press(dialog, "Add a player")
        dialog.locator("input[name=side]").nth(index).fill(name)
    press(dialog, "Start")
    expect(page.get_by_role("link", name="Match", exact=True)).to_be_visible()


def from_menu(page, name, menu="More for this match"):
    press(page, menu)
    sheet = page.get_by_role("dialog")
    sheet.get_by_role("button", name=name).or_(sheet.get_by_role("link", name=name)).first.click()


def with_doubts(page, *doubts):
    """Shows the photo that is on the screen with just these doubts, whichever the reader raised. Edits are real."""

    def doubtful(route):
        route.fulfill(json={**route.fetch().json(), "sure": False, "doubts": doubts})

    page.route(re.compile(r"/v1/readings/\w+$"), doubtful, times=1)
    page.reload()


def type_points(page, place, points):
    press(page, place)
    page.get_by_label("Points", exact=True).fill(str(points))
    press(page, "Save")


class Network:
    """Relays loopback connections to the server. `state` is "up", "slow", "down", or "deaf": answers are lost."""

    def __init__(self, server):
        self._server, self._open = ("127.0.0.1", urlsplit(server).port), []
        self._door = socket.create_server(("127.0.0.1", 0))
        self.state, self.address = "up", f"http://127.0.0.1:{self._door.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, far = self._door.accept()[0], socket.create_connection(self._server)
                self._open += [near, far]
                for ends in ((near, far, False), (far, near, True)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink, answers):
        with suppress(OSError):
            while (data := source.recv(4096)) and self.state != "down" and not (answers and self.state == "deaf"):
                sink.sendall(data)
                time.sleep(0.5 * (self.state == "slow"))  # 8 KB a second
        self._hang_up(source, sink)

    def _hang_up(self, *ends):
        for end in ends:
            with suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)

    def cut(self):
        self.state = "down"
        self._hang_up(*self._open)

    def close(self):
        self._hang_up(self._door, *self._open)
