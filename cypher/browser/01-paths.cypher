// A word's paths
// The articles that it links to, their counterparts, and what those are called. A target of "" is any language.
WITH "nl:slaap" AS word, "en" AS target
MATCH (s:Term {id: word})
OPTIONAL MATCH near = (s)-[out:ANCHOR]->(a:Article)
OPTIONAL MATCH far = (a)-[:INTERWIKI]->(b:Article)<-[back:ANCHOR]-(:Term)
WHERE target IN ["", b.lang] AND back.rank <= 4
RETURN s, near, far
ORDER BY out.p_article DESC, back.rank
LIMIT 60
