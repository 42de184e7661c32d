// What a concept is called
// An article, its counterparts in every language, and the three commonest anchors of each.
WITH "en:Sleep" AS article
MATCH wikis = (:Article {id: article})-[:INTERWIKI*0..1]->(b:Article)
MATCH names = (b)<-[anchor:ANCHOR]-(:Term)
WHERE anchor.rank <= 3
RETURN wikis, names
LIMIT 100
