// The worst pivots
// The pivots behind the most rejected pairs: words with several meanings. Needs `triangulate --save`.
WITH "de" AS source, "hu" AS target
MATCH (s:Term {lang: source})-[inferred:INFERRED]->(t:Term {lang: target})
MATCH (s)-[:TRANSLATES]->(pivot:Term)-[:TRANSLATES]->(t)
WITH DISTINCT pivot, inferred.kept AS kept, s.text + " = " + t.text AS pair
ORDER BY pair
WITH pivot, count(*) AS pairs, collect(CASE WHEN NOT kept THEN pair END) AS wrong
WHERE size(wrong) > 0
RETURN pivot.id AS pivot, size(wrong) AS rejected, pairs, wrong[..3] AS examples
ORDER BY rejected DESC, pivot
LIMIT 25
