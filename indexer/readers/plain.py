"""The markup of feeds, wires and content systems, to plain text."""

import re

BLOCKS = "p|div|br|hr|ul|ol|li|table|tr|td|th|blockquote|figure|figcaption|h[1-6]|hl2|block"
_BLOCK_EDGE = re.compile(rf"(?=</?(?:{BLOCKS})\b)", re.IGNORECASE)
_BRACKETED = re.compile(r"\[(/?)([a-zA-Z][\w-]*+)((?:[\s=/][^\[\]]*+)?)\]")
_ADDRESS_IN_CODE = re.compile(r"(?<=\])\s*https?://[^\s\[\]]++\s*(?=\[/)")
_WORDPRESS_CODES = {"audio", "caption", "embed", "gallery", "playlist", "video"}
_JOOMLA_CODE = re.compile(r"\{(?:load(?:position|module(?:id)?)|field(?:group)?)\s[^{}]*+\}")


def plain_text(markup: str) -> str:
    """One line a paragraph."""
    if "<" in markup or "&" in markup:
        from lxml import etree  # type: ignore[import-untyped]

        lines = _BLOCK_EDGE.sub("\n", markup)
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
        tree = etree.HTML(f"<div>{lines}</div>".encode(errors="replace"), parser)
        etree.strip_elements(tree, "script", "style", "head", with_tail=False)
        markup = "".join(tree.itertext())
    return tidied(_without_codes(markup))


def tidied(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def _without_codes(text: str) -> str:
    """A shortcode has an attribute, an end or a program's kind of name. `[sic]` has none."""
    if "{" in text:
        text = _JOOMLA_CODE.sub(" ", text)
    if "[" not in text:
        return text
    names = _WORDPRESS_CODES | {name for end, name, _ in _BRACKETED.findall(text) if end}

    def replacement(found: re.Match[str]) -> str:
        _, name, rest = found.groups()
        has_attribute = re.search(r"(?:^|\w)=\S", rest) or rest.endswith("/")
        return " " if name in names or "_" in name or has_attribute else found[0]

    return _BRACKETED.sub(replacement, _ADDRESS_IN_CODE.sub("", text))
