//! Folding agrees with evaluation: a random, well-typed expression has one value, whether the
//! compiler knows all of its inputs, some or none.

use std::collections::BTreeMap;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use scarpia_compiler::{Location, Options, compile};
use scarpia_ir::{Environment, EvalError, Ir, Ref, Slot, Value, evaluate};

const ROUNDS: u8 = 12;
const OUTPUTS: usize = 50;
const DEPTH: u32 = 4;

/// Each type's declaration, the letter that starts the names of its inputs, and its constants.
const TYPES: &[(&str, char, &[&str])] = &[
    ("integer", 'I', &["0", "1", "2", "7", "-3", "40"]),
    ("float", 'F', &["0.5", "2.0", "-1.25", "0.1"]),
    ("boolean", 'B', &["true", "false"]),
    ("string", 'S', &["\"\"", "\"a\"", "\"ab\"", "\"b,é\""]),
    ("list, entry_schema: integer", 'L', &["[1]", "[2, 7]", "[7, 1, 1]"]),
    ("map, entry_schema: integer", 'M', &["{a: 1}", "{a: 2, b: 3}"]),
    ("duration", 'D', &["0 ms", "90 s", "-2 d"]),
    ("timestamp", 'T', &["\"2030-01-31\"", "\"1969-12-31T23:59:59.5+01:00\""]),
];

/// The ways to compute each type. A capital letter stands for an operand of that type.
const FORMS: &[(char, &[&str])] = &[
    ('I', &["I + I", "I - I", "I * I", "I % 3", "length(S)", "length(L)", "floor(F)", "ceil(F)", "round(F)"]),
    ('F', &["F + F", "F - F", "F * F", "F + I", "I / 4", "F / 2"]),
    ('B', &["B and B", "B or B", "not B", "xor(B, B)", "B == B", "I == I", "I != I", "I < I", "I >= I", "F > F"]),
    ('B', &["F <= I", "S == S", "S < S", "I in L", "L == L", "has_prefix(S, S)", "contains(S, S)", "I == null"]),
    ('S', &["S + S", "concat(S, S, S)", "join([S, S], S)"]),
    ('L', &["[I, I]", "concat(L, L)", "union(L, L)", "intersection(L, L)"]),
    ('L', &["[x + I for x in L]", "[x for x in L if x > I]", "[x for x in L if x >= avg(L)]", "sort(L)", "values(M)"]),
    ('L', &["[sum([x * y for y in L]) for x in L]", "[w.weight + I for w in nodes.worker[*] if w.weight < I]"]),
    ('I', &["sum(L)", "min(L)", "max(L)", "min(I, I)", "max(I, I, I)", "coalesce(I, I)", "sort(L)[0]"]),
    ('F', &["avg(L)", "avg([F, F])"]),
    ('B', &["any([B, B])", "all([x < I for x in L])", "D < D", "S in M"]),
    ('M', &["merge(M, M)", "without(M, S)", "without(M, keys(M))", "{a: I, b: I}", "{S + \"k\": I}"]),
    ('D', &["D + D", "D - D", "sum([D, D])", "max([D, D])", "inputs.#0 - inputs.#1"]),
    ('T', &["inputs.#0 + D", "inputs.#1 - D"]),
];

struct Random(TestRng);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn constant(&mut self, letter: char) -> &'static str {
        let (_, _, constants) = TYPES.iter().find(|(_, own, _)| *own == letter).unwrap();
        constants[self.below(constants.len())]
    }

    fn expression(&mut self, letter: char, depth: u32) -> String {
        let conditional = format!("if B then {letter} else {letter}");
        let own = FORMS.iter().filter(|(own, _)| *own == letter).flat_map(|(_, forms)| forms.iter().copied());
        let forms: Vec<&str> = own.chain([conditional.as_str()]).collect();
        match self.below(if depth == 0 { 12 } else { 60 }) {
            0..4 => format!("({})", self.constant(letter)),
            4..11 => format!("inputs.{letter}{}", self.below(2)),
            11 => format!("nodes.unset.{letter}"),
            _ => {
                let form = forms[self.below(forms.len())].chars();
                let parts = form.map(|c| match c {
                    // The letter of timestamps, where it is part of a name.
                    '#' => "T".to_owned(),
                    _ if c.is_uppercase() => self.expression(c, depth - 1),
                    _ => c.into(),
                });
                format!("({})", parts.collect::<String>())
            }
        }
    }

    /// A template, the names of its inputs, and the text of each output.
    fn template(&mut self) -> (String, Vec<String>, Vec<String>) {
        let mut text = "tosca_definitions_version: scarpia_1_1\nnode_types:\n  Worker: { properties: { weight: { type: integer } } }\n  Unset:\n    properties:\n".to_owned();
        for (declaration, letter, _) in TYPES {
            text += &format!("      {letter}: {{ type: {declaration}, required: false }}\n");
        }
        text += "service_template:\n  node_templates:\n    unset: { type: Unset }\n";
        text +=
            "    worker: { type: Worker, count: 3, properties: { weight: $(node_index() + inputs.I0) } }\n  inputs:\n";
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for ((declaration, letter, _), number) in TYPES.iter().flat_map(|own| [(own, 0), (own, 1)]) {
            text += &format!("    {letter}{number}: {{ type: {declaration}, default: {} }}\n", self.constant(*letter));
            inputs.push(format!("{letter}{number}"));
        }
        text += "  outputs:\n";
        for (position, (declaration, letter, _)) in TYPES.iter().cycle().take(OUTPUTS).enumerate() {
            let expression = self.expression(*letter, DEPTH);
            text += &format!("    o{position}: {{ type: {declaration}, required: false, value: '$({expression})' }}\n");
            outputs.push(expression);
        }
        (text, inputs, outputs)
    }
}

/// The inputs of an IR that was given them all.
struct Inputs<'i>(&'i Ir);

impl Environment for Inputs<'_> {
    fn read(&mut self, reference: &Ref) -> Result<Value, EvalError> {
        let worker = self.0.nodes.iter().find(|node| Some(&node.id) == reference.entity.as_ref()).unwrap();
        worker.properties["weight"].value.clone().ok_or(EvalError::Unknown)
    }

    fn input(&mut self, name: &str) -> Result<Value, EvalError> {
        self.0.inputs[name].value.clone().ok_or(EvalError::Unknown)
    }
}

fn compile_with(text: &str, defer: Vec<String>) -> Ir {
    let (entry, mut options) = (Location::local("/main.yaml"), Options::default());
    options.defer = defer;
    let compilation = compile(&entry, &BTreeMap::from([(entry.clone(), text.as_bytes().to_vec())]), &options);
    let faults = compilation.diagnostics.iter().map(|found| format!("{} at `{}`", found.message, found.span.text()));
    compilation.ir.unwrap_or_else(|| panic!("{:#?}", faults.collect::<Vec<_>>()))
}

#[test]
fn folding_agrees_with_evaluation() {
    let mut evaluated = 0;
    for seed in 0..ROUNDS {
        let mut random = Random(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
        let (text, inputs, outputs) = random.template();
        let some = inputs.iter().filter(|_| random.below(2) == 0).cloned().collect();
        let folded = compile_with(&text, Vec::new());
        for open in [compile_with(&text, some), compile_with(&text, inputs)] {
            for (position, expression) in outputs.iter().enumerate() {
                let [known, open]: [&Slot; 2] = [&folded, &open].map(|ir| &ir.outputs[format!("o{position}").as_str()]);
                assert_eq!(known.expr, None, "seed {seed}: {expression} is not folded");
                let value = match &open.expr {
                    Some(expr) => evaluate(expr, &mut Inputs(&folded)),
                    None => Ok(open.value.clone().unwrap_or_default()),
                };
                evaluated += usize::from(open.expr.is_some());
                assert_eq!(value, Ok(known.value.clone().unwrap_or_default()), "seed {seed}: {expression}");
            }
        }
    }
    assert!(evaluated > usize::from(ROUNDS) * OUTPUTS, "only {evaluated} expressions were left for run time");
}
