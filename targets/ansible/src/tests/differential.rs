//! Seeded random expressions must give the same value, or the same fault, in ansible-core as in the evaluator.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::{env, fs};

use fastrand::Rng;
use scarpia_ir::{Builtin, Environment, EvalError, Expr, Operand, Value, evaluate};
use scarpia_plan::Options;
use scarpia_plan::backend::{Analysis, Side};
use serde_json::{Value as Json, json};

use crate::Paths;
use crate::jinja::{Program, Term};
use crate::tables::Writer;
use crate::yaml::Field;

const CASES: usize = 900;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Boolean,
    Number,
    Text,
    List,
    /// Lists whose entries are alike, but for some that are unset.
    Numbers,
    Texts,
    Booleans,
    Map,
    Any,
}

/// The kinds of a call's arguments and of its result.
fn signatures() -> Vec<(Builtin, Vec<Kind>, Kind)> {
    use {Builtin as B, Kind::*};
    let mut all = Vec::new();
    let mut add = |calls: &[Builtin], args: &[Kind], result: Kind| {
        all.extend(calls.iter().map(|&call| (call, args.to_vec(), result)));
    };
    let order = [B::GreaterThan, B::GreaterOrEqual, B::LessThan, B::LessOrEqual, B::Equal];
    let pieces = [B::HasPrefix, B::HasSuffix, B::Contains];
    add(&[B::And, B::Or, B::Xor], &[Boolean, Boolean], Boolean);
    add(&[B::And, B::Or], &[Boolean, Boolean, Boolean], Boolean);
    add(&[B::Not], &[Boolean], Boolean);
    add(&order, &[Number, Number], Boolean);
    add(&order, &[Text, Text], Boolean);
    add(&[B::Equal], &[Any, Any], Boolean);
    add(&pieces, &[Text, Text], Boolean);
    add(&pieces, &[List, List], Boolean);
    add(&[B::Matches], &[Text, Text], Boolean);
    add(&[B::ValidValues], &[Any, List], Boolean);
    add(&[B::HasEntry], &[List, Any], Boolean);
    add(&[B::HasEntry, B::HasKey], &[Map, Any], Boolean);
    add(&[B::HasAllEntries, B::HasAnyEntry, B::Equal], &[List, List], Boolean);
    add(&[B::HasAllEntries, B::HasAllKeys, B::HasAnyKey], &[Map, List], Boolean);
    add(&[B::Sum, B::Difference, B::Product, B::Quotient, B::Remainder], &[Number, Number], Number);
    add(&[B::Sum, B::Product], &[Number, Number, Number], Number);
    add(&[B::Round, B::Floor, B::Ceil], &[Number], Number);
    add(&[B::Length], &[Any], Number);
    add(&[B::If], &[Boolean, Number, Number], Number);
    add(&[B::Concat], &[Text, Any, Number], Text);
    add(&[B::Concat], &[Any, Text], Text);
    add(&[B::Join], &[List], Text);
    add(&[B::Join], &[List, Text], Text);
    add(&[B::Token], &[Text, Text, Number], Text);
    add(&[B::Concat, B::Union, B::Intersection], &[List, List], List);
    add(&[B::List], &[Any, Any], List);
    add(&[B::Map], &[Text, Any, Any, Number], Map);
    add(&[B::Get], &[List, Number], Any);
    add(&[B::Get], &[Map, Text], Any);
    add(&[B::Total], &[Numbers, Number], Number);
    add(&[B::Min, B::Max, B::Avg], &[Numbers], Number);
    add(&[B::Min, B::Max, B::Coalesce], &[Number, Number, Number], Number);
    add(&[B::Min, B::Max], &[Texts], Text);
    add(&[B::Any, B::All], &[Booleans], Boolean);
    add(&[B::Sort], &[Numbers], Numbers);
    add(&[B::Sort], &[Texts], Texts);
    add(&[B::Sort], &[List], List);
    add(&[B::Keys], &[Map], Texts);
    add(&[B::Values], &[Map], List);
    add(&[B::Merge], &[Map, Map], Map);
    add(&[B::Without], &[Map, Text, List], Map);
    add(&[B::Keep], &[Boolean, Number, Boolean, Number], Numbers);
    add(&[B::For], &[Numbers, Boolean, Number], Numbers);
    add(&[B::For], &[Numbers, Boolean, Boolean], Booleans);
    add(&[B::For], &[List, Boolean, Numbers], List);
    all
}

/// Values at which Python, Jinja or YAML part ways with the evaluator.
fn samples(kind: Kind) -> Json {
    match kind {
        Kind::Boolean => json!([true, false]),
        Kind::Number => json!([
            0,
            0,
            0,
            1,
            1,
            1,
            2,
            2,
            -1,
            -7,
            3,
            1.0,
            -0.0,
            2.5,
            -2.5,
            0.1,
            1e-7,
            1.5e-5,
            1e16,
            1e21,
            -1.25e300,
            9_007_199_254_740_991_i64,
            4_294_967_296_i64,
            "9007199254740993",
            "9223372036854775807",
            "-9223372036854775808",
            "Infinity",
            "NaN"
        ]),
        Kind::Text => json!([
            "",
            "a",
            "a",
            "B",
            "b",
            "ab",
            "a.b:c",
            ".:",
            "1",
            "true",
            "items",
            "get",
            "é😀",
            "\u{ff5e}",
            "a\n",
            "{{ 7 * 7 }} {% raw %}",
            "it's \"\\n\" \u{1}\u{7f}",
            "[1, 2]",
            "%41+"
        ]),
        Kind::List => json!([
            [], [1], [true], [1, 2], [1.0, true, "1"], ["a", "B", "b", "a"], ["a"], ["a", null], [[1], [true]],
            [0, false, ""], [1e-7, 1e21, 2.0], [{ "a": 1 }, { "a": true }], ["items", "1"]
        ]),
        Kind::Numbers => json!([
            [],
            [null],
            [2],
            [3, null, -1, 2, 1],
            [2.5, 1, 1.0, -7, 0.1, 0.2],
            [1, "NaN"],
            ["Infinity", 1],
            ["9223372036854775807", 1],
            ["9007199254740993", 2, "-9223372036854775808"]
        ]),
        Kind::Texts => json!([["b", "B", null, "a", ""], ["😀", "\u{ff5e}", "é"], ["10", "9"]]),
        Kind::Booleans => json!([[], [null], [true, null], [true, false], [false, false], [1]]),
        Kind::Map | Kind::Any => json!([
            {}, { "a": 1, "B": true }, { "items": 1, "get": "a", "values": [2] }, { "1": "a", "true": 2.0 },
            { "😀": 1, "\u{ff5e}": 1e-6 }, { "a": null }, { "value": "a", "unit": "B" }
        ]),
    }
}

const PATTERNS: [&str; 8] = ["^a", "b$", "a$", r"^\w+$", r"\d", "(?i)^b", "^.{2}$", r"[{]{2}\s"];

struct Generator {
    rng: Rng,
    signatures: Vec<(Builtin, Vec<Kind>, Kind)>,
    /// The values of the open inputs, which are named by number.
    inputs: Vec<Value>,
    /// The names of the comprehensions around the expression in hand.
    items: Vec<Expr>,
}

impl Generator {
    fn expr(&mut self, mut kind: Kind, depth: usize) -> Expr {
        // Now and then an argument is of the wrong kind, as one of the type `any` can be.
        if kind == Kind::Any || self.rng.u8(..14) == 0 {
            kind = [Kind::Boolean, Kind::Number, Kind::Text, Kind::List, Kind::Map][self.rng.usize(..5)];
        }
        if depth == 0 || self.rng.bool() {
            return self.leaf(kind);
        }
        let fitting: Vec<usize> = (0..self.signatures.len()).filter(|&at| self.signatures[at].2 == kind).collect();
        let signature = fitting[self.rng.usize(..fitting.len())];
        self.call(signature, depth - 1)
    }

    fn call(&mut self, signature: usize, depth: usize) -> Expr {
        let (call, kinds, _) = self.signatures[signature].clone();
        if call == Builtin::For {
            let name = Expr::Literal(["x", "y"][self.rng.usize(..2)].into());
            let list = self.expr(kinds[0], depth);
            self.items.push(name.clone());
            let args = vec![name, list, self.expr(kinds[1], depth), self.expr(kinds[2], depth)];
            self.items.pop();
            return Expr::call(call, None, args);
        }
        let mut args: Vec<Expr> = kinds.iter().map(|&kind| self.expr(kind, depth)).collect();
        if call == Builtin::Matches {
            args[1] = Expr::Literal(PATTERNS[self.rng.usize(..PATTERNS.len())].into());
        }
        let operands = [None, Some(Operand::Integer), Some(Operand::Float)];
        Expr::call(
            call,
            operands[self.rng.usize(..3)].filter(|_| matches!(kinds[0], Kind::Number | Kind::Numbers)),
            args,
        )
    }

    fn leaf(&mut self, kind: Kind) -> Expr {
        if kind == Kind::Number && !self.items.is_empty() && self.rng.u8(..3) > 0 {
            return Expr::call(Builtin::Item, None, vec![self.items[self.rng.usize(..self.items.len())].clone()]);
        }
        let samples: Vec<Value> = serde_json::from_value(samples(kind)).unwrap();
        let value = if self.rng.u8(..25) == 0 { Value::Null } else { samples[self.rng.usize(..samples.len())].clone() };
        if self.rng.bool() {
            return Expr::Literal(value);
        }
        self.inputs.push(value);
        Expr::Input((self.inputs.len() - 1).to_string().into())
    }
}

impl Environment for Generator {
    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        Ok(self.inputs[name.parse::<usize>().unwrap()].clone())
    }
}

/// The result of each template, as `{"value": …}` or `{"fault": …}`.
fn in_ansible(templates: &[String], cells: &Json) -> Vec<Json> {
    let folder = env::temp_dir().join(format!("scarpia-differential-{}", std::process::id()));
    fs::create_dir(&folder).unwrap();
    let mut playbook =
        format!("{}    cells: {}\n", include_str!("differential.yml"), Field::Data(cells.to_string().into()).to_yaml());
    playbook.push_str("    cases:\n");
    playbook.extend(templates.iter().map(|it| format!("    - {}\n", Field::Template(it.clone()).to_yaml())));
    fs::write(folder.join("run.yml"), playbook).unwrap();
    let run = Command::new("ansible-playbook").arg(folder.join("run.yml")).stdin(Stdio::null()).output().unwrap();
    let results = fs::read(folder.join("results.json"));
    fs::remove_dir_all(&folder).unwrap();
    assert!(run.status.success(), "{}{}", String::from_utf8_lossy(&run.stdout), String::from_utf8_lossy(&run.stderr));
    serde_json::from_slice(&results.unwrap()).unwrap()
}

/// SCARPIA_SEED chooses other expressions.
#[test]
#[ignore = "needs ansible-playbook; .ci/check-ansible runs it"]
fn ansible_agrees_with_the_evaluator() {
    let seed = env::var("SCARPIA_SEED").map_or(14, |seed| seed.parse().unwrap());
    let mut generator =
        Generator { rng: Rng::with_seed(seed), signatures: signatures(), inputs: Vec::new(), items: Vec::new() };
    let count = generator.signatures.len();
    let exprs: Vec<Expr> = (0..CASES).map(|case| generator.call(case % count, case / count % 3)).collect();

    let (options, paths) = (Options::default(), Paths::default());
    let sides = scarpia_plan::backend::Sides::new(None, None).unwrap();
    let analysis = Analysis::new(&sides, &options).unwrap();
    let mut writer = Writer::new(&analysis, &paths, None);
    let mut templates = Vec::new();
    for expr in &exprs {
        let mut program = Program::new(&mut writer);
        let Term { code, .. } = program.expr(Side::New, 0, expr);
        assert_eq!(program.obstacles, [""; 0], "{expr:?}");
        templates.push(program.finish(&code));
    }
    let inputs = generator.inputs.iter().enumerate();
    let cells: Json = inputs.map(|(at, value)| (writer.input_cell(&at.to_string().into()), json!(value))).collect();

    let results = in_ansible(&templates, &cells);
    assert_eq!(results.len(), CASES);
    let mut differences = Vec::new();
    let mut faults = BTreeSet::new();
    let mut values = 0;
    for (expr, result) in exprs.iter().zip(results) {
        let expected = evaluate(expr, &mut generator).map_err(|fault| fault.to_string());
        let found = match result["fault"].as_str() {
            Some(message) => Err(message.rsplit("scarpia: ").next().unwrap().to_owned()),
            None => Ok(serde_json::from_value::<Value>(result["value"].clone()).unwrap()),
        };
        if found != expected {
            let known = scarpia_ir::internal::fold(expr, &mut generator);
            differences.push(format!(
                "{}\n  that is {}\n  gives {found:?}\n  not {expected:?}",
                json!(expr),
                json!(known)
            ));
        }
        values += usize::from(expected.as_ref().is_ok_and(|value| !value.is_null()));
        faults.extend(expected.err());
    }
    assert!(differences.is_empty(), "{} differ with seed {seed}:\n{}", differences.len(), differences.join("\n"));
    assert!(values > CASES / 2 && faults.contains("division by zero") && faults.len() > 15, "{values} {faults:#?}");
}

/// A built-in that the playbook translates, and that no case calls, would go untested.
#[test]
fn every_call_is_compared_or_refused() {
    let (options, paths) = (Options::default(), Paths::default());
    let compared: Vec<Builtin> = signatures().into_iter().map(|(call, ..)| call).collect();
    let others = Builtin::ALL.iter().filter(|call| !compared.contains(call));
    let calls: Vec<Expr> = others
        .flat_map(|&call| (0..4).map(move |count| Expr::call(call, None, vec![Expr::default(); count])))
        .collect();
    let sides = scarpia_plan::backend::Sides::new(None, None).unwrap();
    let analysis = Analysis::new(&sides, &options).unwrap();
    let mut writer = Writer::new(&analysis, &paths, None);
    for call in &calls {
        let mut program = Program::new(&mut writer);
        program.expr(Side::New, 0, call);
        assert!(!program.obstacles.is_empty(), "add {call:?} to `signatures`");
    }
}
