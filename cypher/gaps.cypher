// A term's articles that have no counterpart in the target language, each with its share of the term's uses.
// A term that is linked less often than `min_link_rate` when used is left out: its links say little about it.
// :param {term: "nl:sloot", target: "en", min_uses: 1, min_link_rate: 0.01}
MATCH (s:Term {id: $term})
MATCH (s)-[out:ANCHOR]->(a:Article)
WHERE s.uses >= $min_uses AND s.links >= $min_link_rate * s.uses AND NOT a.disambiguation
WITH s, a, max(out.count) AS links, max(out.p_article) AS share
OPTIONAL MATCH (a)-[:INTERWIKI]->(b:Article)
WHERE b.lang = $target
WITH s, a, links, share, count(b.id) AS counterparts
WHERE counterparts = 0
RETURN s.id AS source, a.title AS article, links, share * s.uses AS uses
ORDER BY source, article
