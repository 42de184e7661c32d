// A term's translations, each with the sum of its link paths: compact enough to run for a whole language.
// Both terms are among their article's first anchors, or a hub would cost the square of its anchors.
// :param {term: "nl:slaap", target: "en", min_uses: 1}
MATCH (s:Term {id: $term})
MATCH (s)-[out:ANCHOR]->(a:Article)
WHERE s.uses >= $min_uses AND out.rank <= 12
WITH s, a, sum(out.p_article) AS forward, sum(out.p_term) AS backward
OPTIONAL MATCH (a)-[hop:INTERWIKI]->(b:Article)
WITH s, b, sum(forward * hop.weight) AS forward, sum(backward * hop.weight) AS backward
WHERE b.lang = $target
OPTIONAL MATCH (b)<-[back:ANCHOR]-(t:Term)
WHERE back.rank <= 12
WITH s, back, t, forward, backward
WHERE t.id IS NOT NULL
RETURN s.id AS source, t.text AS target, max(back.spelling) AS spelling,
       sum(forward * back.p_term) AS forward, sum(backward * back.p_article) AS backward,
       s.links AS source_links, s.uses AS source_uses, t.links AS target_links, t.uses AS target_uses
ORDER BY source, target
