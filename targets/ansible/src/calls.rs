//! The built-in calls, in Jinja. `tests::differential` compares their values and faults with those of the evaluator.

use std::fmt::Write;

use scarpia_ir::internal::python_pattern;
use scarpia_ir::{Builtin, Call, ExhaustiveBuiltin, Expr, Operand, Value};
use scarpia_plan::backend::Side;

use crate::jinja::{Program, Term, fault, string};

/// Python's names for the kinds of value.
const BOOLEAN: &str = "['bool']";
const STRING: &str = "['str']";
const LIST: &str = "['list']";
const MAP: &str = "['dict']";
const COLLECTION: &str = "['list', 'dict']";
const SEQUENCE: &str = "['str', 'list']";
const SIZED: &str = "['str', 'list', 'dict']";

/// Whether a value is of one of some kinds.
fn is(code: &str, kinds: &str) -> String {
    format!("{code} | type_debug in {kinds}")
}

fn all_are(args: &[&str], kinds: &str) -> String {
    format!("[{}] | map('type_debug') | reject('in', {kinds}) | list == []", args.join(", "))
}

/// What the compiler says of a call's arguments, for the macros.
fn operand(call: &Call) -> &'static str {
    match call.operand {
        None => "none",
        Some(Operand::Integer) => "'Integer'",
        Some(_) => "'Float'",
    }
}

impl<'a> Program<'_, '_, 'a> {
    /// A built-in call in an expression of one instance.
    pub fn call(&mut self, side: Side, from: usize, call: &'a Call) -> Term {
        match (call.call, call.args.as_slice()) {
            (Builtin::If | Builtin::And | Builtin::Or | Builtin::Coalesce, _) => self.lazy_call(side, from, call),
            (Builtin::Keep, args) if args.len().is_multiple_of(2) => {
                let mut kept = self.assign("[]");
                args.chunks_exact(2).for_each(|pair| self.keep(side, from, &pair[0], &pair[1], &mut kept));
                kept
            }
            (Builtin::For, [Expr::Literal(name), list, condition, value]) => {
                let list = self.inline(side, from, list);
                let failure = fault("`for` needs a list");
                let code =
                    format!("none if {0} is none else [] if {1} else {failure}", list.code, is(&list.code, LIST));
                let mut kept = self.assign(&code);
                let item = Term { is_scalar: list.has_scalars, ..Term::new(format!("{}_item", kept.code)) };
                _ = write!(self.code, "{{% for {} in ([] if {} is none else {}) %}}", item.code, kept.code, list.code);
                self.items.push((name, item));
                self.keep(side, from, condition, value, &mut kept);
                self.items.pop();
                self.code.push_str("{% endfor %}");
                kept
            }
            (Builtin::Item, [Expr::Literal(name)]) if let Some(at) = self.items.iter().rposition(|it| it.0 == name) => {
                self.items[at].1.clone()
            }
            (Builtin::Now, _) => self.obstacle("`now()`, which only an orchestrator provides".into()),
            (Builtin::Shift, _) => self.obstacle("`+` or `-` of a timestamp and a duration at run time".into()),
            (Builtin::Elapsed, _) => self.obstacle("`-` of two timestamps at run time".into()),
            (_, args) => {
                let args: Vec<Term> = args.iter().map(|arg| self.inline(side, from, arg)).collect();
                self.eager_call(call, &args)
            }
        }
    }

    /// Adds a value to a list if a condition is true, and does not work it out otherwise.
    fn keep(&mut self, side: Side, from: usize, condition: &'a Expr, value: &'a Expr, kept: &mut Term) {
        let holds = self.inline(side, from, condition).code;
        self.when(&format!("{holds} is true"), |this| {
            let value = this.inline(side, from, value);
            kept.has_scalars |= value.is_scalar;
            this.act(&format!("{}.append({})", kept.code, value.code));
        });
    }

    /// The calls that read their arguments only as far as needed.
    fn lazy_call(&mut self, side: Side, from: usize, call: &'a Call) -> Term {
        let mut result = self.assign(match call.call {
            Builtin::Or => "false",
            Builtin::Coalesce => "none",
            _ => "true",
        });
        let name = result.code.clone();
        let mut arm = |this: &mut Self, opening: &str, arg: &'a Expr, value: &dyn Fn(&str) -> String| {
            this.code.push_str(opening);
            let term = this.inline(side, from, arg);
            result.is_scalar |= term.is_scalar;
            result.has_scalars |= term.has_scalars;
            _ = write!(this.code, "{{% set {name} = {} %}}", value(&term.code));
        };
        if let (Builtin::If, [condition, then, otherwise]) = (call.call, call.args.as_slice()) {
            arm(self, "", condition, &str::to_owned);
            arm(self, &format!("{{% if {name} is true %}}"), then, &str::to_owned);
            arm(self, "{% else %}", otherwise, &str::to_owned);
            self.code.push_str("{% endif %}");
        } else if call.call == Builtin::Coalesce {
            for arg in &call.args {
                arm(self, &format!("{{% if {name} is none %}}"), arg, &str::to_owned);
                self.code.push_str("{% endif %}");
            }
        } else {
            let (decisive, neutral) = if call.call == Builtin::Or { ("true", "false") } else { ("false", "true") };
            let failure = fault(&format!("`{}` needs booleans", call.call.name()));
            for arg in &call.args {
                let value = |arg: &str| {
                    format!(
                        "{name} if {arg} is {neutral} else {arg} if {arg} is none or {arg} is boolean else {failure}"
                    )
                };
                arm(self, &format!("{{% if {name} is not {decisive} %}}"), arg, &value);
                self.code.push_str("{% endif %}");
            }
        }
        result
    }

    /// The calls that read all their arguments.
    fn eager_call(&mut self, call: &Call, args: &[Term]) -> Term {
        use Builtin as B;
        // Authors write `sum` for both.
        let name = if call.call == B::Total { B::Sum.name() } else { call.call.name() };
        let is_aggregate = matches!(call.call, B::Total | B::Min | B::Max | B::Avg | B::Sort);
        let any_scalar = args.iter().any(|arg| arg.is_scalar);
        let any_has_scalars = args.iter().any(|arg| arg.has_scalars);
        let is_numeric = matches!(
            call.call,
            B::Sum | B::Difference | B::Product | B::Quotient | B::Remainder | B::Round | B::Floor | B::Ceil
        ) || matches!(call.call, B::GreaterThan | B::GreaterOrEqual | B::LessThan | B::LessOrEqual);
        if matches!(call.operand, Some(Operand::Version | Operand::Timestamp | Operand::Bytes)) {
            return self.obstacle(format!("`{name}` of versions, timestamps or bytes that only run time knows"));
        } else if is_numeric && any_scalar || is_aggregate && (any_scalar || any_has_scalars) {
            return self.obstacle(format!("`{name}` of scalars that only run time knows"));
        }
        let is_total = matches!(call.call, B::List | B::Map | B::Equal);
        let skips_unset = matches!(call.call, B::Min | B::Max) && args.len() > 1;
        let may_be_unset = args.iter().filter(|arg| !is_total && !skips_unset && !arg.is_set);
        let tests: Vec<_> =
            may_be_unset.map(|arg| format!("{} is not none", arg.code)).chain(["true".into()]).collect();
        let result = self.assign("none");
        _ = write!(self.code, "{{% if {} %}}", tests.join(" and "));
        let code = self.operation(call, args).unwrap_or_else(|| self.obstacle(format!("this use of `{name}`")).code);
        _ = write!(self.code, "{{% set {} = {code} %}}{{% endif %}}", result.code);
        let is_text =
            matches!(call.call, B::Join | B::Token) || call.call == B::Concat && args.iter().any(|arg| arg.is_text);
        let has_scalars = match call.call {
            B::List => any_scalar,
            B::Values | B::Merge | B::Without | B::Concat | B::Union | B::Intersection => any_has_scalars,
            _ => false,
        };
        Term { is_text, is_set: is_total, has_scalars, ..result }
    }

    /// A call on arguments that are set, unless Jinja cannot express this use of it.
    ///
    /// The `match` has no `_` arm, so that a new built-in does not build until it is translated or refused here.
    fn operation(&mut self, call: &Call, terms: &[Term]) -> Option<String> {
        use ExhaustiveBuiltin as B;
        let args: Vec<&str> = terms.iter().map(|term| term.code.as_str()).collect();
        let list = format!("[{}]", args.join(", "));
        let one = <[&str; 1]>::try_from(args.as_slice()).ok();
        let two = <[&str; 2]>::try_from(args.as_slice()).ok();
        // Python has a meaning for much that the evaluator refuses, such as `not 'a'`.
        let misuse = fault(&format!("`{}` cannot take these arguments", call.call.name()));
        let given = |test: String, code: String| format!("({code}) if {test} else {misuse}");
        let has_entry =
            |all: &str, value: &str| given(is(all, COLLECTION), format!("canonical({value}) in identities({all})"));
        let piece = |test: &dyn Fn(String, String) -> String| {
            let [whole, part] = two?;
            let are_alike = format!("{} and {whole} | type_debug == {part} | type_debug", is(whole, SEQUENCE));
            Some(given(are_alike, test(format!("spelled({whole})"), format!("spelled({part})"))))
        };
        let keys = |filter: &str, test: &str| {
            let [map, keys] = two?;
            let code = format!("texts({keys}) | {filter}('in', {map}) | list {test} []");
            Some(given(format!("{} and {}", is(map, MAP), is(keys, LIST)), code))
        };
        let entries = |filter: &str, test: &str| {
            let [all, wanted] = two?;
            let code = format!("identities({wanted}) | {filter}('in', identities({all})) | list {test} []");
            Some(given(format!("{} and {}", is(all, COLLECTION), is(wanted, LIST)), code))
        };
        let order = |this: &mut Self, operator: &str| {
            let [a, b] = two?;
            let pair = this.assign(&format!("comparable({}, {a}, {b})", operand(call))).code;
            Some(given(pair.clone(), format!("{pair}[0] {operator} {pair}[1]")))
        };
        let numeric = |this: &mut Self, code: &dyn Fn(&str) -> String| {
            let numbers = this.assign(&format!("operands('{}', {}, {list})", call.call.name(), operand(call))).code;
            format!("none if {numbers} is none else ({})", code(&numbers))
        };
        let set_entries = |list: &str| format!("({list} | reject('none') | list)");
        let truths = |test: &str| {
            let [all] = one?;
            let strangers = format!("{} | reject('boolean') | list", set_entries(all));
            Some(given(format!("{} and {strangers} == []", is(all, LIST)), format!("{test} in {all}")))
        };
        let of_entries =
            |part: &str| one.map(|[map]| given(is(map, MAP), format!("{map} | dictsort(true) | map('{part}') | list")));
        let by_zero = fault("division by zero");
        match call.call.exhaustive() {
            // `call` has taken every sound use of these.
            B::If | B::And | B::Or | B::Coalesce | B::For | B::Item | B::Keep | B::Now | B::Shift | B::Elapsed => None,
            B::List => Some(list.clone()),
            B::Map => args.len().is_multiple_of(2).then(|| format!("paired({list} | batch(2) | list)")),
            B::Get => two.map(|[all, key]| {
                let index = self.assign(&format!("as_integer({key}) if {} else none", is(all, LIST))).code;
                let entry = format!("{all}[{index}] if 0 <= {index} < {all} | length else none");
                let of_list = given(format!("{index} is not none"), entry);
                format!("{all}.get({}) if {all} is mapping else {of_list}", terms[1].text())
            }),
            B::Not => one.map(|[a]| given(is(a, BOOLEAN), format!("not {a}"))),
            B::Xor => two.map(|[a, b]| given(all_are(&args, BOOLEAN), format!("{a} != {b}"))),
            B::Equal if terms.iter().any(|term| term.is_text) => two.map(|[a, b]| format!("{a} == {b}")),
            B::Equal => two.map(|[a, b]| format!("canonical({a}) == canonical({b})")),
            B::GreaterThan => order(self, ">"),
            B::GreaterOrEqual => order(self, ">="),
            B::LessThan => order(self, "<"),
            B::LessOrEqual => order(self, "<="),
            B::ValidValues => two.map(|[value, all]| has_entry(all, value)),
            B::HasEntry => two.map(|[all, value]| has_entry(all, value)),
            B::Matches => {
                let [text, pattern] = two?;
                let pattern = match call.args[1].as_literal().and_then(Value::as_str) {
                    Some(written) => string(&python_pattern(written).ok()?),
                    None => pattern.to_owned(),
                };
                Some(given(all_are(&args, STRING), format!("{text} is search({pattern})")))
            }
            B::HasPrefix => piece(&|whole, part| format!("{whole}.startswith({part})")),
            B::HasSuffix => piece(&|whole, part| format!("{whole}.endswith({part})")),
            B::Contains => piece(&|whole, part| format!("{part} in {whole}")),
            B::HasKey => two.map(|[map, _]| given(is(map, MAP), format!("{} in {map}", terms[1].text()))),
            B::HasAllKeys => keys("reject", "=="),
            B::HasAnyKey => keys("select", "!="),
            B::HasAllEntries => entries("reject", "=="),
            B::HasAnyEntry => entries("select", "!="),
            B::Length => one.map(|[a]| given(is(a, SIZED), format!("{a} | length"))),
            B::Concat => {
                let joined = format!("[{}] | join", terms.iter().map(Term::text).collect::<Vec<_>>().join(", "));
                let Some(first) = terms.first().filter(|first| !first.is_text) else { return Some(joined) };
                let chained = given(all_are(&args, LIST), format!("{list} | sum(start=[])"));
                Some(format!("({chained}) if {} else {joined}", is(&first.code, LIST)))
            }
            B::Join => {
                let [items, separator] = two.or(one.map(|[items]| [items, "''"]))?;
                let code = format!("none if none in {items} else {separator}.join(texts({items}))");
                Some(given(format!("{} and {}", is(items, LIST), is(separator, STRING)), code))
            }
            B::Token => {
                let [text, separators, index] = <[&str; 3]>::try_from(args.as_slice()).ok()?;
                let code = format!("token({text}, {separators}, as_integer({index}))");
                Some(given(all_are(&[text, separators], STRING), code))
            }
            B::Union => Some(given(all_are(&args, LIST), format!("distinct({list} | sum(start=[]), [])"))),
            B::Intersection => {
                let (first, others) = args.split_first()?;
                let test = format!("{} and {}", is(first, LIST), all_are(others, COLLECTION));
                Some(given(test, format!("distinct({first}, [{}])", others.join(", "))))
            }
            B::Sum => Some(numeric(self, &|n| format!("total('sum', {n})"))),
            B::Product => Some(numeric(self, &|n| format!("total('product', {n})"))),
            B::Difference => two.map(|_| numeric(self, &|n| format!("portable({n}[0] - {n}[1])"))),
            B::Quotient => {
                two.map(|_| numeric(self, &|n| format!("{by_zero} if {n}[1] == 0 else portable({n}[0] / {n}[1])")))
            }
            B::Remainder => {
                let rest = |n: &str| format!("({n}[0] | abs) % ({n}[1] | abs) * (-1 if {n}[0] < 0 else 1)");
                two.map(|_| numeric(self, &|n| format!("{by_zero} if {n}[1] == 0 else portable({})", rest(n))))
            }
            B::Round => {
                one.map(|_| numeric(self, &|n| format!("truncated({n}[0] // 1 + (1 if {n}[0] % 1 > 0.5 else 0))")))
            }
            B::Floor => one.map(|_| numeric(self, &|n| format!("truncated({n}[0] // 1)"))),
            B::Ceil => one.map(|_| numeric(self, &|n| format!("truncated(-(-{n}[0] // 1))"))),
            B::Total => two.map(|[all, zero]| {
                let terms = format!("operands('sum', {}, [{zero}] + {})", operand(call), set_entries(all));
                let numbers = self.assign(&given(is(all, LIST), terms)).code;
                format!("none if {numbers} is none else total('sum', {numbers})")
            }),
            B::Avg => one.map(|[all]| {
                let terms = format!("operands('sum', 'Float', {})", set_entries(all));
                let numbers = self.assign(&given(is(all, LIST), terms)).code;
                format!("portable(as_number(total('sum', {numbers})) / ({numbers} | length)) if {numbers} else none")
            }),
            B::Min | B::Max => {
                let extreme = |all: &str| format!("extreme('{}', {}, {all})", call.call.name(), operand(call));
                match args[..] {
                    [] => None,
                    [all] => Some(given(is(all, LIST), extreme(all))),
                    _ => Some(extreme(&list)),
                }
            }
            B::Sort => {
                one.map(|[all]| given(is(all, LIST), format!("ordered({}, {})", operand(call), set_entries(all))))
            }
            B::Any => truths("true"),
            B::All => truths("false not"),
            B::Keys => of_entries("first"),
            B::Values => of_entries("last"),
            B::Merge => Some(given(all_are(&args, MAP), format!("merged({list})"))),
            B::Without => {
                let (map, keys) = args.split_first()?;
                Some(given(is(map, MAP), format!("less({map}, [{}])", keys.join(", "))))
            }
        }
    }
}
