// The articles that a term links to or names, the commonest first.
// :param {term: "nl:bank"}
MATCH (s:Term {id: $term})
MATCH (s)-[out:ANCHOR]->(a:Article)
RETURN s.id AS source, a.title AS article, out.count AS links, out.prose_count AS prose_links,
       out.p_article AS share, a.disambiguation AS disambiguation
ORDER BY source, share DESC, article
