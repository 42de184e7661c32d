// Every link path from a term into the target language, weighted in both directions.
// `forward` is the chance that a walk from the source takes this path, `backward` that of a walk from the target.
// :param {term: "nl:slaap", target: "en"}
MATCH (s:Term {id: $term})
MATCH (s)-[out:ANCHOR]->(a:Article)-[hop:INTERWIKI]->(b:Article)<-[back:ANCHOR]-(t:Term)
WHERE b.lang = $target AND back.rank <= 12
RETURN s.id AS source, t.text AS target, back.spelling AS spelling,
       a.title AS article, b.title AS counterpart,
       out.p_article * hop.weight * back.p_term AS forward,
       out.p_term * hop.weight * back.p_article AS backward,
       out.count AS source_count, hop.weight AS interwiki, back.count AS target_count,
       s.links AS source_links, s.uses AS source_uses, t.links AS target_links, t.uses AS target_uses
ORDER BY source, forward DESC, target, article, counterpart
