// One query a line. An indented line says the same in LadybugDB's dialect, where that departs from openCypher.
// Rows are compared in order where the last clause has ORDER BY, which must then leave no ties.
// The parameters are about the most called method ($id, $method, $name, $file), its type ($type) and the
// method with the most callees ($caller).

// Scans and properties
MATCH (n) RETURN count(*)
MATCH (n) RETURN label(n), count(*)
MATCH (s:Symbol) RETURN s.id, s.kind, s.qualified_name, s.short_name, s.file, s.line, s.end_line
MATCH (s:Symbol) RETURN s.id, s.signature, s.package, s.role, s.declaring_role, s.entry_point, s.microservice, s.module
MATCH (s:Symbol) RETURN s.id, s.is_test, s.is_static, s.is_abstract, s.synthetic, s.resolved, s.annotations, s.modifiers
MATCH (r:Route) RETURN r.id, r.qualified_name, r.method, r.path, r.path_template, r.framework, r.topic, r.file, r.line
MATCH (c:Client) RETURN c.id, c.client_kind, c.target_service, c.method, c.path, c.member_fqn
MATCH (p:Producer) RETURN p.id, p.producer_kind, p.topic, p.microservice
MATCH ()-[r]->() RETURN label(r), count(*)
MATCH (a)-[r]->(b) WHERE a.kind <> 'method' RETURN a.id, label(r), b.id
MATCH (a:Symbol)-[r:CALLS]->(b:Symbol) RETURN a.id, b.id, r.count, r.line, r.confidence
MATCH (a:Symbol)-[r:INJECTS]->(b:Symbol) RETURN a.short_name, b.short_name, r.mechanism, r.field_or_param, r.line

// Anchors
MATCH (s:Symbol {id: $id}) RETURN s.qualified_name, s.file, s.line
MATCH (s:Symbol {qualified_name: $method})<-[:CALLS]-(c:Symbol) RETURN c.qualified_name
MATCH (c:Symbol)-[:CALLS]->(s:Symbol) WHERE s.short_name = $name RETURN c.id, s.id
MATCH (a:Symbol)-[:CALLS]->(b:Symbol)<-[:DECLARES]-(t:Symbol) WHERE $caller = a.qualified_name RETURN b.id, t.id
MATCH (t:Symbol)-[:DECLARES]->(a:Symbol)-[:CALLS]->(b:Symbol {id: $id}) RETURN t.id, a.id
MATCH (s:Symbol) WHERE s.short_name IN [$name, 'toString', 'missing'] RETURN s.id
MATCH (s:Symbol) WHERE s.short_name = $name OR s.qualified_name = $type OR s.id = $id RETURN s.id
MATCH (s:Symbol {file: $file}) RETURN s.short_name, s.line ORDER BY s.line, s.id
MATCH (s:Symbol {kind: 'method', is_static: true}) RETURN s.qualified_name
MATCH (a:Symbol) WITH a.qualified_name AS name MATCH (b:Symbol {qualified_name: name}) RETURN b.id, count(*)
MATCH (a:Symbol {kind: 'class'}), (b:Symbol) WHERE b.short_name = a.short_name RETURN a.id, b.id
MATCH (s:Symbol {short_name: 'no such name'}) RETURN s.id

// Conditions and nulls
MATCH (s:Symbol) WHERE s.file IS NULL RETURN s.qualified_name
MATCH (s:Symbol) WHERE NOT s.line > 20 RETURN s.id
MATCH (s:Symbol) WHERE s.line > 30 OR s.kind = 'interface' RETURN s.id
MATCH (s:Symbol) WHERE s.is_static XOR s.line < 15 RETURN s.id
MATCH (s:Symbol) WHERE s.declaring_role <> 'OTHER' AND s.end_line - s.line >= 2 RETURN s.id
MATCH (s:Symbol) RETURN s.line > 10 AS late, s.line > 10 AND s.is_test AS a, s.line > 10 OR s.is_test AS b, count(*)
MATCH (s:Symbol) WHERE s.short_name STARTS WITH 'get' AND NOT s.short_name ENDS WITH 'Id' RETURN s.id
MATCH (s:Symbol) WHERE s.signature CONTAINS 'String' RETURN s.id
MATCH (s:Symbol) WHERE s.short_name =~ '[a-z]+[A-Z][a-z]+' RETURN s.id
MATCH (s:Symbol) WHERE 'Override' IN s.annotations RETURN s.id
MATCH (s:Symbol) WHERE NOT s.kind IN ['method', 'field'] RETURN s.id

// Patterns
MATCH (t:Symbol {qualified_name: $type})-[:CONTAINS]->(m:Symbol) RETURN m.short_name
  MATCH (t:Symbol {qualified_name: $type})-[:DECLARES]->(m:Symbol) RETURN m.short_name
MATCH (a:Symbol)-[r:EXTENDS|IMPLEMENTS]->(b:Symbol) RETURN a.short_name, label(r), b.short_name
MATCH (s:Symbol {id: $id})-[r]-(o:Symbol) WHERE o.id <> s.id RETURN label(r), o.id
MATCH (s:Symbol {qualified_name: $type})<--(o) RETURN o.id
MATCH (t:Symbol)-[:DECLARES]->(m:Symbol)-[:READS_FIELD]->(f:Symbol)<-[:DECLARES]-(t) RETURN t.id, m.id, f.id
MATCH (m:Symbol)-[:READS_FIELD]->(f:Symbol), (w:Symbol)-[:WRITES_FIELD]->(f) RETURN f.id, count(*)
MATCH (a:Symbol)-[:CALLS]->(m:Symbol {id: $id})<-[:CALLS]-(b:Symbol) RETURN a.id, b.id
  MATCH (a:Symbol)-[:CALLS]->(m:Symbol {id: $id})<-[:CALLS]-(b:Symbol) WHERE a.id <> b.id RETURN a.id, b.id
MATCH (a:Symbol)-[:CALLS]->(m:Symbol {id: $id}) MATCH (m)<-[:CALLS]-(b:Symbol) RETURN count(*)
MATCH (a:Symbol)-[:CALLS {count: 2}]->(b:Symbol) RETURN a.id, b.id
MATCH (h:Symbol)-[:EXPOSES]->(r:Route) RETURN r.qualified_name, h.qualified_name
MATCH (m:Symbol)-[:DECLARES_CLIENT]->(:Client)-[c:HTTP_CALLS]->(:Route)<-[:EXPOSES]-(h:Symbol) RETURN m.id, c.confidence, h.id
MATCH (p:Producer)-[:ASYNC_CALLS]->(r:Route) RETURN p.microservice, r.topic, r.microservice
MATCH (a:Symbol)-[:ANNOTATES]->(t:Symbol {kind: 'class'}) RETURN a.short_name, count(t)

// OPTIONAL MATCH, and patterns as conditions
MATCH (t:Symbol {kind: 'class'}) OPTIONAL MATCH (t)-[:EXTENDS]->(p:Symbol) RETURN t.id, p.qualified_name
MATCH (m:Symbol {kind: 'method'}) OPTIONAL MATCH (m)<-[:CALLS]-(c:Symbol) WHERE c.is_test RETURN m.id, count(c)
MATCH (t:Symbol {kind: 'class'}) OPTIONAL MATCH (t)-[:INJECTS]->(d:Symbol) OPTIONAL MATCH (d)<-[:IMPLEMENTS]-(i:Symbol) RETURN t.id, d.id, i.id
MATCH (r:Route) OPTIONAL MATCH (c:Client)-[:HTTP_CALLS]->(r) WITH r, c WHERE c.id IS NULL RETURN r.qualified_name
MATCH (m:Symbol {kind: 'method'}) WHERE NOT (m)<-[:CALLS]-(:Symbol) AND m.entry_point IS NULL RETURN m.id
MATCH (m:Symbol) WHERE (m)-[:OVERRIDES]->(:Symbol) RETURN m.id
MATCH (t:Symbol) WHERE EXISTS { MATCH (t)-[:DECLARES]->(m:Symbol) WHERE m.is_static } RETURN t.id
MATCH (t:Symbol {kind: 'class'}) WHERE NOT EXISTS { MATCH (t)-[:DECLARES]->(:Symbol)-[:EXPOSES]->(:Route) } RETURN t.id
MATCH (t:Symbol {kind: 'class'}) RETURN t.id, COUNT { MATCH (t)-[:DECLARES]->(:Symbol) } AS members

// Paths
MATCH (a:Symbol {qualified_name: $caller})-[:CALLS*1..3]->(b:Symbol) RETURN DISTINCT b.id
MATCH (a:Symbol {qualified_name: $caller})-[:CALLS*1..3]->(b:Symbol) RETURN b.id, count(*)
  MATCH (a:Symbol {qualified_name: $caller})-[:CALLS* TRAIL 1..3]->(b:Symbol) RETURN b.id, count(*)
MATCH (a:Symbol)-[:CALLS|OVERRIDES*1..4]->(b:Symbol {id: $id}) RETURN count(DISTINCT a.id)
MATCH (t:Symbol {qualified_name: $type})-[:DECLARES*0..2]->(m:Symbol) RETURN m.id
MATCH (t:Symbol)-[:DECLARES*2]->(m:Symbol) RETURN t.id, m.id
MATCH (t:Symbol {kind: 'class'})-[:EXTENDS|IMPLEMENTS*]->(p:Symbol) RETURN t.id, p.id
MATCH (a:Symbol {qualified_name: $type})-[:DECLARES*2..3]-(b:Symbol) RETURN b.id
  MATCH (a:Symbol {qualified_name: $type})-[:DECLARES* TRAIL 2..3]-(b:Symbol) RETURN b.id
MATCH p = (a:Symbol {qualified_name: $caller})-[:CALLS*1..2]->(b:Symbol) WHERE a.id <> b.id RETURN length(p), [n IN nodes(p) | n.id]
  MATCH p = (a:Symbol {qualified_name: $caller})-[:CALLS* TRAIL 1..2]->(b:Symbol) WHERE a.id <> b.id RETURN length(p), properties(nodes(p), 'id')
MATCH p = (t:Symbol)-[:DECLARES]->(:Symbol)-[:CALLS]->(:Symbol {id: $id}) RETURN t.id, length(p), size(nodes(p))
MATCH p = shortestPath((a:Symbol {qualified_name: $caller})-[:CALLS*1..5]->(b:Symbol)) WHERE a.id <> b.id RETURN b.id, length(p)
  MATCH p = (a:Symbol {qualified_name: $caller})-[:CALLS* SHORTEST 1..5]->(b:Symbol) WHERE a.id <> b.id RETURN b.id, length(p)
MATCH p = allShortestPaths((a:Symbol {id: $id})-[:CALLS|DECLARES*1..3]-(b:Symbol)) WHERE a.id <> b.id RETURN b.id, length(p), count(*)
  MATCH p = (a:Symbol {id: $id})-[:CALLS|DECLARES* ALL SHORTEST 1..3]-(b:Symbol) WHERE a.id <> b.id RETURN b.id, length(p), count(*)

// Aggregates, order and paging
MATCH (s:Symbol) RETURN s.kind, count(*) AS n ORDER BY n DESC, s.kind
MATCH (s:Symbol) RETURN count(s.file), count(DISTINCT s.file), min(s.line), max(s.short_name), sum(s.line), avg(s.line)
MATCH (:Symbol)-[r:CALLS]->(m:Symbol) RETURN m.id, sum(r.count) AS sites ORDER BY sites DESC, m.id LIMIT 10
MATCH (s:Symbol) WHERE s.file IS NOT NULL RETURN s.module, list_sort(collect(DISTINCT s.kind))
MATCH (s:Symbol {kind: 'method'}) WHERE s.resolved RETURN s.file, max(s.end_line) - min(s.line) + count(*) AS mix
MATCH (s:Symbol {kind: 'nothing'}) RETURN count(*), max(s.line)
MATCH (s:Symbol) RETURN DISTINCT s.kind, s.role
MATCH (s:Symbol) RETURN s.id, s.line ORDER BY s.line, s.id SKIP 7 LIMIT 400
MATCH (s:Symbol) RETURN s.short_name ORDER BY s.file DESC, size(s.short_name), s.id LIMIT 200
MATCH (s:Symbol) RETURN DISTINCT s.short_name ORDER BY s.short_name DESC SKIP 3 LIMIT 20

// WITH, UNWIND and UNION
MATCH (t:Symbol)-[:DECLARES]->(m:Symbol) WITH t, count(m) AS members WHERE members > 5 RETURN t.id, members
MATCH (t:Symbol)-[:DECLARES]->(m:Symbol) WITH t, count(m) AS n RETURN n, count(t) ORDER BY n
MATCH (m:Symbol)<-[:CALLS]-(:Symbol) WITH m, count(*) AS n ORDER BY n DESC, m.id LIMIT 5 MATCH (c:Symbol)-[:CALLS]->(m) RETURN m.id, c.id
MATCH (a:Symbol)-[:CALLS]->(b:Symbol) WITH DISTINCT a.file AS source, b.file AS target WHERE source <> target RETURN source, count(target)
MATCH (s:Symbol) WHERE size(s.annotations) > 0 UNWIND s.annotations AS annotation RETURN annotation, count(*)
UNWIND [$name, 'toString', 'missing'] AS name OPTIONAL MATCH (s:Symbol {short_name: name}) RETURN name, count(s)
MATCH (s:Symbol {file: $file}) WITH collect(s.id) AS ids MATCH (a:Symbol)-[:CALLS]->(b:Symbol) WHERE b.id IN ids RETURN a.id, b.id
UNWIND range(1, 4) AS a UNWIND range(1, a) AS b RETURN a, sum(b) ORDER BY a
MATCH (s:Symbol {kind: 'class'}) RETURN s.module AS m UNION MATCH (r:Route) RETURN r.module AS m
MATCH (s:Symbol {kind: 'interface'}) RETURN s.file AS f UNION ALL MATCH (r:Route) RETURN r.file AS f

// Expressions and functions
MATCH (s:Symbol) RETURN CASE WHEN s.line < 10 THEN 'top' WHEN s.line < 40 THEN 'middle' ELSE 'other' END AS place, count(*)
MATCH (s:Symbol) RETURN CASE s.kind WHEN 'method' THEN 1 WHEN 'field' THEN 2 END AS code, count(*)
MATCH (s:Symbol {file: $file}) RETURN s.line * 2 + 1, s.end_line / 3, s.line % 4, -s.line, s.line / 2.0, abs(10 - s.line), floor(s.line / 4.0)
MATCH (s:Symbol) RETURN toLower(s.short_name), upper(s.kind), size(s.qualified_name), left(s.short_name, 3), right(s.short_name, 2), reverse(s.kind)
MATCH (s:Symbol) RETURN s.kind + ':' + s.short_name, coalesce(s.entry_point, s.declaring_role, 'none'), trim(' ' + s.kind)
MATCH (s:Symbol) RETURN substring(s.qualified_name, 2, 5), toString(s.line)
  MATCH (s:Symbol) RETURN substring(s.qualified_name, 3, 5), to_string(s.line)
MATCH (s:Symbol {kind: 'class'}) RETURN split(s.qualified_name, '.')[0], split(s.qualified_name, '.')[-1]
  MATCH (s:Symbol {kind: 'class'}) RETURN string_split(s.qualified_name, '.')[1], string_split(s.qualified_name, '.')[-1]
MATCH (s:Symbol) WHERE regexp_matches(s.short_name, '^(get|is)') AND starts_with(s.kind, 'm') RETURN s.id, regexp_extract(s.short_name, '^(get|is).*', 1)
MATCH (s:Symbol) WHERE list_contains(s.modifiers, 'final') RETURN s.id, list_concat(s.modifiers, ['x']), list_reverse(s.modifiers)
MATCH (s:Symbol) WHERE size(s.modifiers) > 0 RETURN s.id, [m IN s.modifiers WHERE m STARTS WITH 'p' | toUpper(m)]
  MATCH (s:Symbol) WHERE size(s.modifiers) > 0 RETURN s.id, list_transform(list_filter(s.modifiers, m -> m STARTS WITH 'p'), m -> upper(m))
MATCH (s:Symbol) WHERE size(s.annotations) > 0 AND any(a IN s.annotations WHERE a ENDS WITH 'Mapping') RETURN s.id
MATCH (s:Symbol {id: $id}) RETURN {kind: s.kind, line: s.line}
