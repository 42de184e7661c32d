// A term's triangles: a row for each target and pivot, with the weight of a random walk in both directions.
// A path keeps the pivot's POS (an empty one matches any), and counts double if it keeps its sense too.
// Both edges start at the pivot, so both carry the pivot's POS and sense.
// `glossed` is 1 if both legs name a sense, and `linked` counts the legs that are link paths.
// One edge a step, with an aggregate before OPTIONAL MATCH: LadybugDB then scans only the pivots reached.
// :param {term: "de:dose", target: "hu", via: ["en"], max_translations: 1000}
MATCH (s:Term {id: $term})
MATCH (s)<-[a:TRANSLATES]-(p:Term)
WHERE a.translations <= $max_translations
WITH s, p, a.source_pos AS pos, a.sense AS sense, sum(a.p_backward) AS forward, sum(a.p_forward) AS backward,
     max(a.spelling) AS source_spelling, max(a.back_translations) AS source_pivots,
     max(CASE WHEN a.dictionary = 'wikipedia' THEN 0 ELSE 1 END) AS listed
WHERE p.lang IN $via AND p.lang <> $target
OPTIONAL MATCH (p)-[b:TRANSLATES]->(t:Term)
WHERE b.lang = $target AND b.translations <= $max_translations
WITH s, p, t, b, pos, forward, backward, source_spelling, source_pivots, listed,
     CASE WHEN sense <> '' AND sense = b.sense THEN sense ELSE '' END AS kept_sense,
     CASE WHEN sense <> '' AND b.sense <> '' THEN 1 ELSE 0 END AS glossed
WHERE b.lang = $target AND (pos = b.source_pos OR pos = '' OR b.source_pos = '')
RETURN s.id AS source, t.text AS target, p.id AS pivot,
       sum(forward * b.p_forward * CASE WHEN kept_sense = '' THEN 1.0 ELSE 2.0 END) AS forward,
       sum(backward * b.p_backward * CASE WHEN kept_sense = '' THEN 1.0 ELSE 2.0 END) AS backward,
       max(CASE WHEN pos = b.source_pos THEN pos ELSE '' END) AS pos, max(kept_sense) AS sense,
       min(glossed) AS glossed,
       min(CASE WHEN b.dictionary = 'wikipedia' THEN 2 ELSE 1 END - listed) AS linked,
       max(source_pivots) AS source_pivots, max(b.back_translations) AS target_pivots,
       max(source_spelling) AS source_spelling, max(b.spelling) AS spelling
ORDER BY source, target, pivot
