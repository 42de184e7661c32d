// Dead ends
// The most linked articles that have no counterpart in the target language, with the words that end there.
WITH "nl" AS source, "en" AS target
MATCH (a:Article {lang: source, disambiguation: false})
WHERE NOT EXISTS { (a)-[:INTERWIKI]->(:Article {lang: target}) }
MATCH (s:Term)-[anchor:ANCHOR]->(a)
WITH a, sum(anchor.count) AS links, collect(CASE WHEN anchor.rank <= 3 THEN s.text END) AS words
RETURN a.title AS article, links, words
ORDER BY links DESC, article
LIMIT 25
