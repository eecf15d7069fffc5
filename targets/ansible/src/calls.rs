//! The built-in calls, in Jinja. .ci/check-ansible compares their results with those of the evaluator.

use std::fmt::Write;

use scarpia_ir::internal::python_pattern;
use scarpia_ir::{Builtin, Call, ExhaustiveBuiltin, Expr, Operand, Value};
use scarpia_plan::backend::Side;

use crate::jinja::{Program, Term, fault, string};

impl<'a> Program<'_, '_, 'a> {
    /// A built-in call in an expression of one instance.
    pub fn call(&mut self, side: Side, from: usize, call: &'a Call) -> Term {
        if matches!(call.call, Builtin::If | Builtin::And | Builtin::Or) {
            return self.lazy_call(side, from, call);
        }
        let args: Vec<Term> = call.args.iter().map(|arg| self.inline(side, from, arg)).collect();
        self.eager_call(call, &args)
    }

    /// The calls that read their arguments only as far as needed.
    fn lazy_call(&mut self, side: Side, from: usize, call: &'a Call) -> Term {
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

    /// The calls that read all their arguments.
    fn eager_call(&mut self, call: &Call, args: &[Term]) -> Term {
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

    /// A call on arguments that are set, unless Jinja cannot express this use of it.
    ///
    /// The `match` has no `_` arm, so that a new built-in does not build until it is translated or refused here.
    fn operation(&mut self, call: &Call, terms: &[Term]) -> Option<String> {
        use ExhaustiveBuiltin as B;
        let args: Vec<&str> = terms.iter().map(|term| term.code.as_str()).collect();
        let one = <[&str; 1]>::try_from(args.as_slice()).ok();
        let two = <[&str; 2]>::try_from(args.as_slice()).ok();
        let infix = |operator: &str| two.map(|[a, b]| format!("{a} {operator} {b}"));
        let entries = |all: &str| format!("({all}.values() | list if {all} is mapping else {all})");
        let nonzero = |b: &str| format!("({b} or {})", fault("division by zero"));
        let distinct = " | unique(case_sensitive=true) | list";
        let has_text = terms.iter().any(|term| term.is_text);
        match call.call.exhaustive() {
            // `lazy_call` has taken these.
            B::If | B::And | B::Or => None,
            B::List => Some(format!("[{}]", args.join(", "))),
            B::Map => Some(self.map(terms)),
            B::Get => two.map(|[all, key]| {
                let name = self.text(&terms[1]);
                format!(
                    "{all}.get({name}) if {all} is mapping else {all}[{key}] if 0 <= {key} < {all} | length else none"
                )
            }),
            B::Not => one.map(|[a]| format!("not {a}")),
            B::Xor => infix("!="),
            B::Equal => infix("=="),
            B::GreaterThan => infix(">"),
            B::GreaterOrEqual => infix(">="),
            B::LessThan => infix("<"),
            B::LessOrEqual => infix("<="),
            B::ValidValues => two.map(|[value, all]| format!("{value} in {}", entries(all))),
            B::HasEntry => two.map(|[all, value]| format!("{value} in {}", entries(all))),
            B::Matches => {
                let [text, pattern] = two?;
                let pattern = match call.args[1].as_literal().and_then(Value::as_str) {
                    Some(written) => string(&python_pattern(written).ok()?),
                    None => pattern.to_owned(),
                };
                Some(format!("{text} is search({pattern})"))
            }
            B::HasPrefix => two.map(|[whole, part]| format!("{whole}[:{part} | length] == {part}")),
            B::HasSuffix => {
                two.map(|[whole, part]| format!("{part} | length == 0 or {whole}[-({part} | length):] == {part}"))
            }
            // Jinja's `in` finds a piece of a string, but not a piece of a list.
            B::Contains => two.filter(|_| has_text).map(|[whole, part]| format!("{part} in {whole}")),
            B::HasKey => two.map(|[map, _]| format!("{} in {map}", self.text(&terms[1]))),
            B::HasAllKeys => two.map(|[map, keys]| format!("{} | reject('in', {map}) | list == []", self.texts(keys))),
            B::HasAnyKey => two.map(|[map, keys]| format!("{} | select('in', {map}) | list != []", self.texts(keys))),
            B::HasAllEntries => {
                two.map(|[all, wanted]| format!("{wanted} | reject('in', {}) | list == []", entries(all)))
            }
            B::HasAnyEntry => {
                two.map(|[all, wanted]| format!("{wanted} | select('in', {}) | list != []", entries(all)))
            }
            B::Length => one.map(|[a]| format!("{a} | length")),
            B::Concat => {
                let first = args.first()?;
                let texts: Vec<String> = terms.iter().map(|term| self.text(term)).collect();
                let joined = format!("[{}] | join", texts.join(", "));
                if has_text {
                    return Some(joined);
                }
                let is_list = format!("{first} is sequence and {first} is not string and {first} is not mapping");
                Some(format!("[{}] | sum(start=[]) if {is_list} else {joined}", args.join(", ")))
            }
            B::Join => {
                let (list, separator) = args.split_first()?;
                Some(format!("none if none in {list} else {} | join({})", self.texts(list), separator.join("")))
            }
            B::Token => token(call, &args),
            B::Union => Some(format!("[{}] | sum(start=[]){distinct}", args.join(", "))),
            B::Intersection => {
                let (first, others) = args.split_first()?;
                let filters: String = others.iter().map(|other| format!(" | select('in', {other})")).collect();
                Some(format!("{first}{filters}{distinct}"))
            }
            B::Sum => (!args.is_empty()).then(|| format!("[{}] | sum", args.join(", "))),
            B::Product => (!args.is_empty()).then(|| args.join(" * ")),
            B::Difference => infix("-"),
            B::Quotient => two.map(|[a, b]| format!("{a} / {}", nonzero(b))),
            B::Remainder => two.map(|[a, b]| format!("({a} | abs) % ({} | abs) * (-1 if {a} < 0 else 1)", nonzero(b))),
            B::Round => one.map(|[a]| format!("({a} // 1 + (1 if {a} % 1 > 0.5 else 0)) | int")),
            B::Floor => one.map(|[a]| format!("({a} // 1) | int")),
            B::Ceil => one.map(|[a]| format!("(-(-{a} // 1)) | int")),
            B::For | B::Item | B::Keep | B::Total | B::Min | B::Max | B::Avg | B::Any | B::All | B::Sort => None,
            B::Keys | B::Values | B::Merge | B::Without | B::Coalesce | B::Now | B::Shift | B::Elapsed => None,
        }
    }

    /// The map of keys and values that take turns, less the pairs in which either is unset.
    fn map(&mut self, terms: &[Term]) -> String {
        let pair = |pair: &[Term]| format!("[{}, {}, {}]", self.text(&pair[0]), pair[1].code, pair[0].code);
        let pairs: Vec<_> = terms.chunks_exact(2).map(pair).collect();
        let set = format!("[{}] | rejectattr(1, 'none') | rejectattr(2, 'none') | list", pairs.join(", "));
        let set = self.assign(&set).code;
        format!("dict({set} | map('first') | zip({set} | map(attribute=1)))")
    }

    /// A variable with the text of each entry of a list.
    fn texts(&mut self, list: &str) -> String {
        let all = self.assign("[]").code;
        _ = write!(self.code, "{{% for v in {list} or [] %}}{{% set _ = {all}.append(text(v)) %}}{{% endfor %}}");
        all
    }
}

/// Python splits at one separator, so the others become the first. That needs them as a constant.
fn token(call: &Call, args: &[&str]) -> Option<String> {
    let [text, _, index] = args else { return None };
    let mut separators = call.args[1].as_literal()?.as_str()?.chars().map(|it| string(&it.to_string()));
    let first = separators.next()?;
    let unified: String = separators.map(|other| format!(".replace({other}, {first})")).collect();
    let parts = format!("{text}{unified}.split({first})");
    let failure = fault("token has no part at that index");
    Some(format!("{parts}[{index}] if 0 <= {index} < {parts} | length else {failure}"))
}
