//! The compiler and queries agree on every signature of the table of built-ins. With operands of every type, both
//! refuse a call or both give it the same value, unless its row names a leniency that explains the difference.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use fastrand::Rng;
use scarpia_compiler::{Compilation, Location, Options, compile};
use scarpia_ir::internal::{Base, Form, Leniency};
use scarpia_ir::{Builtin, Value, evaluate};
use scarpia_query::bind::{bind, parse};
use scarpia_query::{Graph, Reader};

const SEED: u64 = 1;
/// Each node has its own value of each type.
const NODES: usize = 6;
/// How many longer calls of each variadic signature are drawn.
const LONG_CALLS: usize = 100;

/// A property that serves as an operand.
struct Operand {
    name: &'static str,
    definition: &'static str,
    base: Base,
    /// Of a list or map.
    entry: Option<Base>,
    values: &'static [&'static str],
}

const fn single(name: &'static str, definition: &'static str, base: Base, values: &'static [&'static str]) -> Operand {
    Operand { name, definition, base, entry: None, values }
}

const fn list(name: &'static str, definition: &'static str, entry: Base, values: &'static [&'static str]) -> Operand {
    Operand { name, definition, base: Base::List, entry: Some(entry), values }
}

const OPERANDS: &[Operand] = &[
    single("string", "string", Base::String, &["'1.2'", "'1.2.0'", "'1.10'"]),
    single("integer", "integer", Base::Integer, &["0", "1", "2", "-7"]),
    single("float", "float", Base::Float, &["0.5", "2.0", "-1.25"]),
    single("boolean", "boolean", Base::Boolean, &["true", "false"]),
    single("bytes", "bytes", Base::Bytes, &["'YQ=='", "'YWJj'"]),
    single("version", "version", Base::Version, &["'1.2'", "'1.2.0'", "'1.10'"]),
    single("timestamp", "timestamp", Base::Timestamp, &["'2024-01-01T00:00:00Z'", "'2024-01-01T01:00:00+01:00'"]),
    single("size", "Size", Base::Scalar, &["3 B", "4 KiB"]),
    single("time", "Time", Base::Scalar, &["0.5 s", "2 min"]),
    single("duration", "duration", Base::Scalar, &["1500 ms", "2 h", "30 d"]),
    single("record", "Record", Base::Record, &["{ a: 1 }", "{ a: 2 }"]),
    single("unset", "integer, required: false", Base::Integer, &[]),
    list("integers", "list, entry_schema: integer", Base::Integer, &["[]", "[1]", "[1, 2, 1]"]),
    list("strings", "list, entry_schema: string", Base::String, &["[a]", "['1.2', a]"]),
    list("booleans", "list, entry_schema: boolean", Base::Boolean, &["[true]", "[false, true]"]),
    list("versions", "list, entry_schema: version", Base::Version, &["['1.2']", "['1.2.0', '1.10']"]),
    list("floats", "list, entry_schema: float", Base::Float, &["[]", "[0.5, -2.0]"]),
    list("sizes", "list, entry_schema: Size", Base::Scalar, &["[]", "[4 KiB, 3 B]"]),
    Operand {
        name: "map",
        definition: "map, entry_schema: integer",
        base: Base::Map,
        entry: Some(Base::Integer),
        values: &["{ a: 1 }", "{ '1.2': 2, a: 0 }"],
    },
];

/// A service whose nodes have every operand. It ends where its outputs go.
fn service(random: &mut Rng) -> String {
    let mut text = "\
tosca_definitions_version: scarpia_1_1
data_types:
  Size: { derived_from: scalar, data_type: integer, units: { B: 1, KiB: 1024 } }
  Time: { derived_from: scalar, data_type: float, units: { s: 1, min: 60 } }
  Record: { properties: { a: { type: integer } } }
node_types:
  Operands:
    properties:
      range: { type: range, default: [1, 2] }
"
    .to_owned();
    for operand in OPERANDS {
        _ = writeln!(text, "      {}: {{ type: {} }}", operand.name, operand.definition);
    }
    text += "service_template:\n  node_templates:\n";
    for node in 0..NODES {
        _ = writeln!(text, "    n{node}:\n      type: Operands\n      properties:");
        for operand in OPERANDS {
            if let Some(value) = random.choice(operand.values) {
                _ = writeln!(text, "        {}: {value}", operand.name);
            }
        }
    }
    text += "    many:\n      copy: n0\n      count: 3\n";
    text + "  outputs:\n"
}

fn compile_with(service: &str, outputs: &[String]) -> Compilation {
    let entry = Location::local("/service.yaml");
    let files = BTreeMap::from([(entry.clone(), (service.to_owned() + &outputs.concat()).into_bytes())]);
    compile(&entry, &files, &Options::default())
}

/// The value of each expression in a template, or `None` if the compiler refuses it.
fn in_template(service: &str, expressions: &[&str]) -> Vec<Option<Value>> {
    let output = |(at, expression)| format!("    o{at}: {{ value: '$({expression})' }}\n");
    let mut outputs: Vec<String> = expressions.iter().enumerate().map(output).collect();
    let lines_before = service.lines().count();
    for error in compile_with(service, &outputs).diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
        let (line, _) = error.span.file.line_and_column(error.span.range.start);
        assert!(line > lines_before, "{error:?}");
        outputs[line - lines_before - 1].clear();
    }
    let ir = compile_with(service, &outputs).ir.expect("the outputs that are left have no errors");
    let value = |at| ir.outputs.get(&format!("o{at}")).map(|output| output.value.clone().unwrap_or_default());
    (0..expressions.len()).map(value).collect()
}

/// The value of each expression in a query, or `None` if it does not bind or cannot be computed.
fn in_query(service: &str, expressions: &[&str]) -> Vec<Option<Value>> {
    let graph = Graph::new(std::sync::Arc::new(compile_with(service, &[]).ir.expect("the service has no errors")));
    let mut reader = Reader::new(&graph);
    let value = |expression: &&str| {
        let bound = bind(&reader, &parse(expression).expect(expression), None).ok()?;
        evaluate(&bound.expr, &mut reader).ok()
    };
    expressions.iter().map(value).collect()
}

struct Case {
    expression: String,
    operands: Vec<&'static Operand>,
    /// The built-in that it calls, or those that its operator may stand for.
    builtins: Vec<Builtin>,
}

/// Every way to choose so many operands.
fn combinations(count: usize) -> Vec<Vec<&'static Operand>> {
    let mut all = vec![Vec::new()];
    for _ in 0..count {
        let longer = |start: &Vec<_>| OPERANDS.iter().map(|last| [&start[..], &[last]].concat()).collect::<Vec<_>>();
        all = all.iter().flat_map(longer).collect();
    }
    all
}

/// Reads each operand from a random node.
fn reads(operands: &[&Operand], random: &mut Rng) -> Vec<String> {
    operands.iter().map(|operand| format!("nodes.n{}.{}", random.usize(..NODES), operand.name)).collect()
}

fn calls_of(builtin: Builtin, random: &mut Rng) -> Vec<Case> {
    let mut choices = Vec::new();
    for signature in builtin.row().signatures {
        let count = signature.parameters.len();
        choices.extend(combinations(count));
        if signature.is_variadic {
            // Every three operands would take long, and the longer calls below stand in for them.
            if count < 2 {
                choices.extend(combinations(count + 1));
            }
            for _ in 0..LONG_CALLS {
                // Of two types only, or nearly every call would be refused.
                let pair = [(); 2].map(|()| &OPERANDS[random.usize(..OPERANDS.len())]);
                choices.push((0..count + 2).map(|_| pair[random.usize(..2)]).collect());
            }
        }
    }
    let case = |operands: Vec<&'static Operand>| {
        let expression = match (builtin, &reads(&operands, random)[..]) {
            (Builtin::If, [condition, then, otherwise]) => format!("if {condition} then {then} else {otherwise}"),
            (Builtin::And | Builtin::Or, [only]) => format!("{only} {} {only}", builtin.name()),
            (Builtin::And | Builtin::Or, args) => args.join(&format!(" {} ", builtin.name())),
            (_, args) => format!("{}({})", builtin.name(), args.join(", ")),
        };
        Case { expression, operands, builtins: vec![builtin] }
    };
    choices.into_iter().map(case).collect()
}

fn uses_of(operator: &str, builtins: &[Builtin], random: &mut Rng) -> Vec<Case> {
    let case = |operands: Vec<&'static Operand>| {
        let expression = reads(&operands, random).join(&format!(" {operator} "));
        Case { expression, operands, builtins: builtins.to_vec() }
    };
    combinations(2).into_iter().map(case).collect()
}

/// Whether these operands are of the kind that the leniency is about.
fn concerns(leniency: Leniency, operands: &[&Operand]) -> bool {
    let has = |base| operands.iter().any(|operand| operand.base == base);
    let entries: Vec<Base> = operands.iter().filter_map(|operand| operand.entry).collect();
    match leniency {
        Leniency::TextAsString => {
            has(Base::Version) || has(Base::Timestamp) || has(Base::Bytes) || entries == [Base::Version]
        }
        Leniency::RecordAsMap => has(Base::Record),
        Leniency::MixedEntries => {
            let have_keys = has(Base::Map) || has(Base::Record);
            let have_no_text = entries == [Base::Boolean] || entries == [Base::Scalar];
            have_keys || have_no_text || entries.iter().any(|entry| *entry != entries[0])
        }
        Leniency::FloatAmongIntegers => {
            (has(Base::Float) && entries == [Base::Integer]) || (has(Base::Integer) && entries == [Base::Float])
        }
        Leniency::ValuesOfMap => has(Base::Map),
        Leniency::OrderedBytes => has(Base::Bytes),
        Leniency::FloatRemainder => has(Base::Float),
        Leniency::ConcatAnything | Leniency::IrCalls => true,
        Leniency::UnitCase | Leniency::BareQuantity | Leniency::IndexOutsideList | Leniency::RangeAsList => false,
    }
}

/// Whether only syntax leads to it, in a query too.
fn is_unnamed(builtin: Builtin) -> bool {
    builtin.row().form == Form::Syntax && builtin.row().feature.is_some()
}

/// The built-in with each leniency that its row names.
fn leniencies_of(builtin: &Builtin) -> impl Iterator<Item = (Builtin, Leniency)> {
    builtin.row().leniencies.iter().map(|leniency| (*builtin, *leniency))
}

#[test]
fn templates_and_queries_agree_on_every_signature() {
    let random = &mut Rng::with_seed(SEED);
    let service = service(random);
    let named = || Builtin::ALL.iter().filter(|builtin| !is_unnamed(**builtin) && **builtin != Builtin::Now);
    let mut cases: Vec<Case> = named().flat_map(|builtin| calls_of(*builtin, random)).collect();
    // The other operators are one built-in each, and both checkers treat them as its call.
    cases.extend(uses_of("+", &[Builtin::Sum, Builtin::Concat], random));
    cases.extend(uses_of("-", &[Builtin::Difference], random));
    cases.extend(uses_of("in", &[Builtin::ValidValues, Builtin::HasKey, Builtin::Contains], random));

    let expressions: Vec<&str> = cases.iter().map(|case| case.expression.as_str()).collect();
    let values = in_template(&service, &expressions).into_iter().zip(in_query(&service, &expressions));
    let mut accepted: HashSet<Builtin> = HashSet::new();
    let mut needed = HashSet::new();
    let mut differences = Vec::new();
    for (case, (template, query)) in cases.iter().zip(values) {
        if query.is_some() {
            accepted.extend(&case.builtins);
        }
        if template == query {
            continue;
        }
        let named = case.builtins.iter().flat_map(leniencies_of);
        let excuses: Vec<_> = named.filter(|(_, leniency)| concerns(*leniency, &case.operands)).collect();
        if template.is_some() || excuses.is_empty() {
            differences.push(format!("{}: {template:?} in a template, {query:?} in a query", case.expression));
        }
        needed.extend(excuses);
    }
    assert!(differences.is_empty(), "{}\n{service}", differences.join("\n"));

    let never_accepted: Vec<_> = named().filter(|builtin| !accepted.contains(builtin)).collect();
    assert!(never_accepted.is_empty(), "no operands fit {never_accepted:?}");
    let needless: Vec<_> = Builtin::ALL.iter().flat_map(leniencies_of).filter(|it| !needed.contains(it)).collect();
    assert!(needless.is_empty(), "these leniencies explain no difference: {needless:?}");
}

/// The syntax of `scarpia_1_1`. `A` and `B` stand for every operand, and `NAME` for the name of each.
const FORMS: &[&str] = &[
    "[x for x in A]",
    "[x for x in nodes.n0.integers if A]",
    "[[y for y in B if y != x] for x in A]",
    "[x for x in A if x >= max(B)]",
    "[n.NAME for n in nodes.many[*]]",
    "[n for n in nodes.many[*] if n.NAME == A]",
    "sum([n.NAME for n in nodes.many[*] if n.integer > 0])",
    "sum([x for x in A if false])",
    "max(nodes.many[*].NAME)",
    "{a: A, \"b c\": B}",
    "{a: A, b: B}.b",
    "[{x: 1} for x in nodes.n2.strings if A == B]",
    "values({b: A, a: B})[0]",
    "[A, B][1]",
    "coalesce(null, A)",
    "(if A == A then \"1.10\" else nodes.n0.version) > \"1.9\"",
    "A + 36 h",
    "A - 1 d - 1500 ms",
    "A - B > 1 s",
    "A + 1 s - 2 m + 3 h - 4 d + 5 s - 6 m + 7 h - 8 d + 9 s - B",
];

#[test]
fn templates_and_queries_agree_on_every_form() {
    let random = &mut Rng::with_seed(SEED);
    let service = service(random);
    let mut forms = Vec::new();
    for form in FORMS {
        for operand in OPERANDS {
            let [a, b] = &reads(&[operand, operand], random)[..] else { unreachable!() };
            forms.push((form, form.replace("NAME", operand.name).replace('A', a).replace('B', b)));
        }
    }
    let expressions: Vec<&str> = forms.iter().map(|(_, expression)| expression.as_str()).collect();
    let values = in_template(&service, &expressions).into_iter().zip(in_query(&service, &expressions));
    let mut accepted = HashSet::new();
    let mut differences = Vec::new();
    for ((form, expression), (template, query)) in forms.iter().zip(values) {
        if query.is_some() {
            accepted.insert(form);
        }
        if template != query {
            differences.push(format!("{expression}: {template:?} in a template, {query:?} in a query"));
        }
    }
    assert!(differences.is_empty(), "{}\n{service}", differences.join("\n"));
    assert_eq!(accepted.len(), FORMS.len(), "only these fit some operand: {accepted:?}");
}

#[test]
fn a_call_that_only_syntax_leads_to_has_no_name() {
    let service = service(&mut Rng::with_seed(SEED));
    let calls = [
        "for(\"x\", [1], true, 1)",
        "item(\"x\")",
        "keep(true, 1)",
        "total([1], 0)",
        "shift(nodes.n0.timestamp, nodes.n0.duration)",
        "elapsed(nodes.n0.timestamp, nodes.n0.timestamp)",
    ];
    assert_eq!(calls.len(), Builtin::ALL.iter().filter(|builtin| is_unnamed(**builtin)).count());
    assert_eq!(in_query(&service, &calls), vec![None; calls.len()]);
    assert_eq!(in_template(&service, &calls), vec![None; calls.len()]);
}

#[test]
fn each_leniency_is_real_and_in_the_manual() {
    let service = service(&mut Rng::with_seed(SEED));
    let manual = include_str!("../../../docs/query.md");
    for leniency in Leniency::ALL {
        let example = leniency.example().replace("self.", "nodes.n0.");
        assert_eq!(in_template(&service, &[&example, "1"]), [None, Some(Value::Integer(1))], "{example}");
        assert_ne!(in_query(&service, &[&example]), [None], "{example}");
        let row = format!("| `{}` | {} | `{}` |", leniency.name(), leniency.description(), leniency.example());
        assert!(manual.contains(&row), "docs/query.md lacks this row:\n{row}");
    }
}
