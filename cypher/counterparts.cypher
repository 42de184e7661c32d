// The articles that a term links to or names, each with its counterpart in the target language.
// An empty `counterpart` is a missing interwiki link. A term that is never linked has one row, without an article.
// `share` is the article's part of the term's links, `claim` the term's part of the article's.
// :param {term: "nl:sloot", target: "en"}
MATCH (s:Term {id: $term})
OPTIONAL MATCH (s)-[out:ANCHOR]->(a:Article)
WITH s, a, max(out.count) AS links, max(out.p_article) AS share, max(out.p_term) AS claim, max(out.rank) AS place
OPTIONAL MATCH (a)-[hop:INTERWIKI]->(b:Article)
WHERE b.lang = $target
RETURN s.id AS source, s.uses AS uses, coalesce(a.title, '') AS article, coalesce(links, 0) AS links,
       coalesce(share, 0.0) AS share, coalesce(claim, 0.0) AS claim, coalesce(place, 0) AS place,
       coalesce(b.title, '') AS counterpart, coalesce(hop.weight, 0.0) AS interwiki
ORDER BY source, share DESC, article, interwiki DESC, counterpart
