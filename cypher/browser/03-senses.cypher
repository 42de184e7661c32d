// A word's senses
// Each with the article that it is about, if any, and that article's counterparts. Needs `embed --senses`.
WITH "nl:bank" AS word, "en" AS target
MATCH sense = (:Term {id: word})-[:HAS_SENSE]->(s:Sense)
OPTIONAL MATCH about = (s)-[:ABOUT]->(a:Article)
OPTIONAL MATCH abroad = (a)-[:INTERWIKI]->(:Article {lang: target})
RETURN sense, about, abroad
