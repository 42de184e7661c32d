// The most ambiguous words
// Those with the most links to other articles than their commonest one.
WITH "nl" AS language
MATCH (s:Term {lang: language})-[anchor:ANCHOR]->(a:Article {disambiguation: false})
WHERE s.links >= 5 AND anchor.count > 0
WITH s, a, anchor.count AS links ORDER BY links DESC, a.title
WITH s, sum(links) - max(links) AS other_links, collect(a.title) AS articles
WHERE other_links > 0
RETURN s.text AS word, s.links AS links, other_links, articles[..4] AS articles
ORDER BY other_links DESC, word
LIMIT 25
