// The thesis's method. A term's first row is its answer: the article that it links to most among those with
// an interwiki link, and that counterpart's commonest anchor. A `target_count` of 0 there means no answer.
// With `prose`, only links in running text count, and the anchor must be used `min_uses` times.
// :param {term: "nl:slaap", target: "en", prose: false, min_uses: 0}
MATCH (s:Term {id: $term})
MATCH (s)-[out:ANCHOR]->(a:Article)-[hop:INTERWIKI]->(b:Article)<-[back:ANCHOR]-(t:Term)
WHERE b.lang = $target AND (back.rank = 1 OR ($prose AND back.prose_count > 0))
WITH s, a, b, t, hop.weight AS interwiki, back.spelling AS spelling,
     CASE WHEN $prose THEN out.prose_count ELSE out.count END AS source_count,
     CASE WHEN t.uses < $min_uses THEN 0 WHEN $prose THEN back.prose_count ELSE back.count END AS target_count
WHERE source_count > 0
RETURN s.id AS source, t.text AS target, spelling, a.title AS article, b.title AS counterpart,
       source_count, interwiki, target_count, s.links AS source_links
ORDER BY source, source_count DESC, article, interwiki DESC, counterpart, target_count DESC, target
