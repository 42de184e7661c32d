// A word's translations, as a table
// Its link paths summed for each answer. `forward` is the chance that a walk from the word ends there.
WITH "nl:bank" AS word, "en" AS target
MATCH (:Term {id: word})-[out:ANCHOR]->(a:Article)-[hop:INTERWIKI]->(b:Article)<-[back:ANCHOR]-(t:Term)
WHERE b.lang = target
RETURN t.text AS translation,
       round(sum(out.p_article * hop.weight * back.p_term), 3) AS forward,
       round(sum(out.p_term * hop.weight * back.p_article), 3) AS backward,
       collect(a.title) AS through
ORDER BY forward DESC, translation
LIMIT 25
