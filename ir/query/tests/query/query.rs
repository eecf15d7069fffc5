//! Filters, and what they do with nodes of several types.

use scarpia_query::bind::ErrorKind;
use scarpia_query::query::{Query, QueryError, Window};
use scarpia_query::{Graph, Reader};

use crate::support::{SECRET, chain, shop};

fn ids(graph: &Graph, query: Query) -> String {
    let answer = query.run(&mut Reader::new(graph), Window::default()).unwrap();
    answer.rows.iter().map(|row| graph.ir().nodes[row.node].id.as_str()).collect::<Vec<_>>().join(" ")
}

fn condition(text: &str) -> Query {
    Query { condition: Some(text.into()), ..Query::default() }
}

#[test]
fn filters_combine() {
    let (graph, some) = (shop(), |text: &str| Some(text.to_owned()));
    let software = Query { type_name: some("Software"), ..Query::default() };
    assert_eq!(ids(&graph, software.clone()), "db[0] worker[0] worker[1] worker[2]");
    assert_eq!(ids(&graph, Query { group: some("edge"), ..software }), "worker[2]");
    let dependents = Query { dependents_of: some("vm"), ..Query::default() };
    assert_eq!(ids(&graph, dependents.clone()), "db[0] worker[0] worker[1] worker[2]");
    assert_eq!(ids(&graph, Query { direct: true, ..dependents }), "db[0]");
    assert_eq!(ids(&graph, Query { dependencies_of: some("worker[1]"), ..Query::default() }), "vm[0] db[0]");
}

#[test]
fn a_node_that_lacks_a_path_is_not_matched() {
    let graph = shop();
    for (text, expected) in [
        ("self.version >= '1.10'", "worker[1] worker[2]"),
        ("self.engine != 'mysql'", "db[0]"),
        ("self.engine == null", ""),
        ("self.engine == 'postgres' or self.capabilities.host.memory > 1 GiB", "vm[0] db[0]"),
        ("self.requirements.cache.target.engine == 'postgres'", "worker[1]"),
        ("self.spare == 'x'", ""),
        ("self.unmarked != ''", ""),
    ] {
        assert_eq!(ids(&graph, condition(text)), expected, "{text}");
    }
    assert_eq!(ids(&graph, Query { type_name: Some("Worker".into()), ..condition("self.engine == 'postgres'") }), "");
}

#[test]
fn what_fits_no_node_is_a_mistake() {
    let graph = shop();
    for (text, kind, says) in [
        ("self.verison == '1.9'", ErrorKind::UnknownName, "no node has `verison` Some(\"did you mean `version`?"),
        ("self.capabilities.host.memry > 1 GiB", ErrorKind::UnknownName, "did you mean `memory`?"),
        ("self.requirements.cache.target.engin == ''", ErrorKind::UnknownName, "did you mean `engine`?"),
        ("engine == 'postgres'", ErrorKind::UnknownName, "did you mean `self.engine`?"),
        ("self.zone == 'eu' or lenght(self.id) > 1", ErrorKind::UnknownFunction, "did you mean `length`?"),
        ("self.engine", ErrorKind::TypeMismatch, "expected a boolean"),
        ("self.version > 1", ErrorKind::TypeMismatch, "needs quotes"),
        ("1 / self.failovers > 0", ErrorKind::Fault, "for `db[0]`: division by zero"),
        ("has_prefix(self.password, 'h')", ErrorKind::Sensitive, "sensitive"),
        ("length(nodes.db.login) > 0", ErrorKind::Sensitive, "sensitive"),
        ("inputs.password < 'm'", ErrorKind::Sensitive, "sensitive"),
        ("outputs.key < 'm'", ErrorKind::Sensitive, "sensitive"),
    ] {
        let result = condition(text).run(&mut Reader::new(&graph), Window::default());
        let Err(QueryError::Mistakes(mistakes)) = &result else { panic!("{text}: {result:?}") };
        let [mistake] = &mistakes[..] else { panic!("{text}: {mistakes:?}") };
        let said = format!("{} {:?}", mistake.error.message, mistake.error.help);
        assert!(mistake.error.kind == kind && said.contains(says) && !said.contains(SECRET), "{text}: {mistake:?}");
    }
}

#[test]
fn nodes_that_wait_for_an_input_are_counted() {
    let graph = shop();
    let answer = condition("self.zone == 'eu'").run(&mut Reader::new(&graph), Window::default()).unwrap();
    assert_eq!((answer.rows.len(), answer.undecided), (0, 3));
}

#[test]
fn dependencies_are_followed_along_a_long_chain() {
    let query = Query { dependents_of: Some("n0".into()), ..condition("self.name == 'first'") };
    assert_eq!(query.run(&mut Reader::new(&chain(50_000)), Window::default()).unwrap().rows.len(), 49_999);
}
