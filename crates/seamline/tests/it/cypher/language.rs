//! Expressions and clauses, and the errors in them.

use expect_test::expect;

use super::check;

#[test]
fn null_is_unknown() {
    check(&expect![[r#"
        RETURN null AND false, null AND true, null OR true, null XOR true, NOT null, null = null, null IS NULL
          => false null true null null null true
        RETURN 1 IN [1, null], 2 IN [1, null], null IN [], [1, null] = [1, null], [1, null] = [2, null], 1 < 'a', 1 = 'a'
          => true null false null false null false
        RETURN all(x IN [1, null] WHERE x > 0), any(x IN [1, null] WHERE x > 0), none(x IN [] WHERE x), single(x IN [1, 2] WHERE x > 1)
          => null true true true
        UNWIND [2, null, 1, 1.0] AS x RETURN count(*), count(x), count(DISTINCT x), sum(x), min(x), collect(x)
          => 4 3 2 4.0 1 [2,1,1.0]
        UNWIND [] AS x RETURN count(x), sum(x), avg(x), max(x), collect(x)
          => 0 0 null null []
        UNWIND [2, null, 'a', true, 1.5, [1]] AS x RETURN x ORDER BY x
          => [1]; 'a'; true; 1.5; 2; null
    "#]]);
}

#[test]
fn operators_and_functions() {
    check(&expect![[r#"
        RETURN 7 / 2, -7 % 3, 7 / 2.0, 2 ^ 3, 1 < 2 < 2, 0x1F, -9223372036854775808, 1.0 / 0, 'a' + 1, [1] + 2 + [3]
          => 3 -1 3.5 8.0 false 31 -9223372036854775808 'Infinity' 'a1' [1,2,3]
        RETURN 9007199254740993 > 9007199254740992.0, 1 = 1.0, [1, 2] < [1, 3], 'ab' =~ 'a', 'Ab' =~ '(?i)a.'
          => true true true false true
        WITH range(1, 5) AS l RETURN l[0], l[-1], l[9], l[1..3], l[..-3], l[3..1], head(l), tail(l), range(5, 0, -2)
          => 1 5 null [2,3] [1,2] [] 1 [2,3,4,5] [5,3,1]
        RETURN [x IN range(1, 4) WHERE x % 2 = 0 | x * x], reduce(s = 0, x IN [1, 2, 3] | s + x), {a: {b: 1}}.a['b']
          => [4,16] 6 1
        RETURN substring('größe', 2, 2), split('a.b', '.'), replace('aba', 'a', ''), toInteger('4.7'), toInteger('x'), round(2.345, 1)
          => 'öß' ['a','b'] 'b' 4 null 2.3
        RETURN CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN 'b' END, CASE null WHEN null THEN 1 ELSE 2 END, coalesce(null, 3)
          => 'b' 2 3
        UNWIND [1, 2, 3, 4] AS x RETURN percentileCont(x, 0.5), percentileDisc(x, 0.5), round(stDev(x), 3), avg(x)
          => 2.5 2 1.291 2.5
    "#]]);
}

#[test]
fn projections() {
    check(&expect![[r#"
        UNWIND [1, 2, 3, 4, 5] AS x RETURN x % 2 AS odd, count(*) AS count ORDER BY count DESC
          => 1 3; 0 2
        UNWIND [1, 2, 3, 4, 5] AS x RETURN x % 2, x % 2 + sum(x) ORDER BY MAX(x)
          => 0 6; 1 10
        UNWIND [1, 2, 3] AS x RETURN -x AS x ORDER BY -x
          => -1; -2; -3
        UNWIND [1, 2, 3] AS x WITH x * 10 AS y ORDER BY x DESC LIMIT 2 WHERE x < 3 RETURN *
          => 20
        UNWIND [3, 1, 3, 2] AS x WITH DISTINCT x SKIP 1 RETURN [y IN collect(x) | y + 1]
          => [2,3]
        UNWIND range(1, 5000) AS x RETURN x ORDER BY x % 1000 DESC, x SKIP 4 LIMIT 2
          => 4999; 998
        UNWIND [1, 2] AS x RETURN x, 0 AS y LIMIT 1 UNION RETURN 0 AS y, 1 AS x UNION RETURN 3 AS x, 4 AS y
          => 1 0; 3 4
        UNWIND [1, 2] AS x RETURN COLLECT { UNWIND range(1, 3) AS y WITH y WHERE y > x RETURN y }
          => [2,3]; [3]
    "#]]);
}

#[test]
fn a_write_is_refused() {
    check(&expect![[r#"
        CREATE (:Symbol {id: 'x'})
          => `graph_cypher` is read-only, so the write clause CREATE is refused at line 1, column 1 (`CREATE (:Symbol {id: 'x'})`).
        MATCH (n) DETACH DELETE n
          => `graph_cypher` is read-only, so the write clause DELETE is refused at line 1, column 11 (`DETACH DELETE n`).
        MATCH (n:Nothing) SET n.line = 1 RETURN n
          => `graph_cypher` is read-only, so the write clause SET is refused at line 1, column 19 (`SET n.line = 1 RETURN n`).
        MERGE (n:Symbol) RETURN n
          => `graph_cypher` is read-only, so the write clause MERGE is refused at line 1, column 1 (`MERGE (n:Symbol) RETURN n`).
        MATCH (n) REMOVE n.line
          => `graph_cypher` is read-only, so the write clause REMOVE is refused at line 1, column 11 (`REMOVE n.line`).
        MATCH (n) WHERE EXISTS { MATCH (m) DELETE m } RETURN n
          => `graph_cypher` is read-only, so the write clause DELETE is refused at line 1, column 36 (`DELETE m } RETURN n`).
        MATCH (n) FOREACH (x IN [1] | SET n.line = x)
          => `graph_cypher` is read-only, so the write clause FOREACH is refused at line 1, column 11 (`FOREACH (x IN [1] | SET n.line…`).
        DROP TABLE Symbol
          => `graph_cypher` is read-only, so the write clause DROP is refused at line 1, column 1 (`DROP TABLE Symbol`).
        RETURN 1; MATCH (n) DELETE n
          => A second statement is not supported at line 1, column 11 (`MATCH (n) DELETE n`).
        RETURN 'CREATE (n)' AS `delete` // SET
          => 'CREATE (n)'
    "#]]);
}

#[test]
fn an_error_names_its_cause_and_place() {
    check(&expect![[r#"
        MATCH (n RETURN n
          => Syntax error at line 1, column 7 (`(n RETURN n`): unclosed delimiter `(`.
        MATCH (n) RETRUN n
          => Syntax error at line 1, column 11 (`RETRUN n`): unexpected `RETRUN`; expected `(`, `*`, `+`, `,`, `-`, `<`, `<-`, `?`, `WHERE`, or `{`.
        RETURN 'open
          => Syntax error at line 1, column 8 (`'open`): unterminated string literal.
        MATCH (n)
          => Error in the query at line 1, column 10 (the end): the query must end with RETURN.
        MATCH (n:symbol) RETURN n
          => Unknown label `symbol` at line 1, column 10 (`symbol) RETURN n`). Did you mean `Symbol`? Known: Symbol, Route, Client, Producer.
        MATCH (:Route)-[:HTTP_CALL]-() RETURN 1
          => Unknown relationship type `HTTP_CALL` at line 1, column 18 (`HTTP_CALL]-() RETURN 1`). Did you mean `HTTP_CALLS`? Known: EXTENDS, IMPLEMENTS, INJECTS, DECLARES, CONTAINS, DECLARES_CLIENT, DECLARES_PRODUCER, OVERRIDES, CALLS, EXPOSES, HTTP_CALLS, ASYNC_CALLS, REFERENCES, IMPORTS, ANNOTATES, READS_FIELD, WRITES_FIELD, TYPE_OF, RETURNS_TYPE, CONSTRUCTS.
        MATCH (p:Producer) RETURN p.topik
          => Unknown Producer property `topik` at line 1, column 29 (`topik`). Did you mean `topic`? Known: id, kind, qualified_name, fqn, language, repo, file, line, end_line, microservice, module, is_test, resolved, producer_kind, topic, broker, member_fqn, source_layer.
        MATCH ()-[r:EXTENDS]->() RETURN r.count
          => Unknown EXTENDS property `count` at line 1, column 35 (`count`). Known: line, call_site_line.
        MATCH (:Symbol)-[:HTTP_CALLS]->(r) RETURN r
          => Error in the query at line 1, column 16 (`-[:HTTP_CALLS]->(r) RETURN r`): the pattern does not fit the schema, which has (:Client)-[:HTTP_CALLS]->(:Route).
        MATCH (node) RETURN nodes
          => Unknown variable `nodes` at line 1, column 21 (`nodes`). Did you mean `node`? Known: node.
        RETURN $name
          => Unknown parameter `name` at line 1, column 8 (`$name`).
        RETURN left('a')
          => Error in the query at line 1, column 8 (`left('a')`): `left` takes 2 arguments.
        MATCH (n) WHERE count(n) > 1 RETURN n
          => Error in the query at line 1, column 17 (`count(n) > 1 RETURN n`): the aggregate `count` cannot stand here; compute it in WITH or RETURN, and name it.
        MATCH (n) RETURN n.line + count(*)
          => Error in the query at line 1, column 18 (`n.line + count(*)`): `n` is neither a grouping key nor inside an aggregate.
        RETURN 1 AS a UNION RETURN 1 AS b
          => Error in the query at line 1, column 15 (`UNION RETURN 1 AS b`): each side of a UNION must return the same columns; name them with AS.
        RETURN 1 LIMIT -1
          => Error in the query at line 1, column 16 (`-1`): expected 0 or more, but got -1.
        RETURN 9223372036854775807 + 1
          => Error in the query: an integer overflowed.
        RETURN 1 / 0
          => Error in the query: an integer was divided by zero.
        RETURN toUpper(1)
          => Error in the query: in `toUpper`: expected a string, but got an integer.
        RETURN 'a' =~ 'a)(b'
          => Error in the query: a regular expression is not valid: unopened group.
        CALL db.labels()
          => CALL of the procedure `db.labels` is not supported at line 1, column 1 (`CALL db.labels()`).
        CALL { RETURN 1 AS x } RETURN x
          => A CALL subquery is not supported at line 1, column 1 (`CALL { RETURN 1 AS x } RETURN …`).
        LOAD CSV FROM 'a.csv' AS row RETURN row
          => LOAD is not supported at line 1, column 1 (`LOAD CSV FROM 'a.csv' AS row R…`).
        MATCH ((a)-->(b))+ RETURN a
          => A path pattern in parentheses or without nodes is not supported at line 1, column 7 (`((a)-->(b))+ RETURN a`).
        RETURN 1; RETURN 2
          => A second statement is not supported at line 1, column 11 (`RETURN 2`).
    "#]]);
}
