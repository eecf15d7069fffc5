//! Chains as long as a graph need no deep stack.

use std::sync::Arc;

use scarpia_ir::{Expr, Ref, build};

use crate::support::{File, compile, simulate, story};

#[test]
fn a_change_runs_down_a_chain_of_100_000_properties() {
    let mut ir = compile(
        "
node_types:
  Source:
    attributes:
      level: { type: integer }
    events:
      raised: {}
    handlers:
      raise:
        event: raised
        action: [ { set: { level: 7 } } ]
  Link:
    properties:
      level: { type: integer, mutability: mutable }
service_template:
  node_templates:
    source: { type: Source }
    link:
      type: Link
      properties:
        level: $(nodes.source.level)
",
    );
    for index in 1..100_000 {
        let mut next = ir.nodes[index].clone();
        let before = build!(Ref { entity: Some(next.id.clone()), property: Some("level".into()) });
        next.properties.get_mut("level").unwrap().expr = Some(Expr::Ref(Arc::new(before)));
        (next.id, next.index) = (format!("link[{index}]").into(), index as u64);
        ir.nodes.push(next);
    }
    let scenario =
        "template: s\nsteps:\n- send: { to: source, event: raised }\n- expect: $(nodes.link[99999].level == 7)\n";
    let story = story(&simulate(&[("s", File::Compiled(&ir))], scenario, Default::default()));
    assert!(story.contains("which changes link[0..99999].level: unset -> 7") && story.contains("passed"), "{story}");
}
