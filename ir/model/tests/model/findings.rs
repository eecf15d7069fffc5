//! Each fault gives one finding, of its own kind and at its own place.

use scarpia_ir::FindingKind::{self, DuplicateId, Malformed, Order, Reference, State, Value};
use scarpia_ir::{Finding, Node, build, verify};

use crate::{edited, service, text_of};

fn findings(pointer: &str, json: &str) -> Vec<Finding> {
    let mut findings = verify(edited(pointer, json).to_string().as_bytes());
    findings.retain(|finding| finding.kind != FindingKind::Digest);
    findings
}

/// A case is `POINTER = JSON`, and may end in `@ MORE`: the finding is then that much below the pointer.
#[track_caller]
fn check(kind: FindingKind, cases: &str) {
    for case in cases.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (pointer, rest) = case.split_once(" = ").unwrap();
        let (json, below) = rest.split_once(" @ ").unwrap_or((rest, ""));
        let found = findings(pointer, json);
        let places: Vec<_> = found.iter().map(|finding| (finding.kind, finding.pointer.clone())).collect();
        assert_eq!(places, [(kind, format!("{pointer}{below}"))], "{case}: {found:?}");
    }
}

#[test]
fn the_service_is_sound() {
    assert_eq!(verify(text_of(&service()).as_bytes()), []);
    assert_eq!(service().verify(), []);
}

#[test]
fn wrong_shapes() {
    check(
        Malformed,
        r#"
        /nodes = {}
        /nodes/0/index = "0"
        /nodes/1/rollout = [1, 0, 0]
        /nodes/0/replace = {"delete-first": null}
        /state/db[0] = []
        /nodes/0/properties/size = {"type": "integer", "value": 1}
        /nodes/0/properties/size = {"type": "integer", "mutability": "mutable", "value": 1, "expr": {"literal": 1}}
        /nodes/0/attributes/address/mutability = "configurable"
        /nodes/0/capabilities/sql/properties/slots = {"type": "integer"}
        /nodes/1/interfaces/Health/attributes/status = {"type": "string"}
        /relationships/0/attributes/up = {"type": "boolean"}
        /types/data/Size/number = "string"
        /outputs/url/expr = {"call": "not", "args": []} @ /args
        /outputs/url/expr = {"call": "map", "args": [{"literal": 1}]} @ /args
        /outputs/url/expr/ref = {"property": "db_url"}
        /outputs/url/expr/ref = {"entity": "db[0]"}
        /outputs/url/expr/ref = {"entity": "db[0]", "property": "size", "attribute": "size"}
        /outputs/url/expr/ref = {"entity": "db[0]", "via": ["host"], "property": "size"}
        /outputs/url/expr/ref = {"entity": "db[0]", "requirement": "worker[0].cache[0]", "property": "size"}
        /nodes/0/handlers/follow/writes/0 = {"entity": "db[0]", "property": "size"}
        /nodes/0/handlers/follow/event = {"kind": "declared"}
        /nodes/0/handlers/follow/event = {"kind": "changed"}
        /nodes/0/handlers/follow/event = {"kind": "notification", "name": "probed"}
        "#,
    );
}

#[test]
fn duplicate_ids() {
    check(
        DuplicateId,
        r#"
        /policies/0/id = "db[0]"
        /nodes/2 = {"id": "worker[0]/part[0]", "template": "db", "index": 0, "type": "Root"} @ /index
        "#,
    );
}

#[test]
fn wrong_order() {
    check(
        Order,
        r#"
        /nodes/0/depends_on = ["worker[0]"] @ /0
        /nodes/1/depends_on/0 = "worker[0]"
        "#,
    );
}

#[test]
fn names_that_lead_nowhere() {
    let places = "
        /types/node/Worker/ancestors/0
        /types/node/Worker/interfaces/Health
        /types/node/Worker/requirements/database/capability_type
        /types/node/Worker/requirements/database/node_type
        /types/node/Worker/requirements/database/relationship_type
        /types/node/Database/location/path
        /types/node/Database/capabilities/sql/type
        /types/node/Database/properties/endpoints/entry_schema/type
        /types/node/Database/events/moved/payload/address/type
        /types/interface/Health/operations/check/inputs/tries/type
        /types/data/Port/base
        /types/data/Ports/key_schema/type
        /functions/lookup/signatures/0/result/type
        /inputs/port/type
        /nodes/0/type
        /nodes/0/location/path
        /nodes/0/properties/disk/type
        /nodes/0/properties/password/expr/input
        /nodes/0/capabilities/sql/type
        /nodes/0/handlers/follow/event/name
        /nodes/0/handlers/follow/action/0/set/0/to/attribute
        /nodes/0/handlers/follow/writes/0/entity
        /nodes/1/depends_on/0
        /nodes/1/properties/db_url/expr/args/1/ref/entity
        /nodes/1/properties/db_url/expr/args/1/ref/attribute
        /nodes/1/properties/cache_size/expr/ref/requirement
        /nodes/1/properties/zone/expr/args/0/ref/entity
        /nodes/1/artifacts/model/type
        /nodes/1/artifacts/model/repository
        /nodes/1/interfaces/Health/type
        /nodes/1/interfaces/Health/operations/check/implementation/primary/type
        /nodes/1/interfaces/Health/operations/check/outputs/status/to/interface
        /nodes/1/handlers/Health.record/event/interface
        /nodes/1/handlers/Health.record/event/name
        /nodes/1/handlers/link/event/name
        /nodes/1/handlers/reload/event/subject/artifact
        /nodes/1/handlers/reload/condition/args/0/args/0/ref/entity
        /nodes/1/handlers/reload/action/0/call_operation/entity
        /nodes/1/handlers/reload/action/0/call_operation/interface
        /nodes/1/handlers/reload/action/0/call_operation/operation
        /nodes/1/handlers/reload/on_failure/0/emit/to/0
        /nodes/1/handlers/reload/on_failure/0/emit/to_open/0/requirement
        /nodes/1/handlers/reload/reads/0/capability
        /nodes/1/handlers/reload/reads/0/allocation
        /nodes/2/parent
        /relationships/0/source
        /relationships/0/target
        /relationships/0/capability
        /relationships/0/type
        /open_requirements/0/source
        /open_requirements/0/capability_type
        /open_requirements/0/candidates/0/node
        /open_requirements/0/candidates/0/capability
        /groups/0/type
        /groups/0/members/0
        /policies/0/type
        /policies/0/targets/0
        /policies/0/groups/0
        /workflows/heal/steps/first/on_success/0
        /workflows/heal/steps/first/tasks/0/entity
        /workflows/heal/steps/first/tasks/0/activities/0/inline/workflow
        /substitution/node_type
        /substitution/properties/0/parameter
        /substitution/attributes/0/parameter
        /substitution/capabilities/sql/name
        /substitution/interfaces/Health/check
        /outputs/url/expr/ref/property";
    check(Reference, &places.split_whitespace().map(|place| format!("{place} = \"nothing\"\n")).collect::<String>());
}

#[test]
fn names_that_lead_to_the_wrong_thing() {
    check(
        Reference,
        r#"
        /nodes/1/depends_on/0 = "group:data"
        /nodes/1/parent = "worker[0]/part[0]"
        /types/node/Worker/ancestors/0 = "Worker"
        /nodes/0/handlers/follow/writes/0/attribute = "size"
        /nodes/1/handlers/reload/on_failure/0/emit/to/0 = "worker[0]"
        /nodes/1/properties/cache_size/expr/ref/requirement = "worker[0].database[0]"
        /outputs/url/expr = {"variable": "event"} @ /variable
        /nodes/1/handlers/reload/condition = {"variable": "value"} @ /variable
        "#,
    );
}

#[test]
fn values_that_do_not_fit() {
    check(
        Value,
        r#"
        /nodes/0/properties/size/value = "ten"
        /nodes/0/properties/size/value = 101
        /nodes/0/properties/limit/value = null
        /nodes/0/properties/disk/value = {"value": 4, "unit": "kB"}
        /nodes/0/properties/endpoints/value/0/port = 70000
        /nodes/0/properties/endpoints/value/0/other = 1
        /nodes/0/attributes/address/value = "localhost"
        /nodes/0/capabilities/sql/properties/slots/value = 0
        /nodes/1/properties/weight/value = true
        /nodes/1/interfaces/Health/operations/check/inputs/tries/value = 1.5
        /nodes/1/rollout/batch = 0
        /inputs/zone/value = 1
        /inputs/zone/default = 1
        /inputs/password = {"type": "string", "sensitive": true, "default": "hunter2"}
        /outputs/url = {"type": "string", "value": 1} @ /value
        /outputs/url/expr = {"call": "matches", "args": [{"input": "zone"}, {"literal": "("}]} @ /args/1
        "#,
    );
}

#[test]
fn state_that_does_not_fit() {
    check(
        State,
        r#"
        /state/nothing[0] = {"missing": true}
        /state/input:nothing = {"value": 1}
        /state/input:port/value = 70000
        /state/input:port/attributes = {"a": 1}
        /state/db[0]/value = 1
        /state/db[0]/target = "db[0]"
        /state/db[0]/attributes/nothing = 1
        /state/db[0]/attributes/address = 7
        /state/db[0]/attributes/address = "localhost"
        /state/db[0]/attributes/size = "ten"
        /state/db[0]/properties/address = "10.0.0.7"
        /state/db[0]/properties = {"size": 20, "limit": 15} @ /size
        /state/db[0]/capabilities/nothing = {}
        /state/db[0]/capabilities/sql/properties/slots = 0
        /state/worker[0]/interfaces/nothing = {}
        /state/worker[0]/interfaces/Health/attributes/status = 1
        /state/worker[0].database[0]/attributes/up = "yes"
        /state/worker[0].cache[0] = {"target": "worker[0]"} @ /target
        /state/worker[0].cache[0]/target = "group:data"
        /state/worker[0].cache[0]/capability = "nothing"
        "#,
    );
}

#[test]
fn a_stopped_run_that_does_not_fit() {
    check(
        State,
        r#"
        /state/old:2:db[0] = {"retired": 2}
        /state/db[0]/retired = 1
        /state/db[0]/bound = {"db[0]": "old:1:db[0]"}
        /state/db[0]/pending = {"follow": null, "nothing": 1} @ /nothing
        /state/db[0]/creating = ["handlers.follow", "create"] @ /1
        /state/old:1:db[0]/applied = {}
        /state/old:1:db[0]/attributes/uid = 1
        /state/old:1:db[0]/attributes/address = "10.0.0.7"
        /state/db[0]/applied = {"relationship": {"id": "a", "source": "b", "requirement": "c", "target": "d"}}
        "#,
    );
}

#[test]
fn state_that_fits() {
    let outside = r#"{"worker[0].cache[0]": {"target": "redis-7"}, "redis-7": {"attributes": {"address": 1}}}"#;
    assert_eq!(findings("/state", outside), []);
    assert_eq!(findings("/state/db[0]/attributes/address", "null"), []);
    assert_eq!(findings("/state/db[0]/properties", r#"{"size": 150, "limit": 200}"#), []);
}

#[test]
fn a_stored_secret_is_found_and_not_shown() {
    let cases = [
        ("/state/input:password/value", r#""hunter2""#),
        ("/state/db[0]/properties/password", r#"{"hunter2": 1}"#),
        ("/state/db[0]/attributes/password", r#""hunter2""#),
        ("/state/db[0]/properties/endpoints", r#"[{"host": "a", "port": 1, "token": "hunter2"}]"#),
        ("/state/worker[0]/pending", r#"{"rotate": "hunter2"}"#),
        ("/state/old:1:db[0]/attributes/key", r#""hunter2""#),
    ];
    for (pointer, json) in cases {
        let found = findings(pointer, json);
        assert!(matches!(&found[..], [only] if only.kind == State && only.message.contains("sensitive")), "{found:?}");
        assert!(!format!("{found:?}").contains("hunter2"));
    }
}

#[test]
fn a_name_cannot_reach_the_terminal_as_an_escape() {
    let found = findings("/state/\u{1b}[2J\n", "{}");
    assert_eq!(found[0].to_string(), r"/state/\u{1b}[2J\n: there is no entity `\u{1b}[2J\n`");
}

#[test]
fn long_chains_need_no_stack() {
    let mut ir = service();
    ir.nodes.extend((0..30_000).map(|index| {
        let before = if index == 0 { "db[0]".into() } else { format!("link[{}]", index - 1) };
        build!(Node {
            id: format!("link[{index}]").into(),
            template: "link".into(),
            index,
            type_id: "Root".into(),
            parent: Some(before.as_str().into()),
            depends_on: vec![before.into()],
        })
    }));
    assert_eq!(ir.verify(), []);
}
