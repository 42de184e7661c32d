// The link paths that are strong enough to be a triangle's leg: between common terms that are both among
// the first few anchors of their articles. They are weighted as in `paths`, and stepped as in `one_pivot`.
// :param {term: "nl:slaap", target: "en", source_uses: 5, target_uses: 5, max_rank: 3}
MATCH (s:Term {id: $term})
MATCH (s)-[out:ANCHOR]->(a:Article)
WHERE s.uses >= $source_uses AND out.rank <= $max_rank
WITH s, a, sum(out.p_article) AS forward, sum(out.p_term) AS backward,
     max(out.spelling) AS source_spelling
OPTIONAL MATCH (a)-[hop:INTERWIKI]->(b:Article)
WITH s, a.title AS article, b, sum(forward * hop.weight) AS forward, sum(backward * hop.weight) AS backward,
     max(source_spelling) AS source_spelling
WHERE b.lang = $target
OPTIONAL MATCH (b)<-[back:ANCHOR]-(t:Term)
WHERE back.rank <= $max_rank
WITH s, article, b, back, t, forward, backward, source_spelling
WHERE t.uses >= $target_uses
RETURN s.id AS source, t.text AS target, source_spelling, back.spelling AS spelling,
       article, b.title AS counterpart,
       forward * back.p_term AS p_forward, backward * back.p_article AS p_backward
ORDER BY source, p_forward DESC, target, article, counterpart
