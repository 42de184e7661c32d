// The subgraph of an explanation
// Some terms and articles, with the edges between them. `graphtrans explain WORD` prints it for any word.
WITH ["nl:slaap", "en:sleep"] AS terms, ["nl:Slaap (rust)", "en:Sleep"] AS articles
OPTIONAL MATCH (t:Term) WHERE t.id IN terms
WITH articles, collect(t) AS words
OPTIONAL MATCH (a:Article) WHERE a.id IN articles
WITH words, collect(a) AS pages
UNWIND words + pages AS n
OPTIONAL MATCH (n)-[r:ANCHOR|INTERWIKI|TRANSLATES]->(m) WHERE m IN words + pages
RETURN n, r, m
