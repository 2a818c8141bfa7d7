"""The static app: built with pip and npm, put in a folder of a plain host, and used in Chromium and in WebKit."""

import io
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import httpx
import printed
import pytest
import tables
from browsing import (
    PHONE,
    expect_sums,
    expect_total,
    follow,
    from_menu,
    keep_score,
    press,
    read,
    type_points,
    upload,
    words,
)
from hosting import Host
from PIL import ExifTags, Image, ImageCms
from playwright.sync_api import expect
from screens import faults_of, keep
from serving import jpeg, make_client, ok

from hivesight.site import build
from hivesight.site.archives import gathered
from hivesight_datasets.scene.layouts import Laid
from hivesight_datasets.scene.photos import true_score
from hivesight_rules.honeycombs.comb import Mode

pytestmark = pytest.mark.slow
TOTAL, FOLDER, TEXT = true_score(tables.comb(13), Mode.WORKER_BEE)["total"], "some/folder", words("en")
STARTING_MS = 120_000
NO_FILES = "delete WorkerNavigator.prototype.storage; delete WorkerNavigator.prototype.locks;"  # as over plain HTTP
# The tab dies when half of a photo is in the database's file.
DIE_WHILE_WRITING = """() => {
  const { write } = FileSystemSyncAccessHandle.prototype;
  let grown = 0;
  FileSystemSyncAccessHandle.prototype.write = function (bytes, { at }) {
    if (bytes.length === 4096 && at >= this.getSize() && ++grown === 12) {
      console.log("dying");
      for (;;);
    }
    return write.call(this, bytes, { at });
  };
}"""

REFUSE_A_SAVE = """() => {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = function (value, key) {
    if (key !== "head") return put.call(this, value, key);
    IDBObjectStore.prototype.put = put;
    throw new DOMException("", "QuotaExceededError");
  };
}"""
# Its next save waits for the host's gate.
HOLD_UP_A_SAVE = """() => {
  const { transaction } = IDBDatabase.prototype;
  IDBDatabase.prototype.transaction = function (store, mode, options) {
    if (mode === "readwrite") {
      IDBDatabase.prototype.transaction = transaction;
      console.log("held");
      const request = new XMLHttpRequest();
      request.open("GET", "gate.bin", false);
      request.send();
    }
    return transaction.call(this, store, mode, options);
  };
}"""


@pytest.fixture(scope="module")
def archives(tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("needs npm on the PATH")
    return gathered(tmp_path_factory.mktemp("runtimes"), print)


@pytest.fixture(scope="module")
def site(archives):
    return build.laid_out(archives)


@pytest.fixture
def host(site, tmp_path):
    build.write(site, tmp_path / "host" / FOLDER)
    with closing(Host(tmp_path / "host")) as host:
        yield host
    assert {method for method, _ in host.asked} == {"GET"}


@pytest.fixture
def phone(browser, host):
    """Opens a tab. At the end, none must have thrown anything or asked another host."""
    context, faults = browser.new_context(**PHONE), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(host.origin) or faults.append(sent))

    def opened(wait=True):
        (page := context.new_page()).goto(f"{host.origin}/{FOLDER}/")
        return ready(page) if wait else page

    yield opened
    context.close()
    assert faults == []


def ready(page):
    expect(page.locator("nav")).to_be_visible()
    expect(page.locator(".starting")).to_have_count(0, timeout=STARTING_MS)
    return page


def installed(page):
    follow(page, "More")
    expect(page.get_by_text(TEXT["worksOffline"])).to_be_visible()
    return page


def saved(page, act):
    with page.expect_download() as download:
        act()
    return download.value


def past_photos(page):
    follow(page, "History")
    press(page, "Photos", exact=True)
    return page.locator(".past")


def test_a_photo_is_taken_while_it_loads_and_another_is_scored_with_no_network(phone, host, photo):
    host.gate.clear()
    upload(page := phone(wait=False), photo)
    expect(page.locator("#upload")).to_contain_text(TEXT["starting"])
    keep(page, "site-loading")
    host.gate.set()
    expect_total(ready(page), TOTAL)
    assert page.workers[0].evaluate("['Suspending' in WebAssembly, crossOriginIsolated]") == [False, False]
    assert faults_of(installed(page), "site-more") == []
    assert page.get_by_role("link", name=re.compile("tournament|Invite|Videos")).count() == 0
    large = [path for _, path in host.asked if path.endswith(".bin")]
    assert len(large) == len(set(large))

    page.close()
    host.close()
    read(page := phone(), jpeg(tables.comb(10, seed=3)))
    expect_total(page, true_score(tables.comb(10, seed=3), Mode.WORKER_BEE)["total"])
    expect(past_photos(page).locator("img")).to_have_count(2)


def test_a_phones_whole_photo_is_read_upright_even_where_its_tiles_are_small(phone, photo):
    large, exif = Image.new("RGB", (4032, 3024), "gray"), Image.Exif()
    large.paste(Image.open(io.BytesIO(photo)).resize((800, 600)), (2600, 400))
    exif[ExifTags.Base.Orientation] = 6
    large.save(file := io.BytesIO(), "JPEG", quality=92, exif=exif)
    read(page := phone(), file.getvalue())
    expect_total(page, TOTAL)
    expect(page.locator(".result .photo [data-shows]")).to_be_attached()
    keep(page, "site-large-photo")


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_colour_profile_is_ignored_as_on_a_computer(phone, photo, kind):
    usual = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped, page = re.sub(rb"[rb]XYZ", lambda tag: b"bXYZ" if tag[0] == b"rXYZ" else b"rXYZ", usual), phone()
    for profile in (None, swapped):
        Image.open(io.BytesIO(photo)).save(file := io.BytesIO(), kind, icc_profile=profile)
        read(page, file.getvalue())
    expect(thumbnails := past_photos(page).locator("img[src^='blob:']")).to_have_count(2)
    plain, profiled = (Image.open(io.BytesIO(each.screenshot())).resize((1, 1)) for each in thumbnails.all())
    assert plain.getpixel((0, 0)) == pytest.approx(profiled.getpixel((0, 0)), abs=2)


def test_the_viewfinder_opens_while_it_loads_and_keeps_only_the_photo_that_it_takes(camera, host):
    host.gate.clear()
    page = camera(f"{host.origin}/{FOLDER}/", tables.photograph(tables.comb(13), size=(1280, 960))[0])
    press(page, "Take a photo")
    expect(page.locator(".finder video")).to_have_js_property("videoWidth", 1280)
    keep(page, "site-viewfinder")
    host.gate.set()
    expect(page.locator(".total")).to_be_visible(timeout=STARTING_MS)
    expect_total(page, TOTAL)
    assert page.evaluate("lens.active") is False
    expect(past_photos(page)).to_have_count(1)


def test_corrections_sets_and_the_shared_picture(phone, photo):
    read(page := phone(), photo)
    press(page, "All correct")
    follow(page, re.compile(r"has learned \d\d examples"))
    page.locator("summary").first.click()
    expect(page.locator(".examples img").first).to_have_js_property("naturalWidth", 48)
    exported = saved(page, lambda: press(page, "Export"))
    assert (
        sum(ok(make_client().post("/v1/set-imports", content=exported.path().read_bytes()))["examples"].values()) > 70
    )
    follow(page, "Play")
    read(page, jpeg(tables.comb(13), tilt=30, seed=2))
    expect_total(page, TOTAL)
    press(page, "Tile 7:")
    press(page, "Not a tile")
    expect(page.locator(".spot.tile")).to_have_count(12)
    press(page, "Add a tile")
    page.locator(".spot.gap").first.press("Enter")
    expect(page.locator(".spot.tile")).to_have_count(13)
    from_menu(page, "Share as a picture", "Share or delete")
    assert saved(page, lambda: press(page, "Save the picture")).path().read_bytes().startswith(b"\xff\xd8")
    page.keyboard.press("Escape")
    upload(page, b"no picture")
    expect(page.locator("#upload")).to_contain_text(TEXT["alone.error.not-an-image"])
    upload(page, printed.bees()[0])
    expect(page.locator("#upload")).to_contain_text("need a computer")


def test_matches_of_all_four_games(phone, photo):
    keep_score(page := phone(), "North", "South")
    read(page, photo)
    press(page, "North")
    expect(page.locator(".offer .move")).to_have_count(1)
    follow(page, "Back to the match")
    expect_sums(page, TOTAL - 13, 0)  # each was dealt 26
    sheet = saved(page, lambda: from_menu(page, "Export CSV"))
    assert (sheet.suggested_filename, "North" in sheet.path().read_text("utf-8-sig")) == ("scores.csv", True)

    follow(page, "Play")
    keep_score(page, "North", "South", game="Hive")
    pieces = [Laid("hive", cell=at, piece=piece) for at, piece in [((0, 0), "wA"), ((1, 0), "bS")]]
    read(page, jpeg(tables.laid(pieces), fill=0.5, size=(900, 700)))
    press(page, "white", exact=True)
    expect(page.locator(".offer .move")).to_have_count(2)
    follow(page, "Back to the match")
    press(page.get_by_role("group", name="In hand"), "queen")
    page.locator(".spot.goal").first.click()
    expect(page.locator(".board .piece")).to_have_count(3)
    from_menu(page, TEXT["record.title"])
    assert "3. wQ" in saved(page, lambda: press(page, "Download PGN")).path().read_text()
    page.keyboard.press("Escape")

    follow(page, "Play")
    keep_score(page, "North", "South", game="Radioactive Bees")
    for name in ("line", "Cell 0,0", "Lay it"):
        press(page, name)
    expect(page.get_by_role("button", name="Cell 1,0, layers: 1")).to_be_visible()
    expect(page.get_by_text(TEXT["error.needs-computer"])).to_be_visible()
    assert faults_of(page, "site-bees") == []

    follow(page, "Play")
    keep_score(page, "North", "South", game="BeeRush")
    press(page, TEXT["passRound"])
    page.locator(".spot.edge").nth(1).click()
    press(page, "Draw it")
    expect(page.get_by_text("South: draw your")).to_be_visible()
    follow(page, "History")
    expect(page.locator(".past")).to_have_count(4)


def test_two_tabs_share_a_match_and_one_that_dies_in_a_write_spoils_nothing(phone, photo):
    keep_score(one := phone(), "North", "South")
    other = phone()
    type_points(one, "North, round 1", 7)
    expect_sums(other, 7, 0)
    type_points(other, "South, round 1", 9)
    expect_sums(one, 7, 9)

    other.workers[0].evaluate(DIE_WHILE_WRITING)
    follow(other, "Play")
    with other.expect_console_message(lambda message: message.text == "dying"):
        upload(other, photo)
    other.close()
    type_points(one, "North, round 2", 1)
    expect_sums(one, 8, 9)
    expect(past_photos(one)).to_have_count(0)
    one.reload()
    expect_total(ready(one), TOTAL)  # the photo had waited


def test_a_full_store_says_so_and_a_photo_can_make_room(phone, host):
    follow(page := installed(phone()), "Play")
    read(page, jpeg(tables.comb(13), size=(2000, 1500)))
    tools = page.context.new_cdp_session(page)
    used = tools.send("Storage.getUsageAndQuota", {"origin": host.origin})["usage"]
    tools.send("Storage.overrideQuotaForOrigin", {"origin": host.origin, "quotaSize": used + 20_000})
    upload(page, jpeg(tables.comb(13), size=(800, 600)))
    expect(page.locator("#upload")).to_contain_text(TEXT["alone.error.disk-full"])
    expect(past_photos(page)).to_have_count(1)
    from_menu(page, "Delete", "Share or delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator(".past")).to_have_count(0)
    press(page, "Try again")
    press(page, TEXT["seePhoto"])
    expect_total(page, TOTAL)


def test_a_backup_goes_to_a_server_and_the_servers_comes_back(phone, photo, tmp_path):
    keep_score(page := phone(), "North", "South")
    read(page, photo)
    press(page, "North")
    expect(page.locator(".offer .move")).to_have_count(1)
    follow(page, "More")
    backup, server = saved(page, lambda: press(page, "Save a backup")), make_client()
    with closing(sqlite3.connect(backup.path())) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert ok(server.post("/v1/backups", content=backup.path().read_bytes()))["readings"] == 1
    (match,) = ok(server.get("/v1/matches"))
    ok(server.post(f"/v1/matches/{match['id']}/moves", json={"player": 1, "points": 4}))
    upload(page, photo, "Open a backup")
    expect(page.get_by_role("alert")).to_have_text(TEXT["error.not-a-backup"])
    upload(page, server.get("/v1/backup").content, "Open a backup")
    expect(page.get_by_role("dialog")).to_contain_text("Matches: 1. Photos: 0.")
    page.keyboard.press("Escape")
    follow(page, "Match")
    expect_sums(page, TOTAL - 13, 4)


def test_a_photo_that_another_app_shares_is_read(phone, host, photo):
    """A form is sent as the manifest says, which is what Android does."""
    page = installed(phone())
    target = page.evaluate("fetch('manifest.json').then((file) => file.json())")["share_target"]
    form = '<form action="{action}" method="{method}" enctype="{enctype}">'.format(**target)
    page.evaluate("html => { document.body.innerHTML = html }", f"{form}<input type=file><button>Share</button></form>")
    page.locator("input").evaluate("(input, name) => { input.name = name }", target["params"]["files"][0]["name"])
    page.locator("input").set_input_files({"name": "table.jpg", "mimeType": "image/jpeg", "buffer": photo})
    press(page, "Share")
    expect_total(ready(page), TOTAL)
    assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []


def test_an_update_comes_whole_or_not_at_all(phone, host, archives, tmp_path):
    def release(page):
        return page.locator("script").get_attribute("src")

    def look_for_update(page):
        script = """async () => {
          const worker = (await (await navigator.serviceWorker.ready).update()).installing;
          while (worker.state === "installing") await new Promise((resolve) => { worker.onstatechange = resolve });
          return worker.state;
        }"""
        return page.evaluate(script)

    old = release(page := installed(phone()))
    later = archives._replace(large=archives.large | {"spare": b"new"})
    build.write(build.laid_out(later), tmp_path / "host" / FOLDER)
    host.lacks, host.asked[:] = ["spare"], []
    assert look_for_update(page) == "redundant"
    host.lacks = []
    assert look_for_update(page) == "installed"
    page.reload()
    assert release(installed(ready(page))) == old
    assert {path.split("/")[-1][:5] for _, path in host.asked if path.endswith(".bin")} == {"spare"}

    host.close()
    with page.context.service_workers[0].expect_event("close"):
        page.close()
    page = installed(phone())
    assert (release(page) == old, page.evaluate("name => caches.match(name).then(Boolean)", old)) == (False, False)


def test_a_file_that_does_not_come_is_named_and_tried_again(phone, host, photo):
    host.lacks = ["libraries"]
    upload(page := phone(wait=False), photo)
    expect(page.locator(".readiness")).to_contain_text(TEXT["alone.error.offline"])
    host.lacks = []
    expect(page.locator(".total")).to_be_visible(timeout=STARTING_MS)


def test_with_no_files_and_no_locks_two_tabs_that_write_at_once_both_count(phone, host, photo):
    host.takes_away += NO_FILES
    keep_score(one := phone(), "North", "South")
    other = phone()
    other.workers[0].evaluate(HOLD_UP_A_SAVE)
    host.gate.clear()
    with other.expect_console_message(lambda message: message.text == "held"):
        type_points(other, "South, round 1", 9)
    type_points(one, "North, round 1", 7)
    expect_sums(one, 7, 0)
    host.gate.set()
    for page in (other, one):
        expect_sums(page, 7, 9)
    one.workers[0].evaluate(REFUSE_A_SAVE)
    type_points(one, "North, round 2", 1)
    expect(one.get_by_role("alert")).to_have_text(TEXT["alone.error.disk-full"])
    one.keyboard.press("Escape")
    read(one, photo)
    one.reload()
    expect_total(ready(one), TOTAL - 13)
    follow(one, "Back to the match")
    expect_sums(one, 7, 9)


def test_a_browser_that_stores_nothing_is_told_so_and_still_reads(phone, host, photo):
    host.takes_away += f"{NO_FILES} delete IDBFactory.prototype.open;"
    read(page := phone(), photo)
    expect_total(page, TOTAL)
    expect(page.get_by_role("alert")).to_have_text(TEXT["notKept"])


def hivesight_site(folder, **settings):
    command = [sys.executable, "-m", "hivesight", "site", folder]
    return subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)


def test_it_overwrites_nothing_of_anothers(site, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = hivesight_site(tmp_path)
    assert (done.returncode, "hivesight did not write" in done.stderr) == (1, True)
    assert (tmp_path / "index.html").read_text() == "mine"
    build.write({"files/old/main.js": b"", "CNAME": b""}, tmp_path)
    build.write(site, tmp_path)
    assert [(tmp_path / name).exists() for name in ("files/old", "CNAME")] == [False, True]
    assert (max(map(len, site.values())) < 25 * 2**20, sum(map(len, site.values())) < 30e6) == (True, True)


def test_a_registry_that_lacks_the_runtime_is_a_clear_error(archives, tmp_path):
    with closing(Host(tmp_path)) as empty:
        done = hivesight_site(
            tmp_path / "site", npm_config_registry=empty.origin, npm_config_cache=str(tmp_path / "npm")
        )
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert re.search(r"Fetching pyodide.*\nnpm could not fetch pyodide.*404", done.stderr)


@pytest.fixture
def webkit():
    """Asks a session of WebKitGTK's own driver."""
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("needs WebKitWebDriver and xvfb-run on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", transport=httpx.HTTPTransport(retries=8), timeout=120)
    with subprocess.Popen(command, start_new_session=True) as driver, client:
        try:
            session = "/session/" + ok(client.post("/session", json={"capabilities": {}}))["value"]["sessionId"]
            yield lambda path, **body: ok(client.request("POST" if body else "GET", session + path, json=body))["value"]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(driver.pid, 9)


def test_webkit_scores_a_photo_and_has_it_after_a_reload(webkit, host, photo):
    drop = """const dataTransfer = { files: [new File([new Uint8Array(arguments[0])], "table.jpg")] };
        dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }))"""
    webkit("/timeouts", implicit=STARTING_MS)
    webkit("/url", url=f"{host.origin}/{FOLDER}/")
    webkit("/element", using="css selector", value=".welcome")
    webkit("/execute/sync", script=drop, args=[list(photo)])
    webkit("/element", using="css selector", value=".photo [data-shows]")
    webkit("/refresh", now=True)
    webkit("/element", using="css selector", value=".photo [data-shows]")
    shown = webkit("/execute/sync", script="return document.querySelector('.total').innerText", args=[])
    assert re.match(rf"{TOTAL}\D", shown)
