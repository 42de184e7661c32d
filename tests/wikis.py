"""Writes tiny wikis in the real dump formats."""

from xml.sax.saxutils import escape, quoteattr


def write_dump(path, lang, pages, first_id=1):
    """`pages` maps titles to wikitext; a text such as `-> Title` makes a redirect."""
    body = []
    for page_id, (title, text) in enumerate(pages.items(), first_id):
        target = text.removeprefix("-> ")
        redirect = f"<redirect title={quoteattr(target.partition('#')[0])} />" if target != text else ""
        text = f"#REDIRECT [[{target}]]" if redirect else text
        body.append(
            f"<page>\n<title>{escape(title)}</title>\n<ns>0</ns>\n<id>{page_id}</id>\n{redirect}\n"
            f"<revision><id>{page_id}</id><text>{escape(text)}</text></revision>\n</page>\n"
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="{lang}">\n'
        f"<siteinfo><dbname>{lang}wiki</dbname><base>https://{lang}.wikipedia.org/wiki/X</base>"
        '<case>first-letter</case><namespaces><namespace key="0" /></namespaces></siteinfo>\n'
        f"{''.join(body)}</mediawiki>\n",
        encoding="utf-8",
    )
    return path


def write_table(path, database, table, columns, rows):
    declared = ",\n".join(f"  `{column}` varbinary(255)" for column in columns)
    values = ",".join("(" + ",".join(map(repr, row)) + ")" for row in rows)
    path.write_text(
        f"-- MySQL dump\n-- Host: db    Database: {database}\nCREATE TABLE `{table}` (\n{declared}\n);\n"
        f"INSERT INTO `{table}` VALUES {values};\n",
        encoding="utf-8",
    )
    return path


def write_sitelinks(path, *items):
    """Each item maps languages to titles."""
    links = [(n, f"{lang}wiki", title) for n, item in enumerate(items, 1) for lang, title in item.items()]
    columns = ["ips_row_id", "ips_item_id", "ips_site_id", "ips_site_page"]
    return write_table(
        path, "wikidatawiki", "wb_items_per_site", columns, [(i, *r) for i, r in enumerate(links)]
    )
