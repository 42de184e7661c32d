// A term's translations through two pivots, in four different languages. The rules are those of `one_pivot`.
// With `apart` each route has its own row; without, a target has one, and `pivots` is only an example.
// :param {term: "nl:slaap", target: "hu", via: ["de", "en"], max_translations: 50, apart: true}
MATCH (s:Term {id: $term})
MATCH (s)<-[a:TRANSLATES]-(p:Term)
WHERE a.translations <= $max_translations
WITH s, p, a.source_pos AS pos, a.sense AS sense, sum(a.p_backward) AS forward, sum(a.p_forward) AS backward,
     max(a.spelling) AS source_spelling
WHERE p.lang IN $via AND p.lang <> $target
OPTIONAL MATCH (p)-[b:TRANSLATES]->(q:Term)
WHERE b.lang IN $via AND b.lang <> $target
  AND b.translations <= $max_translations AND b.back_translations <= $max_translations
WITH s, p, q, b, pos, forward, backward, source_spelling,
     CASE WHEN sense <> '' AND sense = b.sense THEN 2.0 ELSE 1.0 END AS bonus
WHERE b.lang <> s.lang AND (pos = b.source_pos OR pos = '' OR b.source_pos = '')
WITH s, q, CASE WHEN $apart THEN p.id ELSE '' END AS route, b.target_pos AS pos, b.sense AS sense,
     sum(forward * b.p_forward * bonus) AS forward, sum(backward * b.p_backward * bonus) AS backward,
     count(*) AS paths, min(p.id) AS first, max(source_spelling) AS source_spelling
OPTIONAL MATCH (q)-[c:TRANSLATES]->(t:Term)
WHERE c.lang = $target AND c.translations <= $max_translations
WITH s, q, t, c, route, pos, forward, backward, paths, first, source_spelling,
     CASE WHEN sense <> '' AND sense = c.sense THEN 2.0 ELSE 1.0 END AS bonus
WHERE c.lang = $target AND (pos = c.source_pos OR pos = '' OR c.source_pos = '')
WITH s, t, route, CASE WHEN $apart THEN q.id ELSE '' END AS second,
     min(first + ' > ' + q.id) AS pivots, sum(paths) AS paths,
     sum(forward * c.p_forward * bonus) AS forward, sum(backward * c.p_backward * bonus) AS backward,
     max(source_spelling) AS source_spelling, max(c.spelling) AS spelling
RETURN s.id AS source, t.text AS target, pivots, forward, backward, paths, source_spelling, spelling
ORDER BY source, target, pivots
