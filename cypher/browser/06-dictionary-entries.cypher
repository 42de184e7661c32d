// A word in the dictionaries
// Its entries, and where those lead as pivots. A target of "" is any language.
WITH "de:dose" AS word, "hu" AS target
MATCH (s:Term {id: word})
OPTIONAL MATCH near = (s)-[entry:TRANSLATES]->(pivot:Term)
OPTIONAL MATCH far = (pivot)-[:TRANSLATES]->(t:Term)
WHERE target IN ["", t.lang] AND t.lang <> s.lang
RETURN s, near, far
ORDER BY entry.p_forward DESC
LIMIT 60
