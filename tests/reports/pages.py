"""Steps that the browser tests share."""


def settled(page):
    page.locator("body[data-busy=false]").wait_for()
    return page


def press(page, label, text):
    """A button in the row that holds the text."""
    page.locator("#groups").get_by_label(f"{label}: “{text}”").first.click()
    return settled(page)


def open_section(page, name):
    page.click(f"#show-{name}")
    return settled(page)


def search(page, words):
    page.fill("#search", words)
    return settled(page).inner_text("#status")
