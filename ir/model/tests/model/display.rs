//! The printer's styles, and escaping.

use scarpia_ir::internal::display::{self, ExprStyle, Printer, Sensitivity, ValueStyle};
use scarpia_ir::internal::escape::{self, Unprintable};
use scarpia_ir::{Expr, Ref, Types, Value};
use serde_json::{from_value, json};

fn condition() -> Expr {
    let cpus = json!({ "ref": { "entity": "vm[0]", "capability": "host", "property": "cpus" } });
    let sum = json!({ "call": "sum", "args": [cpus, { "input": "spare" }] });
    from_value(json!({ "call": "greater_than", "args": [sum, { "literal": 2 }] })).unwrap()
}

#[test]
fn an_expression_has_two_styles() {
    let printer = Printer { this: "vm[0]", ..Printer::default() };
    assert_eq!(printer.expr(&condition()), "(self.capabilities.host.cpus + inputs.spare) > 2");
    let printer = Printer { style: ExprStyle::Calls, ..printer };
    assert_eq!(printer.expr(&condition()), "greater_than(sum(vm[0].cpus, inputs.spare), 2)");
}

#[test]
fn an_expression_that_reads_a_secret_is_hidden_whole() {
    struct SecretInputs;
    impl Sensitivity for SecretInputs {
        fn is_secret_reference(&self, _: &Ref) -> bool {
            false
        }
        fn is_secret_input(&self, _: &str) -> bool {
            true
        }
    }
    let printer = Printer { secrets: Some(&SecretInputs), ..Printer::default() };
    assert_eq!(printer.expr(&condition()), "(sensitive)");
    assert_eq!(printer.expr(&Expr::Literal(2.into())), "2");
}

#[test]
fn a_value_has_three_styles() {
    let value: Value = from_value(json!({ "a.b": "x", "sizes": [{ "unit": "B", "value": 4 }, 1] })).unwrap();
    assert_eq!(display::value(&value, ValueStyle::Literal), r#"{"a.b":"x","sizes":[{"unit":"B","value":4},1]}"#);
    assert_eq!(display::value(&value, ValueStyle::Compact), r#"{"a.b":"x","sizes":[4 B,1]}"#);
    assert_eq!(display::value(&value, ValueStyle::Spaced), r#"{"a.b": "x", sizes: [4 B, 1]}"#);
}

#[test]
fn ids_fold_into_at_most_eight_runs() {
    assert_eq!(display::folded(["w[7]", "w[0]", "w[2]", "w[1]"]), "w[0..2, 7]");
    let ids: Vec<_> = (0..10).map(|at| format!("w[{}]", at * 2)).collect();
    assert_eq!(display::folded(ids.iter().map(String::as_str)), "w[0, 2, 4, 6, 8, 10, 12, 14, … 10 in all]");
}

#[test]
fn each_output_escapes_what_it_would_obey() {
    let text = "é\0\u{202e}\u{200b}";
    assert_eq!(escape::terminal(text, Unprintable::Controls), "é\\u{0}\u{202e}\u{200b}");
    assert_eq!(escape::terminal(text, Unprintable::Layout), "é\\u{0}\\u{202e}\u{200b}");
    assert_eq!(escape::visible(text), r"é\0\u{202e}\u{200b}");
    assert_eq!(escape::html("<a>&\"\n"), "&lt;a>&amp;\"\\n");
    assert_eq!(escape::xml("<a>&\"'\n\x1b"), "&lt;a&gt;&amp;&quot;'\n\\u{1b}");
}

#[test]
fn a_quantity_has_the_largest_unit_that_gives_a_whole_number() {
    let types: Types = from_value(json!({ "data": {
        "s": { "units": { "us": 0.000_001, "ms": 0.001, "s": 1, "m": 60 } },
        "bps": { "units": { "bps": 1, "Mbps": 1_000_000, "MBps": 8_000_000 } },
    } }))
    .unwrap();
    let shown = |number: f64, unit: &str| {
        let quantity: Value = from_value(json!({ "value": number, "unit": unit })).unwrap();
        display::in_best_unit(&quantity, unit, &types)
    };
    for count in 1..1000 {
        let milliseconds = f64::from(count);
        assert_eq!(shown(milliseconds * 0.001, "s"), format!("{count} ms"));
        assert_eq!(shown(milliseconds / 1000.0, "s"), format!("{count} ms"));
    }
    assert_eq!(shown(-120.0, "s"), "-2 m");
    assert_eq!(shown(0.0, "s"), "0 s");
    assert_eq!(shown(8e6, "bps"), "8 Mbps");
    assert_eq!(shown(4e15 + 1.0, "bps"), "4000000000000001 bps");
}
