//! The evaluator: each call by the table in `calls.txt`, and then what is unknown, lazy or folded.

use std::collections::HashSet;

use scarpia_ir::internal::{apply, check_pattern, fold};
use scarpia_ir::{Builtin, Environment, EvalError, Expr, Value, evaluate};
use serde_json::json;

use crate::value;

/// Knows the input `port`, and nothing else.
struct Port;

impl Environment for Port {
    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        if name == "port" { Ok(80.into()) } else { Err(EvalError::Unknown) }
    }
}

fn call(name: &str, args: &[&Expr]) -> Expr {
    Expr::call(Builtin::from_name(name).unwrap(), None, args.iter().copied().cloned().collect())
}

fn literal(json: &str) -> Expr {
    Expr::Literal(value(json))
}

fn input(name: &str) -> Expr {
    Expr::Input(name.into())
}

#[test]
fn every_call_gives_what_the_table_says() {
    let mut covered = HashSet::new();
    for line in include_str!("calls.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (name, rest) = line.split_once(' ').unwrap();
        let (args, expected) = rest.split_once(" -> ").unwrap();
        let (name, operand) = name.split_once(':').map_or((name, None), |(name, operand)| (name, Some(operand)));
        let (call, operand) = (Builtin::from_name(name).unwrap(), serde_json::from_value(json!(operand)).unwrap());
        let args = value(args).as_list().unwrap().to_vec();
        let result = evaluate(&Expr::call(call, operand, args.iter().cloned().map(Expr::Literal).collect()), &mut Port);
        match &result {
            // As text, an integer differs from a float.
            Ok(result) => {
                assert_eq!(result.to_string(), value(&expected.replace("fault", "\"fault\"")).to_string(), "{line}")
            }
            Err(error) => assert!(expected == "fault" && matches!(error, EvalError::Fault(_)), "{line}: {error}"),
        }
        assert_eq!(apply(call, operand, &args).ok(), result.ok(), "{line}");
        covered.insert(call);
    }
    // These need more than constants, and have tests of their own.
    covered.extend([Builtin::For, Builtin::Item, Builtin::Now]);
    assert_eq!(covered, Builtin::ALL.iter().copied().collect());
}

#[test]
fn what_is_unknown_spreads_unless_the_result_is_decided() {
    let (unknown, yes, no) = (&input("zone"), &literal("true"), &literal("false"));
    let result = |name, args: &[&Expr]| evaluate(&call(name, args), &mut Port);
    assert_eq!(result("sum", &[&input("port"), &literal("1")]), Ok(81.into()));
    assert_eq!(result("sum", &[unknown, &literal("1")]), Err(EvalError::Unknown));
    assert_eq!(result("and", &[unknown, no]), Ok(false.into()));
    assert_eq!(result("and", &[unknown, &literal("null"), yes]), Err(EvalError::Unknown));
    assert_eq!(result("or", &[unknown, yes]), Ok(true.into()));
    assert_eq!(result("if", &[yes, no, unknown]), Ok(false.into()));
    assert_eq!(result("if", &[unknown, no, no]), Err(EvalError::Unknown));
}

#[test]
fn a_guarded_fault_is_not_reached() {
    let (fault, yes, no) = (&call("quotient", &[&literal("1"), &literal("0")]), &literal("true"), &literal("false"));
    let result = |name, args: &[&Expr]| evaluate(&call(name, args), &mut Port);
    assert_eq!(result("if", &[no, fault, yes]), Ok(true.into()));
    assert_eq!(result("and", &[no, fault]), Ok(false.into()));
    assert_eq!(result("or", &[yes, fault]), Ok(true.into()));
    assert_eq!(result("and", &[&input("zone"), fault]), Err(EvalError::Unknown));
    assert_eq!(result("and", &[fault, no]), Err(EvalError::Fault("division by zero".into())));
}

#[test]
fn folding_leaves_only_what_is_unknown() {
    let (port, zone, fault) = (&input("port"), &input("zone"), &call("remainder", &[&literal("1"), &literal("0")]));
    let is_http = &call("equal", &[port, &literal("80")]);
    let cases = [
        (call("concat", &[zone, &call("sum", &[port, port])]), call("concat", &[zone, &literal("160")])),
        (call("if", &[is_http, zone, fault]), zone.clone()),
        (call("and", &[is_http, zone]), zone.clone()),
        (call("or", &[zone, is_http]), literal("true")),
        (call("get", &[&call("list", &[zone, port]), &literal("1")]), literal("80")),
        (call("get", &[&call("map", &[&literal("\"a\""), zone]), &literal("\"b\"")]), literal("null")),
        (call("if", &[zone, fault, port]), call("if", &[zone, fault, &literal("80")])),
    ];
    for (expr, folded) in cases {
        assert_eq!(fold(&expr, &mut Port), folded);
    }
}

#[test]
fn patterns_are_bounded() {
    let matches = |text: &str, pattern: &str| apply(Builtin::Matches, None, &[text.into(), pattern.into()]);
    let text = format!("{}!", "a".repeat(64));
    assert_eq!(matches(&text, "^(a+)+$"), Ok(false.into()));
    assert!(
        matches!(matches(&text, r"^(a+)+\1$"), Err(EvalError::Fault(message)) if message.contains("`pattern-cost`"))
    );
    assert_eq!(matches(&"a".repeat(7_000), "^[ -~]{1,16384}$"), Ok(true.into()));
    assert_eq!(matches("a&~7", "^[a&&~~[:digit:]]+$"), Ok(true.into()));
    assert_eq!(check_pattern("[a"), Err(EvalError::Fault("unclosed character class".into())));
}

#[test]
fn numbers_that_json_cannot_carry_become_text() {
    assert_eq!(Value::from((1_i64 << 53) - 1).to_string(), "9007199254740991");
    assert_eq!(Value::from(1_i64 << 53).to_string(), r#""9007199254740992""#);
    assert_eq!(Value::from(i64::MIN).as_i64(), Some(i64::MIN));
    assert_eq!(Value::from(f64::NEG_INFINITY).as_f64(), Some(f64::NEG_INFINITY));
    assert_eq!(Value::from("12").as_i64(), None);
}

#[test]
fn a_comprehension_binds_its_name_for_its_condition_and_its_value() {
    let item = |name: &str| call("item", &[&Expr::Literal(name.into())]);
    let each = |name: &str, list: &Expr, condition: &Expr, value: &Expr| {
        call("for", &[&Expr::Literal(name.into()), list, condition, value])
    };
    let list = literal("[1, 2, 3]");
    let below = each("y", &list, &call("less_than", &[&item("y"), &item("x")]), &item("y"));
    let nested = each("x", &list, &literal("true"), &call("total", &[&below, &literal("0")]));
    assert_eq!(evaluate(&nested, &mut Port), Ok(value("[0, 1, 3]")));
    let above = each("x", &list, &call("greater_than", &[&item("x"), &call("avg", &[&list])]), &input("port"));
    assert_eq!(evaluate(&above, &mut Port), Ok(value("[80]")));
    let hidden = each("x", &list, &literal("true"), &each("x", &literal("[9]"), &literal("true"), &item("x")));
    assert_eq!(fold(&hidden, &mut Port), literal("[[9], [9], [9]]"));
    assert_eq!(evaluate(&each("x", &literal("null"), &literal("true"), &item("x")), &mut Port), Ok(Value::Null));
    let open = each("x", &list, &literal("true"), &call("sum", &[&item("x"), &input("zone")]));
    assert_eq!(fold(&open, &mut Port), open);
}

#[test]
fn keep_and_coalesce_leave_alone_what_they_do_not_need() {
    let fault = call("quotient", &[&literal("1"), &literal("0")]);
    let kept = call("keep", &[&literal("false"), &fault, &literal("true"), &input("port")]);
    assert_eq!(evaluate(&kept, &mut Port), Ok(value("[80]")));
    assert_eq!(evaluate(&call("coalesce", &[&literal("null"), &input("port"), &fault]), &mut Port), Ok(80.into()));
}

#[test]
fn only_an_environment_knows_the_time() {
    struct Noon;
    impl Environment for Noon {
        fn now(&mut self) -> Result<Value, EvalError> {
            Ok("2030-01-01T12:00:00Z".into())
        }
    }
    let now = call("now", &[]);
    assert_eq!(evaluate(&now, &mut Noon), Ok("2030-01-01T12:00:00Z".into()));
    assert_eq!(evaluate(&now, &mut Port), Err(EvalError::Unknown));
    assert_eq!(fold(&now, &mut Port), now);
}
