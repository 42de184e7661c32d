// A term's own entries in the loaded dictionaries. Edges that stand for link paths are left to `paths`.
// :param {term: "de:dose", target: "en"}
MATCH (s:Term {id: $term})
MATCH (s)-[entry:TRANSLATES]->(t:Term)
WHERE entry.lang = $target AND entry.dictionary <> 'wikipedia'
RETURN s.id AS source, t.text AS target, entry.spelling AS spelling, entry.dictionary AS dictionary,
       entry.source_pos AS pos, entry.target_pos AS target_pos, entry.sense AS sense,
       entry.p_forward AS forward, entry.p_backward AS backward
ORDER BY source, forward DESC, target, dictionary, pos, target_pos, sense
