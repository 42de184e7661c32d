// A word's near synonyms
// The other anchors of the articles that it links to.
WITH "nl:slaap" AS word
MATCH path = (:Term {id: word})-[out:ANCHOR]->(:Article)<-[back:ANCHOR]-(:Term)
RETURN path
ORDER BY out.p_article * back.p_term DESC
LIMIT 30
