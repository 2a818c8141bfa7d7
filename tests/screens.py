"""Checks a screen on a narrow phone. With SCREENS naming a folder, it is also saved there, to be looked at."""

import os

from axe_playwright_python.sync_playwright import Axe

OFF_SCREEN = """() => [...document.querySelectorAll("body *:not(svg *, option)")]
    .filter((each) => each.checkVisibility() && !each.closest(".unseen, .scroll *, .bracket *"))
    .filter((each) => each.getBoundingClientRect().right > 361 || each.getBoundingClientRect().left < -1)
    .map((each) => each.outerHTML.slice(0, 80))"""
BROKEN_WORDS = r"""() => {
    const seen = (text) => (text.parentElement.closest(".unseen") ? NodeFilter.FILTER_SKIP : NodeFilter.FILTER_ACCEPT);
    const [texts, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT, seen), []];
    while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\p{L}+/gu)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
    }
    return broken;
}"""


def keep(page, name):
    if folder := os.environ.get("SCREENS"):
        page.screenshot(path=f"{folder}/{name}.png", animations="disabled")


def faults_of(page, name):
    page.wait_for_function("() => document.getAnimations().every((each) => each.playState !== 'running')")
    faults = page.evaluate(BROKEN_WORDS)
    for scheme, options in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
        faults += [(scheme, each["id"], each["nodes"][0]["html"][:100]) for each in found]
        keep(page, f"{name}-{scheme}")
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    faults += page.evaluate(OFF_SCREEN)
    faults += ["wider than the phone"] * (page.evaluate("document.documentElement.scrollWidth") > 360)
    keep(page, f"{name}-large")
    page.evaluate("document.documentElement.style.fontSize = ''")
    return faults
