"""What the browser tests do on many pages."""

import re
from urllib.parse import unquote

PHONE = {"width": 340, "height": 700}


def facet(page, name):
    return page.get_by_role("checkbox", name=re.compile(rf"^{re.escape(name)} \d"))


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def follow(page, act):
    with page.expect_navigation():
        act()


def card_ids(page):
    cards = page.locator(".card")
    page.locator(".card:focus-within").wait_for()  # the queue is ready, and the scripts have run
    return [unquote(each.get_attribute("data-id")) for each in cards.all()]
