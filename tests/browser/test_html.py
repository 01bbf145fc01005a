"""What can be read off the built pages without a browser."""

import re
import unicodedata
from pprint import pformat
from urllib.parse import unquote, urljoin, urlsplit

from fontTools.ttLib import TTFont

RAW_MARKUP = re.compile(
    r"\$\$|\{\{|```|\\[a-z]{3,}|^\s*(!!!|\?\?\?|Caption:|Alt:|Try:) "
    r"|wzxhzdk",  # what Python-Markdown puts in the place of HTML that it has set aside
    re.M,
)
TOP = "/book/"


def test_no_markup_is_left_in_the_text(pages):
    left = [
        (path, text.strip()[:80])
        for path, html in pages.items()
        for text in html.article.strings
        if RAW_MARKUP.search(text)
        and ("```" in text or not text.find_parent(["pre", "code", "annotation"]))
    ]
    assert not left, pformat(left)


def test_every_link_and_anchor_resolves(site, pages):
    anchors = {path: {tag["id"] for tag in html.select("[id]")} for path, html in pages.items()}

    def resolves(path, link):
        url = urlsplit(urljoin(TOP + path, link))
        if url.scheme:
            return True
        target = unquote(url.path).removeprefix(TOP)
        if target in pages:
            return not url.fragment or unquote(url.fragment) in anchors[target]
        return url.path.startswith(TOP) and (site / target).is_file()

    links = {
        (path, tag[attribute])
        for path, html in pages.items()
        for attribute in ("href", "src")
        for tag in html.select(f"[{attribute}]")
    }
    links |= {(path, "#downloads") for path, html in pages.items() if html.select("[data-run]")}
    broken = sorted(link for link in links if not resolves(*link))
    assert not broken, pformat(broken)


def drawn(token):
    """The characters that a browser draws: a lone letter in `mi` becomes its italic form."""
    text = token.get_text()
    if token.name != "mi" or len(text) != 1 or token.get("mathvariant") == "normal":
        return text
    name = re.sub(r"^(LATIN|GREEK) |LETTER |LUNATE ", "", unicodedata.name(text))
    try:
        return unicodedata.lookup(f"MATHEMATICAL ITALIC {name}")
    except KeyError:
        return "\N{PLANCK CONSTANT}" if text == "h" else text


def test_the_fonts_hold_every_character_of_the_mathematics(site, pages):
    math, sans = (
        TTFont(site / f"assets/fonts/book-{name}.woff2").getBestCmap()
        for name in ("math", "sans-regular")
    )
    missing = {
        (path, character, unicodedata.name(character))
        for path, html in pages.items()
        for token in html.select("mi, mn, mo, mtext")
        for character in drawn(token)
        if unicodedata.category(character) not in {"Cf", "Zs", "Cc"}  # these draw nothing
        and ord(character) not in (sans if token.name == "mtext" else math)
    }
    assert not missing, pformat(missing)
