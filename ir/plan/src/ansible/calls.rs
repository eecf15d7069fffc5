//! The built-in calls, in Jinja. .ci/check-ansible compares their results with those of the evaluator.

use std::fmt::Write;

use scarpia_ir::internal::python_pattern;
use scarpia_ir::{Builtin, Call, Expr, Operand, Value};

use super::jinja::{Program, Term, fault, string};
use crate::world::Side;

impl<'a> Program<'_, '_, 'a> {
    /// The calls that read their arguments only as far as needed.
    pub fn branch(&mut self, side: Side, from: usize, call: &'a Call) -> Term {
        let mut result = self.assign(if call.call == Builtin::Or { "false" } else { "true" });
        let name = result.code.clone();
        let mut arm = |this: &mut Self, opening: &str, arg: &'a Expr, value: &dyn Fn(&str) -> String| {
            this.code.push_str(opening);
            let term = this.inline(side, from, arg);
            result.is_scalar |= term.is_scalar;
            _ = write!(this.code, "{{% set {name} = {} %}}", value(&term.code));
        };
        if let (Builtin::If, [condition, then, otherwise]) = (call.call, call.args.as_slice()) {
            arm(self, "", condition, &str::to_owned);
            arm(self, &format!("{{% if {name} is true %}}"), then, &str::to_owned);
            arm(self, "{% else %}", otherwise, &str::to_owned);
            self.code.push_str("{% endif %}");
        } else {
            let (decisive, neutral) = if call.call == Builtin::Or { ("true", "false") } else { ("false", "true") };
            for arg in &call.args {
                let value = |arg: &str| format!("{name} if {arg} is {neutral} else {arg}");
                arm(self, &format!("{{% if {name} is not {decisive} %}}"), arg, &value);
                self.code.push_str("{% endif %}");
            }
        }
        result
    }

    pub fn call(&mut self, call: &Call, args: &[Term]) -> Term {
        use Builtin as B;
        let name = call.call.name();
        let is_numeric = matches!(
            call.call,
            B::Sum | B::Difference | B::Product | B::Quotient | B::Remainder | B::Round | B::Floor | B::Ceil
        ) || matches!(call.call, B::GreaterThan | B::GreaterOrEqual | B::LessThan | B::LessOrEqual);
        if matches!(call.operand, Some(Operand::Version | Operand::Timestamp | Operand::Bytes)) {
            return self.obstacle(format!("`{name}` of versions, timestamps or bytes that only run time knows"));
        } else if is_numeric && args.iter().any(|arg| arg.is_scalar) {
            return self.obstacle(format!("`{name}` of scalars that only run time knows"));
        }
        let Some(code) = self.operation(call, args) else { return self.obstacle(format!("this use of `{name}`")) };
        let is_total = matches!(call.call, B::List | B::Map | B::Equal);
        let unset: Vec<_> = args.iter().filter(|arg| !arg.is_set).map(|arg| format!("{} is none", arg.code)).collect();
        let term = match is_total || unset.is_empty() {
            true => self.assign(&code),
            false => self.assign(&format!("none if {} else ({code})", unset.join(" or "))),
        };
        let is_text =
            matches!(call.call, B::Join | B::Token) || call.call == B::Concat && args.iter().any(|arg| arg.is_text);
        Term { is_text, is_set: is_total, ..term }
    }

    /// A call on arguments that are set.
    fn operation(&mut self, call: &Call, terms: &[Term]) -> Option<String> {
        use Builtin as B;
        let args: Vec<&str> = terms.iter().map(|term| term.code.as_str()).collect();
        let entries = |all: &str| format!("({all}.values() | list if {all} is mapping else {all})");
        let distinct = " | unique(case_sensitive=true) | list";
        let nonzero = |b: &str| format!("({b} or {})", fault("division by zero"));
        let texts = |this: &mut Self, list: &str| {
            let all = this.assign("[]").code;
            _ = write!(this.code, "{{% for v in {list} or [] %}}{{% set _ = {all}.append(text(v)) %}}{{% endfor %}}");
            all
        };
        Some(match (call.call, args.as_slice()) {
            (B::List, _) => format!("[{}]", args.join(", ")),
            (B::Map, _) => {
                let pair = |pair: &[Term]| format!("[{}, {}, {}]", self.text(&pair[0]), pair[1].code, pair[0].code);
                let pairs: Vec<_> = terms.chunks_exact(2).map(pair).collect();
                let set = format!("[{}] | rejectattr(1, 'none') | rejectattr(2, 'none') | list", pairs.join(", "));
                let set = self.assign(&set).code;
                format!("dict({set} | map('first') | zip({set} | map(attribute=1)))")
            }
            (B::Get, [all, key]) => {
                let name = self.text(&terms[1]);
                format!(
                    "{all}.get({name}) if {all} is mapping else {all}[{key}] if 0 <= {key} < {all} | length else none"
                )
            }
            (B::Not, [a]) => format!("not {a}"),
            (B::Xor, [a, b]) => format!("{a} != {b}"),
            (B::Equal, [a, b]) => format!("{a} == {b}"),
            (B::GreaterThan, [a, b]) => format!("{a} > {b}"),
            (B::GreaterOrEqual, [a, b]) => format!("{a} >= {b}"),
            (B::LessThan, [a, b]) => format!("{a} < {b}"),
            (B::LessOrEqual, [a, b]) => format!("{a} <= {b}"),
            (B::ValidValues, [value, all]) | (B::HasEntry, [all, value]) => format!("{value} in {}", entries(all)),
            (B::Matches, [text, pattern]) => match call.args[1].as_literal().and_then(Value::as_str) {
                Some(written) => format!("{text} is search({})", string(&python_pattern(written).ok()?)),
                None => format!("{text} is search({pattern})"),
            },
            (B::HasPrefix, [whole, part]) => format!("{whole}[:{part} | length] == {part}"),
            (B::HasSuffix, [whole, part]) => format!("{part} | length == 0 or {whole}[-({part} | length):] == {part}"),
            (B::Contains, [whole, part]) if terms.iter().any(|term| term.is_text) => format!("{part} in {whole}"),
            (B::HasKey, [map, _]) => format!("{} in {map}", self.text(&terms[1])),
            (B::HasAllKeys, [map, keys]) => format!("{} | reject('in', {map}) | list == []", texts(self, keys)),
            (B::HasAnyKey, [map, keys]) => format!("{} | select('in', {map}) | list != []", texts(self, keys)),
            (B::HasAllEntries, [all, wanted]) => format!("{wanted} | reject('in', {}) | list == []", entries(all)),
            (B::HasAnyEntry, [all, wanted]) => format!("{wanted} | select('in', {}) | list != []", entries(all)),
            (B::Length, [a]) => format!("{a} | length"),
            (B::Concat, [first, ..]) => {
                let joined = terms.iter().map(|term| self.text(term)).collect::<Vec<_>>().join(", ");
                let joined = format!("[{joined}] | join");
                match terms.iter().any(|term| term.is_text) {
                    true => joined,
                    false => {
                        let is_list =
                            format!("{first} is sequence and {first} is not string and {first} is not mapping");
                        format!("[{}] | sum(start=[]) if {is_list} else {joined}", args.join(", "))
                    }
                }
            }
            (B::Join, [list, separator @ ..]) => {
                format!("none if none in {list} else {} | join({})", texts(self, list), separator.join(""))
            }
            (B::Token, [text, _, index]) => {
                let separators: Vec<char> = call.args[1].as_literal()?.as_str()?.chars().collect();
                let first = string(&separators.first()?.to_string());
                let unify = |other: &char| format!(".replace({}, {first})", string(&other.to_string()));
                let parts = format!("{text}{}.split({first})", separators[1..].iter().map(unify).collect::<String>());
                format!(
                    "{parts}[{index}] if 0 <= {index} < {parts} | length else {}",
                    fault("token has no part at that index")
                )
            }
            (B::Union, _) => format!("[{}] | sum(start=[]){distinct}", args.join(", ")),
            (B::Intersection, [first, others @ ..]) => {
                format!(
                    "{first}{}{distinct}",
                    others.iter().map(|it| format!(" | select('in', {it})")).collect::<String>()
                )
            }
            (B::Sum, [_, ..]) => format!("[{}] | sum", args.join(", ")),
            (B::Product, [_, ..]) => args.join(" * "),
            (B::Difference, [a, b]) => format!("{a} - {b}"),
            (B::Quotient, [a, b]) => format!("{a} / {}", nonzero(b)),
            (B::Remainder, [a, b]) => format!("({a} | abs) % ({} | abs) * (-1 if {a} < 0 else 1)", nonzero(b)),
            (B::Round, [a]) => format!("({a} // 1 + (1 if {a} % 1 > 0.5 else 0)) | int"),
            (B::Floor, [a]) => format!("({a} // 1) | int"),
            (B::Ceil, [a]) => format!("(-(-{a} // 1)) | int"),
            _ => return None,
        })
    }
}
