//! Lowers the constraints, node filters and conditions of Simple Profile.

use std::ops::Range;

use super::{Callee, Lowered};
use crate::check::Checker;
use crate::keynames::{Legacy, Referent};
use crate::yaml::{Kind, flag};
use crate::{Code, Diagnostic, is_near_miss};

/// The constraints of Simple Profile.
#[rustfmt::skip]
pub const OPERATORS: [&str; 12] = [
    "equal", "greater_than", "greater_or_equal", "less_than", "less_or_equal", "in_range", "valid_values", "length",
    "min_length", "max_length", "pattern", "schema",
];

impl Checker<'_> {
    pub(crate) fn lower_legacy(&mut self, id: u32, language: Legacy) -> u32 {
        let range = self.node(id).range();
        let clauses = match language {
            Legacy::Constraints => {
                if self.node(id).kind() == Kind::Map {
                    let message = "`constraints` needs a list, but this is a map";
                    let diagnostic = Diagnostic::new(Code::NonstandardShape, self.node(id).span(), message);
                    self.diagnostics.push(diagnostic.help("start each constraint with `- `"));
                }
                self.constraints(id, Callee::Named("value"), &[])
            }
            Legacy::NodeFilter => self.node_filter(id, None),
            Legacy::Conditions => {
                let this = self.word("SELF", range.clone());
                self.conditions(id, &[this])
            }
        };
        self.call(Lowered::AllOf, range, &clauses)
    }

    fn word(&mut self, text: &str, range: Range<usize>) -> u32 {
        self.document.push_text(Kind::String, flag::VERBATIM, range, text)
    }

    fn call<'n>(&mut self, callee: impl Into<Callee<'n>>, range: Range<usize>, args: &[u32]) -> u32 {
        self.document.push_call(callee, range.clone(), range, args)
    }

    fn items(&self, id: u32) -> Vec<u32> {
        self.node(id).one_or_many().map(|item| item.id).collect()
    }

    /// The entries of a map, or of a list of maps. Anything else in their place is reported.
    fn clauses(&mut self, id: u32, wanted: &str) -> Vec<(u32, u32)> {
        for item in self.items(id) {
            let item = self.node(item);
            if !matches!(item.kind(), Kind::Map | Kind::Invalid) {
                let message = format!("this should be {wanted}, but it is {}", item.describe());
                self.diagnostics.push(Diagnostic::new(Code::WrongShape, item.span(), message));
            }
        }
        self.node(id).named_items().map(|(key, value)| (key.id, value.id)).collect()
    }

    /// One call for each constraint, on the value that the function `subject` gives.
    fn constraints(&mut self, id: u32, subject: Callee<'_>, subject_args: &[u32]) -> Vec<u32> {
        let mut calls = Vec::new();
        for item in self.items(id) {
            // In a list, a value with no operator means `equal`.
            if item != id && self.node(item).as_name().is_some() {
                let range = self.node(item).range();
                let subject = self.call(subject, range.clone(), subject_args);
                calls.push(self.call("equal", range, &[subject, item]));
                continue;
            }
            for (key, value) in self.clauses(item, "a constraint, such as `less_than: 5`") {
                calls.extend(self.constraint(key, value, subject, subject_args));
            }
        }
        calls
    }

    fn constraint(&mut self, key: u32, value: u32, subject: Callee<'_>, subject_args: &[u32]) -> Option<u32> {
        let key = self.node(key);
        let bound = self.node(value);
        let name_range = key.range();
        let range = key.range().start..bound.range().end.max(key.range().end);
        let Some(operator) = OPERATORS.into_iter().find(|operator| *operator == key.text()) else {
            let is_slip = OPERATORS.iter().any(|operator| *operator != "schema" && is_near_miss(key.text(), operator));
            let diagnostic =
                Diagnostic::new(Code::UnknownKeyname, key.span(), format!("`{}` is not a constraint", key.text()))
                    .note(format!("the constraints are `{}`", OPERATORS.join("`, `")));
            self.diagnostics.push(diagnostic.suggest(key.text(), OPERATORS).error_if(is_slip));
            return None;
        };
        if operator == "schema" {
            let message = "Scarpia does not check a value against a `schema`";
            self.diagnostics.push(Diagnostic::new(Code::IgnoredKeyname, key.span(), message));
            return None;
        }
        let subject_range = subject_args.last().map_or(name_range.clone(), |&name| self.node(name).range());
        let mut subject = self.call(subject, subject_range, subject_args);
        let function = match operator {
            "in_range" => Callee::Lowered(Lowered::InRange),
            "pattern" => Callee::Lowered(Lowered::Pattern),
            "length" => Callee::Named("equal"),
            "min_length" => Callee::Named("greater_or_equal"),
            "max_length" => Callee::Named("less_or_equal"),
            same => Callee::Named(same),
        };
        if operator.ends_with("length") {
            subject = self.call("length", name_range.clone(), &[subject]);
        }
        Some(self.document.push_call(function, name_range, range, &[subject, value]))
    }

    /// Constraints, or a bare value that the subject must equal.
    fn constraints_or_value(&mut self, name: u32, id: u32, subject: Callee<'_>, subject_args: &[u32]) -> Vec<u32> {
        let node = self.node(id);
        if node.one_or_many().all(|item| item.kind() == Kind::Map && item.call().is_none()) {
            return self.constraints(id, subject, subject_args);
        }
        let range = self.node(name).range().start..node.range().end;
        let subject = self.call(subject, self.node(name).range(), subject_args);
        vec![self.call("equal", range, &[subject, id])]
    }

    /// The filter of a node, or of its capability of that name or type.
    fn node_filter(&mut self, id: u32, capability: Option<u32>) -> Vec<u32> {
        let mut calls = Vec::new();
        for (key, value) in self.clauses(id, "a map with `properties` or `capabilities`") {
            match self.node(key).text() {
                "properties" => {
                    for (name, constraints) in self.clauses(value, "a property with its constraints") {
                        let path: Vec<u32> = capability.into_iter().chain([name]).collect();
                        calls.extend(self.constraints_or_value(name, constraints, Lowered::Candidate.into(), &path));
                    }
                }
                "capabilities" if capability.is_none() => {
                    for (name, filter) in self.clauses(value, "a capability with its filter") {
                        self.mention(name, Referent::Capability);
                        calls.extend(self.node_filter(filter, Some(name)));
                    }
                }
                other => {
                    let message = format!("`{other}` is not a keyname of a node filter");
                    let diagnostic = Diagnostic::new(Code::UnknownKeyname, self.node(key).span(), message);
                    let diagnostic = diagnostic.suggest(other, ["properties", "capabilities"]);
                    let is_slip = diagnostic.fix.is_some();
                    self.diagnostics.push(diagnostic.error_if(is_slip));
                }
            }
        }
        calls
    }

    /// Condition clauses on the attributes of the entity that `path` leads to.
    fn conditions(&mut self, id: u32, path: &[u32]) -> Vec<u32> {
        let node = self.node(id);
        if node.named_items().next().is_none() || node.entries().any(|(key, _)| is_metric_keyname(key.text())) {
            let inner = node.get("constraint").filter(|inner| inner.kind() == Kind::List).map(|inner| inner.id);
            // The standard gives such a condition no subject, so it goes to the orchestrator as it is.
            return match inner {
                Some(inner) => {
                    self.report_keys_beside(id, inner);
                    self.conditions(inner, path)
                }
                None => vec![self.call(Lowered::Opaque, self.node(id).range(), &[id])],
            };
        }
        let mut calls = Vec::new();
        for (key, value) in self.clauses(id, "a condition") {
            let range = self.node(key).range().start..self.node(value).range().end;
            match self.node(key).text() {
                "and" | "assert" => {
                    let inner = self.conditions(value, path);
                    calls.push(self.call(Lowered::AllOf, range, &inner));
                }
                operator @ ("or" | "not") => {
                    // `not` holds when its clauses do not all hold.
                    let is_not = operator == "not";
                    let inner = self.conditions(value, path);
                    let joined = self.call(if is_not { Lowered::AllOf } else { Lowered::AnyOf }, range.clone(), &inner);
                    calls.push(if is_not { self.call("not", range, &[joined]) } else { joined });
                }
                operator if OPERATORS.contains(&operator) => calls.push(self.call(Lowered::Opaque, range, &[id])),
                _ => {
                    let inner =
                        self.constraints_or_value(key, value, Callee::Named("get_attribute"), &[path, &[key]].concat());
                    calls.push(self.call(Lowered::AllOf, range, &inner));
                }
            }
        }
        calls
    }

    /// Beside `constraint`, only the keys that a trigger has taken for its own are read.
    fn report_keys_beside(&mut self, condition: u32, constraint: u32) {
        for (key, value) in self.document.node(condition).entries() {
            if value.id != constraint && key.key().is_none() {
                let message = format!("`{}` has no effect beside `constraint`", key.text());
                self.diagnostics.push(Diagnostic::new(Code::IgnoredKeyname, key.span(), message));
            }
        }
    }
}

fn is_metric_keyname(name: &str) -> bool {
    matches!(
        name,
        "constraint" | "period" | "evaluations" | "method" | "granularity" | "threshold" | "comparison_operator"
    )
}
