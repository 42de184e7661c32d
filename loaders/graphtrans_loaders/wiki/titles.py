"""Turns a link's target into a title, in the steps that MediaWiki takes."""

from collections.abc import Collection
from urllib.parse import unquote

import polars as pl

from graphtrans_loaders.languages import fold
from graphtrans_loaders.wiki.columns import UNUSUAL, each, unescaped, where
from graphtrans_loaders.wiki.site import CATEGORY, FILE, LANGUAGES, OTHER_SITES, Site, default_site

_ILLEGAL = r"[<>\[\]{}|\x00-\x1f\x7f\ufffd]|%[0-9A-Fa-f]{2}|&[A-Za-z0-9]+;|~~~|(?:^|/)\.\.?(?:/|$)|^:|^//|^$"
_BLANKS = "[ _\u00a0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+"
_DIRECTION_MARKS = "[\u200e\u200f\u202a-\u202e]"
_DOTTED_I = frozenset({"tr", "az", "kaa", "kk"})


def _tidy(targets: pl.Series) -> pl.Series:
    targets = unescaped(where(targets, "%[0-9A-Fa-f]{2}", each(unquote)))
    targets = targets.str.replace_all(_DIRECTION_MARKS, "").str.replace_all(_BLANKS, " ")
    return targets.str.strip_chars(" ").str.normalize("NFC")


def _capital(letter: str, site: Site) -> str:
    capital = "İ" if letter == "i" and site.lang in _DOTTED_I else letter.title()
    # ß and ligatures have no capital of one letter, and stay as they are.
    return capital if site.first_letter and len(capital) == 1 else letter


def _capitalised(titles: pl.Series, site: Site) -> pl.Series:
    firsts = titles.str.head(1)
    capitals = {first: _capital(first, site) for first in firsts.drop_nulls().unique()}
    return firsts.replace(capitals) + titles.str.slice(1)


def _prefix(title: pl.Expr) -> pl.Expr:
    return title.str.extract("^([^:#]*):").str.strip_chars_end(" ").str.to_lowercase()


def _kind(prefix: str, site: Site) -> str:
    if prefix in site.namespaces:
        return "hidden" if site.namespaces[prefix] in (FILE, CATEGORY) else "other"
    if fold(prefix) in LANGUAGES:
        return fold(prefix)
    return "other" if prefix in OTHER_SITES else site.lang


def _split_prefixes(targets: pl.Series, site: Site) -> pl.DataFrame:
    """`wiki` is a language, `hidden` for a file or category, or `other`; `target` loses its language."""
    target, prefix = pl.col("target"), pl.col("prefix")
    own = "|".join([site.lang, *(["w"] if site.lang == "en" else [])])
    frame = pl.DataFrame({"target": targets}).select(
        target.str.replace(f"^(?:: ?)?(?:(?i:{own}) ?: ?)*", ""), visible=target.str.starts_with(":")
    )
    frame = frame.with_columns(prefix=_prefix(target))
    kinds = {name: _kind(name, site) for name in frame["prefix"].drop_nulls().unique()}
    wiki = prefix.replace_strict(kinds, default=site.lang, return_dtype=pl.String).fill_null(site.lang)
    return frame.select(
        target=pl.when(wiki == site.lang).then(target).otherwise(target.str.replace("^[^:]*: ?", "")),
        wiki=pl.when("visible", wiki != site.lang).then(pl.lit("other")).otherwise(wiki),
    )


def parse_targets(targets: pl.Series, site: Site) -> pl.DataFrame:
    """For each target: its `wiki` (see `_split_prefixes`), `title` (null if illegal) and `section`."""
    targets = where(targets, f"[%&_]|  |^ | $|{UNUSUAL}", _tidy).rename("target")
    wikis = pl.repeat(site.lang, len(targets), dtype=pl.String, eager=True)
    rows = targets.str.contains(":", literal=True).arg_true()
    if len(rows):
        split = _split_prefixes(targets.gather(rows), site)
        targets, wikis = targets.clone().scatter(rows, split["target"]), wikis.scatter(rows, split["wiki"])
    titles = targets.str.replace(" ?#.*", "")
    titles = _capitalised(titles, site).zip_with(wikis == site.lang, titles)
    title = pl.col("title")
    return pl.DataFrame({"wiki": wikis, "title": titles, "section": targets.str.contains("#.")}).with_columns(
        pl.when(~title.str.contains(_ILLEGAL), title.str.len_bytes() <= 255).then(title)
    )


def only_articles(rows: pl.DataFrame, languages: Collection[str] = ()) -> pl.DataFrame:
    """The rows whose `title` is an article's in the Wikipedia of their `lang`, as far as its prefix tells.

    `lang` is folded, and must be one of `languages` if any are given.
    """
    codes = {code: fold(code) for code in rows["lang"].drop_nulls().unique()}
    wanted = {code: lang for code, lang in codes.items() if lang in (languages or LANGUAGES)}
    rows = rows.filter(pl.col("lang").is_in(list(wanted)), pl.col("title") != "")
    rows = rows.with_columns(pl.col("lang").replace(wanted))
    prefixed = pl.when(pl.col("title").str.contains(":", literal=True)).then("title")
    rows = rows.with_columns(prefix=pl.col("lang") + ":" + _prefix(prefixed))
    seen = [key.split(":") for key in rows["prefix"].drop_nulls().unique()]
    namespaces = [f"{lang}:{name}" for lang, name in seen if name in default_site(lang).namespaces]
    return rows.filter(~pl.col("prefix").is_in(namespaces).fill_null(False)).drop("prefix")


def foreign_articles(rows: pl.DataFrame, languages: Collection[str] = ()) -> pl.DataFrame:
    """`only_articles` for titles that people typed, which get the capital that their own wiki gives them."""
    rows = only_articles(rows, languages)
    lower = rows["title"].str.contains(r"^\p{Ll}").arg_true()
    typed = rows.select("lang", "title")[lower].iter_rows()
    titles = [_capital(title[0], default_site(lang)) + title[1:] for lang, title in typed]
    return rows.with_columns(rows["title"].clone().scatter(lower, pl.Series(titles, dtype=pl.String)))
