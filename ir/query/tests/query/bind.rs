//! Expressions, from text to value.

use scarpia_ir::{EvalError, Value, evaluate};
use scarpia_query::bind::{bind, parse};
use scarpia_query::{Entity, Reader};

use crate::support::{graph, shop};

#[test]
fn expressions_have_their_values() {
    let graph = shop();
    let mut reader = Reader::new(&graph);
    for (text, expected) in [
        ("$(nodes.worker[1 + 1].db_url)", r#""postgres://10.0.0.7""#),
        ("nodes.worker[*].interfaces.Health.status", r#"["unknown","up","unknown"]"#),
        ("self.requirements.database.target.requirements.host.target", r#""vm[0]""#),
        ("nodes.worker[*].requirements.cache.target.address", r#"[null,"10.0.0.7",null]"#),
        ("nodes.worker[*].cache_url", r#"[null,"10.0.0.7",null]"#),
        ("nodes.db.labels['app.kubernetes.io/name'] + '!'", r#""db!""#),
        ("nodes['db[0]'].properties.engine in ['postgres', 'mysql']", "true"),
        ("self.artifacts.model.digest", r#""sha256:ab""#),
        ("self.version < nodes.worker[1].version", "true"),
        ("nodes.worker[2].version == '1.10' and '1.9.0' in nodes.worker[*].version", "true"),
        ("nodes.vm.built < '2025-01-01'", "true"),
        ("2 * 4 GiB == nodes.vm.capabilities.host.memory", "true"),
        ("nodes.vm.capabilities.host.memory / 2 > 3.5 gib", "true"),
        ("-nodes.db.failovers + length(nodes.worker[*]) / 2", "1.5"),
        ("if self.index == 0 then sum(1, 2, 3) else null", "6"),
        ("[w.index * 2 for w in nodes.worker[*] if w.version >= '1.10']", "[2,4]"),
        ("[[c.engine for c in w.requirements.cache[*]] for w in nodes.worker[*]]", r#"[[],["postgres"],[]]"#),
        ("[r.source for r in self.requirements.database[*]]", r#"["worker[0]"]"#),
        ("[sum([x * y for y in [1, 2]]) for x in [1, 10]]", "[3,30]"),
        ("max(nodes.worker[*].version) == '1.10' and min('1.11', self.version) == '1.9'", "true"),
        ("sort(keys(merge({b: 1}, {a: 2})))[0]", r#""a""#),
        ("nodes.vm.built - 1 d + 30 m", r#""2024-12-31T00:00:00Z""#),
        ("nodes.vm.built - '2024-12-31' == 1410 m", "true"),
        ("outputs.url", r#""postgres://10.0.0.7""#),
    ] {
        let bound = bind(&reader, &parse(text).unwrap(), graph.number("worker[0]").map(Entity::Node)).expect(text);
        assert_eq!(evaluate(&bound.expr, &mut reader).expect(text).to_string(), expected, "{text}");
    }
}

#[test]
fn a_mistake_is_located_and_explained() {
    let graph = shop();
    for (text, blamed, says) in [
        ("$(nodes.bd.engine)", "bd", "did you mean `db`?"),
        ("nodes.db.adress == 'x'", "adress", "did you mean `address`?"),
        ("nodes.vm.memory", "memory", "`capabilities.host.memory`"),
        ("nodes.worker.version", "version", "needs an index"),
        ("nodes.worker[3].version", "3", "from 0 to 2"),
        ("nodes.worker[0].version > 1.10", "nodes.worker[0].version > 1.10", "needs quotes"),
        ("nodes.worker[0].version > 'new'", "'new'", "not a version"),
        ("nodes.vm.capabilities.host.memory > 4 GB", "4 GB", "not a unit of `size`"),
        ("nodes.db.engine == 5", "nodes.db.engine == 5", "a string and an integer"),
        ("true and nodes.db.engine", "nodes.db.engine", "expected a boolean"),
        ("lenght(nodes.db.engine)", "lenght", "did you mean `length`?"),
        ("matches(nodes.db.engine, '(')", "'('", "not valid"),
        ("[w.verison for w in nodes.worker[*]]", "verison", "did you mean `version`?"),
        ("[x for x in nodes.db.labels]", "nodes.db.labels", "`keys` or `values`"),
        ("[w for w in nodes.worker]", "nodes.worker", "`worker[*]`"),
        ("[1 for nodes in [1]]", "nodes", "another name"),
        ("avg(nodes.worker[*].version)", "nodes.worker[*].version", "a list of numbers or scalars"),
        ("nodes.vm.built + 4 GiB", "4 GiB", "not a unit of `duration`"),
        ("self.engine", "self", "cannot start at `self`"),
    ] {
        let errors = bind(&Reader::new(&graph), &parse(text).unwrap(), None).expect_err(text);
        let [error] = &errors[..] else { panic!("{text}: {errors:?}") };
        assert_eq!(&text[error.range.clone()], blamed);
        assert!(format!("{} {:?}", error.message, error.help).contains(says), "{text}: {error:?}");
    }
}

#[test]
fn the_clock_is_that_of_the_state_and_a_declared_function_wins_over_a_later_built_in() {
    let graph = graph(serde_json::json!({
        "functions": { "max": { "signatures": [] }, "length": { "signatures": [] } },
        "state": { "clock": { "value": "2030-01-01T00:00:00Z" } },
    }));
    let mut reader = Reader::new(&graph);
    let mut value = |text: &str| evaluate(&bind(&reader, &parse(text).unwrap(), None).unwrap().expr, &mut reader);
    assert_eq!(value("now() + 1 h"), Ok("2030-01-01T01:00:00Z".into()));
    assert_eq!(value("max(1, 2)"), Err(EvalError::Unknown));
    assert_eq!(value("min(length('ab'), 3)"), Ok(Value::Integer(2)));
}
