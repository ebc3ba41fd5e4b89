"""An exported site in Chromium, from a plain static server."""

import json
import random
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

import chimera_rules as cr
from chimera_rules.browser import links
from tests.export.hosting import WIDE, Host, export
from tests.export.test_links import packed
from tests.support import EVERY_GAME, load
from tests.web import test_browser_companion as companion
from tests.web.browsing import (
    FORM,
    LAPTOP,
    PHONE,
    asked_at,
    cards_in,
    click_a_move,
    deal,
    downloaded,
    press,
    settled,
    texts,
)
from tests.web.conftest import browser
from tests.web.test_browser_access import serious

__all__ = ["browser", "serious"]

KEPT = "This site now works offline."
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def host(tmp_path):
    # It knows no type for WebAssembly, as some do not.
    with Host(tmp_path, {".wasm": "application/octet-stream"}) as running:
        yield running


@pytest.fixture
def visit(browser, host):
    """Each page is in a browser of its own, unless it is opened `beside` another."""
    contexts, errors, addresses = [], [], []

    def visit(url, *, size=LAPTOP, beside=None):
        if beside is None:
            contexts.append(browser.new_context(viewport=size, reduced_motion="reduce"))
            contexts[-1].on("request", lambda request: addresses.append(request.url))
            key = "`chimera-rules ${location.pathname} pace`"
            contexts[-1].add_init_script(f"try {{ localStorage[{key}] = 0 }} catch {{}}")
        page = (beside.context if beside else contexts[-1]).new_page()
        page.on("pageerror", lambda failure: errors.append(str(failure)))
        page.goto(url if ":" in url else host.url + url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not errors
    assert all(address.removeprefix("blob:").startswith(host.url) for address in addresses)
    assert not [path for path in host.asked if "link/" in path]


@pytest.fixture
def site(exported, host):
    shutil.copytree(exported, host.folder / "cards/hyper")
    return "cards/hyper/"


def play(page, moves):
    dice = random.Random(1)
    for _ in range(moves):
        assert click_a_move(page, dice)
    return settled(page)


def table(page):
    return asked_at(settled(page)), page.locator(".felt").text_content()


def edit(page, old, new, file=None):
    page.wait_for_selector(".verdict:not([aria-busy]) > *")
    if file:
        page.get_by_label("File").select_option(file)
    box = page.get_by_label("Rules text")
    assert old in box.input_value()
    box.fill(box.input_value().replace(old, new, 1))
    return page.wait_for_selector(".verdict:not([aria-busy])").inner_text()


def shared(page, contents=None):
    page.get_by_role("button", name="Share", include_hidden=True).dispatch_event("click")
    if contents:
        page.get_by_label(contents).check()
    expect(page.get_by_role("button", name="Copy")).to_be_enabled()
    link = page.get_by_label("Link", exact=True).input_value()
    press(page, "Close")
    return link


def taken(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value


# The tests that follow do each of these things with a trick game.
@pytest.mark.parametrize(
    ("name", "size"),
    [("red_rains", LAPTOP), ("klondike", PHONE), *[("hyperchimera", LAPTOP)] * EVERY_GAME],
)
def test_a_game_is_played_edited_and_shared_offline(name, size, host, visit, tmp_path):
    title = load(name).title
    export(name, host.folder / "under/a path")
    page = visit("under/a%20path/", size=size)
    page.get_by_text(KEPT).wait_for()
    before = table(play(deal(page), 2))
    host.down = True
    page.context.set_offline(True)
    page.reload()
    assert table(page) == before
    play(page, 1)

    page.click("text=Games")
    press(page, "Edit the rules")
    said = edit(page, f'game {name} "{title}"\n', f'game {name} "{MARKUP}"\nuse std/crads\n')
    text = page.get_by_label("Rules text").input_value()
    line = text.split("\n").index("use std/crads") + 1
    assert f"{name}.rules:{line}:5" in said and texts(page, ".numbers mark") == [str(line)]
    press(page, f"Go to line {line}")
    assert page.evaluate("document.activeElement.selectionStart") == text.index("std/crads")
    assert edit(page, "use std/crads\n", "") == "The rules have no errors."
    if name == "red_rains":
        zipfile.ZipFile(taken(page, "Download all").path()).extractall(tmp_path / "got")
    else:
        taken(page, "Download").save_as(tmp_path / f"got/{name}.rules")
    assert cr.load(tmp_path / f"got/{name}.rules").title == MARKUP
    press(page, "Play")
    before = table(play(page, 1))
    link = shared(page, "The game so far")

    host.down = False
    saved = downloaded(page).read_bytes()
    # Another browser has to start an engine of its own, which takes a while.
    friend = visit(link, size=size) if EVERY_GAME or name == "klondike" else page
    friend.goto(link)
    expect(friend.locator("form")).to_contain_text(f"Opening a game of {MARKUP} from a link.")
    press(friend, "Go on")
    assert table(friend) == before
    assert friend.inner_text("h1") == MARKUP and not friend.locator("img").count()
    assert cr.restore(downloaded(friend).read_bytes()).save() == cr.restore(saved).save()


def test_the_table_has_all_that_the_servers_has(site, visit, serious, tmp_path):
    page = visit(site)
    expect(page.locator("progress")).to_be_visible()
    page.wait_for_selector(FORM)
    assert not serious(page) and "A person with a link" not in page.inner_text("form")
    manifest = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
    assert {each["errorId"] for each in manifest["installabilityErrors"]} <= {"in-incognito"}

    game = cr.load("hyperchimera", deals=1).new_game(5)
    (tmp_path / "game.json").write_text(game.save())
    page.set_input_files("[type=file]", tmp_path / "game.json")
    page.get_by_text("Opening game.json").wait_for()
    page.select_option('[data-key="player 1"]', label="A person at this screen")
    page.select_option('[data-key="player 2"]', label="A normal bot")
    press(page, "Go on")
    press(page, f"I am Seat {game.actor}")
    hand = game.view(game.actor).to_dict()["zones"][f"hand[{game.actor}]"]
    assert cards_in(settled(page), f"hand[{game.actor}]") == [card["name"] for card in hand]
    press(page, "Hint")
    page.get_by_text("The bot suggests").wait_for()
    assert "has not learnt" not in page.inner_text(".dock")
    press(page, "Rules")
    page.wait_for_selector(".rulebook h3")
    press(page, "Close")
    dice = random.Random(1)
    while page.wait_for_selector('.felt .primary, div.game:not([data-asked=""]), .result'):
        if page.locator(".result").count():
            break
        if page.locator(".felt .primary").count():
            page.click(".felt .primary")
        click_a_move(page, dice)
    ended = cr.restore(downloaded(page).read_bytes())
    for move in ended.history:
        game.apply(str(move))
    assert game.is_over and texts(page, ".sheet tfoot td") == [str(n) for n in game.scores]
    press(page, "Undo")
    page.get_by_text("A move has been taken back.").wait_for()
    page.click("text=Games")
    press(page, "Edit the rules")
    edit(page, "extends chimera", "extends chimer")
    assert not serious(page)
    press(page, "Share")
    expect(page.locator(".share")).to_contain_text("No bundled ruleset")
    assert not serious(page)
    press(page, "Close")
    edit(page, "extends chimer", "extends chimera")
    edit(page, "bid_bonus = 5", "bid_bonus = 77")
    press(page, "Play")
    page.wait_for_selector("div.game")
    assert "bid_bonus = 77" in downloaded(page).read_text()


def test_the_editor_colours_explains_mends_and_formats(site, visit, serious):
    page = visit(f"{site}#edit")
    box, advice = page.get_by_label("Rules text"), page.get_by_label("About this word")
    start = 'game mine "🂡 ' + MARKUP + '"\nextends chimera\n'
    expect(page.locator(".verdict")).to_have_text("The rules have no errors.")
    box.fill(start + "define  a=dealre+dealre\ndefine b = tricks_w")
    assert texts(page, ".colours .storage") == ["game", "define", "define"]
    assert page.inner_text(".colours").strip() == box.input_value()
    advice.get_by_role("button", name="tricks_won").click()
    expect(advice).to_contain_text("var tricks_won per seat")
    box.press_sequentially("[0]")
    page.wait_for_selector(".verdict:not([aria-busy])")
    press(page, "Write 'dealer'")
    expect(page.locator(".verdict")).to_have_text("The rules have no errors.")
    press(page, "Format")
    expect(box).to_have_value(start + "define a = dealer + dealer\ndefine b = tricks_won[0]\n")
    box.press("Control+End")
    for _ in "n[0]\n":
        box.press("ArrowLeft")
    advice.get_by_role("button", name="Go to it").click()
    expect(page.get_by_label("File")).to_have_value("std/tricks.rules")
    assert not serious(page) and not page.locator("img").count()
    assert box.evaluate("box => box.value.slice(box.selectionStart)").startswith("tricks_won per")


def test_a_newer_export_takes_over_and_keeps_the_game(host, visit):
    rules = host.folder / "mine.rules"
    rules.write_text('game mine "First"\nextends whist\n')
    export(rules, host.folder / "site")
    page = visit("site/")
    page.get_by_text(KEPT).wait_for()
    before = table(play(deal(page), 1))
    rules.write_text('game mine "Second"\nextends hearts\n')
    export(rules, host.folder / "site")
    host.asked.clear()

    other = visit("site/", beside=page)
    expect(other.locator("[data-key=game]")).to_have_text("Second")
    assert not [path for path in host.asked if "pyodide" in path]
    outside = visit("", beside=page)
    host.down = True
    press(page, "Reload")
    expect(page.locator(".strip")).to_have_count(0)
    assert table(page) == before and page.inner_text("h1") == "First"

    other.click(".mine a")
    assert table(other) == before
    page.get_by_text("opened in another tab").wait_for()
    after = table(play(other, 1))
    page.reload()
    assert table(page) == after

    # With no page open, the newer service worker takes the place of the first.
    page.close()
    other.close()
    # Chromium can stall a page that starts to load at that very moment.
    taken_over = """async () => {
      const own = await navigator.serviceWorker.getRegistration("site/");
      return !own.waiting && own.active.state === "activated";
    }"""
    assert any(outside.wait_for_timeout(50) or outside.evaluate(taken_over) for _ in range(1200))
    outside.goto(host.url + "site/")
    expect(outside.locator("[data-key=game]")).to_have_text("Second")


def test_the_companion_is_kept_and_goes_on_offline(host, visit):
    export("red_rains_companion", host.folder / "site", "--with", "own_chimera")
    page = visit("site/", size=PHONE)
    page.get_by_text(KEPT).wait_for()
    companion.enter_unit(companion.begin(page), "Rhino", "3", "4")
    host.down = True
    page.reload()
    companion.tap(settled(page), "End turn")
    assert "[16] The behaviour die" in companion.news(page) and "Rhino" in table(page)[1]


def link_to(text, **more):
    changes = {"hyperchimera.rules": text}
    link = links.Link(game="hyperchimera.rules", rules="", changes=changes, options={}, **more)
    return link.packed()


def test_a_strangers_link_harms_no_stored_game(site, visit, host):
    page = visit(site)
    before, own = table(play(deal(page), 1)), page.url
    link = shared(page, "This deal, from its start").partition("#link/")[2]
    endless = WIDE.replace(
        "  repeat 3 times:", '  repeat until players < 0: say "On"\n  repeat 3 times:'
    )
    for fragment, words in [
        (link[:-20], "This link has been cut short."),
        (packed(b" " * 100_000_000), "unpacks to more than 1,000,000 bytes"),
        (link_to(f'game x "{MARKUP}"\nextends "{MARKUP}"\n'), "The link's rules have an error."),
        (link_to(endless, seed="1"), "The rules ran too long"),
        (link_to(WIDE + "define deep = " + "(-" * 500 + "1" + ")" * 500), "nested too deeply"),
        (link_to(WIDE, seed="1", moves=["bid 0"]), "is not legal"),
    ]:
        page.goto(f"{host.url}{site}#link/{fragment}")
        expect(page.locator(".message")).to_contain_text(words)
        assert page.locator(FORM).is_enabled() and not page.locator("img").count()
    assert len(texts(page, ".mine a")) == 1

    page.goto(f"{host.url}{site}#link/{link_to(WIDE)}")
    page.get_by_text("This link has changed rules").wait_for()
    page.click(FORM)
    page.fill(".amount [type=number]", "8000000000000")
    page.press(".amount [type=number]", "Enter")
    page.wait_for_selector('[data-asked="2"]')

    # Rules that are slow are stood in for by a worker that is kept busy.
    (worker,) = page.workers
    worker.evaluate("setTimeout(() => { for (;;); })")
    press(page, "Hint")
    press(page, "Rules")
    press(page, "Close")
    press(page, "Stop")
    page.get_by_text("The rules were stopped.").first.wait_for()
    page.goto(own)
    assert table(page) == before
    assert json.loads(downloaded(page).read_text())["game"] == "hyperchimera"
