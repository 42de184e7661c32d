// A word's kept triangles
// The pairs that `triangulate --save` kept, with the pivots that suggested them.
WITH "de:dose" AS word, "hu" AS target
MATCH pair = (s:Term {id: word})-[inferred:INFERRED {kept: true}]->(t:Term {lang: target})
OPTIONAL MATCH legs = (s)-[:TRANSLATES]->(:Term)-[:TRANSLATES]->(t)
RETURN pair, legs
ORDER BY inferred.score DESC
LIMIT 60
