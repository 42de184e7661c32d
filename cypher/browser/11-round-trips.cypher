// Round trips that do not return
// Common words whose likeliest path leads to a translation whose own likeliest path comes back to another word.
WITH "nl" AS source, "en" AS target
MATCH (s:Term {lang: source})
WHERE s.links > 0
WITH s, target ORDER BY s.uses DESC LIMIT 2000
CALL (s, target) {
  MATCH (s)-[out:ANCHOR]->()-[:INTERWIKI]->(:Article {lang: target})<-[:ANCHOR {rank: 1}]-(there:Term)
  RETURN there ORDER BY out.p_article DESC, there.id LIMIT 1
}
CALL (s, there) {
  MATCH (there)-[out:ANCHOR]->()-[:INTERWIKI]->(:Article {lang: s.lang})<-[:ANCHOR {rank: 1}]-(back:Term)
  RETURN back ORDER BY out.p_article DESC, back.id LIMIT 1
}
WITH s, there, back
WHERE back <> s
RETURN s.text AS word, there.text AS translation, back.text AS comes_back_as, s.uses AS uses
ORDER BY uses DESC, word
LIMIT 25
