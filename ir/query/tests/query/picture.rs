//! The three formats, as text. `.ci/check-page` gives them to the programs that read them.

use scarpia_query::picture::{dot, html, mermaid};
use serde_json::json;

use crate::support::{SECRET, graph, shop};

#[test]
fn every_kind_of_edge_is_drawn_once() {
    let text = dot(&shop());
    let edges: Vec<_> =
        text.lines().map(str::trim).filter(|line| line.starts_with("\"worker") && line.contains("->")).collect();
    assert_eq!(
        edges[..4],
        [
            r#""worker[0]" -> "db[0]" [label="cache", style=dashed];"#,
            r#""worker[0]" -> "db[0]" [label="database"];"#,
            r#""worker[1]" -> "db[0]" [label="cache"];"#,
            r#""worker[1]" -> "db[0]" [label="database"];"#,
        ]
    );
    assert!(mermaid(&shop()).contains("  n1[\"db[0]<br>Database\"]\n"));
    assert!(mermaid(&shop()).contains("  n1 -->|\"host\"| n0\n"));
}

#[test]
fn a_policy_points_at_its_groups_and_at_its_other_nodes() {
    let node = |name: &str| json!({ "id": format!("{name}[0]"), "template": name, "index": 0, "type": "T" });
    let graph = graph(json!({
        "nodes": [node("a"), node("b")],
        "groups": [{ "id": "group:g", "name": "g", "type": "G", "members": ["a[0]"] }],
        "policies": [{ "id": "policy:p", "name": "p", "type": "P", "targets": ["a[0]", "b[0]"], "groups": ["group:g"] }],
    }));
    let text = dot(&graph);
    let edges: Vec<_> = text.lines().filter_map(|line| line.split_once(", color")).map(|it| it.0.trim()).collect();
    assert_eq!(
        edges,
        [
            r#""group:g" -> "a[0]" [label="member""#,
            r#""policy:p" -> "group:g" [label="applies to""#,
            r#""policy:p" -> "b[0]" [label="applies to""#,
        ]
    );
    assert!(text.contains(r#""policy:p" [label="policy:p\nP", shape=note"#));
    assert!(mermaid(&graph).contains("  n2[[\"group#58;g<br>G\"]]\n  n3{{\"policy#58;p<br>P\"}}\n"));
    assert!(mermaid(&graph).contains("  n2 --o|\"member\"| n0\n"));
}

#[test]
fn text_stays_text() {
    let name = "</script><b>\"&lt;\\N\n`%%";
    let graph =
        graph(json!({ "nodes": [{ "id": name, "template": name, "index": 0, "type": "T", "description": name }] }));
    assert!(dot(&graph).contains(r#"[label="</script><b>\"&amp;lt;\\N\\n`%%\nT"];"#));
    assert!(mermaid(&graph).contains("n0[\"#60;/script#62;#60;b#62;#34;#38;lt#59;#92;N#92;<wbr>n#96;#37;#37;<br>T\"]"));
    let page = html(&graph, name);
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("<b>"));
}

#[test]
fn the_page_has_present_values_and_no_secret() {
    let page = html(&shop(), "shop");
    assert!(page.contains("postgres://10.0.0.7") && page.contains("8 GiB"));
    assert!(!page.contains(SECRET));

    let script = json!({ "file": format!("https://example.org/start.sh?token={SECRET}") });
    let operations = json!({ "start": { "implementation": { "primary": script } } });
    let node = json!({ "id": "a[0]", "template": "a", "index": 0, "type": "T",
                       "artifacts": { "script": script }, "interfaces": { "Standard": { "operations": operations } } });
    let page = html(&graph(json!({ "nodes": [node] })), "");
    assert_eq!((page.matches("start.sh?***").count(), page.contains(SECRET)), (2, false));
}
