// A term's translations, each with the sum of its link paths: compact enough to run for a whole language.
// :param {term: "nl:slaap", target: "en", min_uses: 1}
MATCH (s:Term {id: $term})
MATCH (s)-[out:ANCHOR]->(:Article)-[hop:INTERWIKI]->(b:Article)<-[back:ANCHOR]-(t:Term)
WHERE s.uses >= $min_uses AND b.lang = $target AND back.rank <= 12
RETURN s.id AS source, t.text AS target, max(back.spelling) AS spelling,
       sum(out.p_article * hop.weight * back.p_term) AS forward,
       sum(out.p_term * hop.weight * back.p_article) AS backward,
       s.links AS source_links, s.uses AS source_uses, t.links AS target_links, t.uses AS target_uses
ORDER BY source, target
