//! Completes inside `$( … )`: what can start or follow an operand, and the segments of paths.

use scarpia_grammar::keynames::{Key, Shape, TypeKind};
use scarpia_grammar::yaml::Node;
use scarpia_grammar::{Code, Dialect};

use super::draft::is_name_character;
use super::{Completion, CompletionKind, Spot, choices, keywords, literally};
use crate::editor::{Inspection, SymbolKind};
use crate::report::MARK;

/// What the grammar of expressions allows at some point.
struct Position {
    follows_operand: bool,
    /// `not` binds loosely, so it cannot follow a comparison or arithmetic.
    takes_not: bool,
    /// The `then` or `else` that the nearest `if` lacks, unless a bracket has to close first.
    awaited: Option<&'static str>,
}

impl Position {
    /// At the end of the start of an expression, which need not parse.
    fn after(text: &str) -> Self {
        let mut follows_operand = false;
        let mut takes_not = true;
        let mut awaited = Vec::new();
        let mut rest = text.trim_start();
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '"' | '\'' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
                _ if first != '-' && is_name_character(first) => {
                    rest.find(|c| !is_name_character(c) && c != '.').unwrap_or(rest.len())
                }
                _ => first.len_utf8(),
            };
            let token = &rest[..length];
            if matches!(token, "then" | "else" | ")" | "]") {
                awaited.pop();
            }
            match token {
                "if" => awaited.push(Some("then")),
                "then" => awaited.push(Some("else")),
                "(" | "[" => awaited.push(None),
                _ => {}
            }
            takes_not = matches!(token, "if" | "then" | "else" | "and" | "or" | "not" | "(" | "[" | "," | ":");
            let ends_operand = first.is_alphanumeric() || "_\"')]}".contains(first);
            follows_operand = ends_operand && !takes_not && !matches!(token, "in" | "for");
            rest = rest[length..].trim_start();
        }
        Self { follows_operand, takes_not, awaited: awaited.pop().flatten() }
    }
}

impl Inspection<'_> {
    pub(super) fn in_expression(&self, spot: &Spot<'_>) -> Vec<Completion> {
        let path = spot.word.path.unwrap_or_default();
        match path {
            _ if spot.word.is_in_string() => return self.compared_values(),
            "" => {
                let quote = spot.word.free_quote();
                let quoted = |item: Completion| Completion::new(format!("{quote}{}{quote}", item.label), item.kind);
                let values = self.compared_values().into_iter().filter(|item| !item.label.contains(['"', '\'', '\\']));
                return values.map(quoted).chain(self.bare_words(spot)).collect();
            }
            "nodes." => return self.node_templates(),
            "inputs." => return self.inputs(),
            _ => {}
        }
        let (mut items, goes_on) = self.reached();
        let Some((cursor, _)) = self.resolved.observed.reached.as_ref().filter(|_| goes_on) else { return items };
        items.extend(self.own_to_relationship());
        if path.ends_with(".attributes.") {
            items.retain(|item| item.kind == CompletionKind::Symbol(SymbolKind::Attribute));
        } else if !path.ends_with(".properties.") {
            let is_link = self.graph().is_link(cursor);
            items.extend(keywords(["target", "source", "capability"].into_iter().filter(|_| is_link)));
            let layout = self.graph().layout_at(cursor).unwrap_or_default();
            let sections = [
                ("requirements", layout.requirements.is_empty()),
                ("capabilities", layout.capabilities.is_empty()),
                ("interfaces", layout.interfaces.is_empty()),
                ("artifacts", layout.artifacts.is_empty()),
                ("properties", layout.properties.is_empty()),
                ("attributes", layout.attributes.is_empty()),
            ];
            items.extend(keywords(sections.into_iter().filter(|(_, is_empty)| !is_empty).map(|(word, _)| word)));
        }
        items
    }

    /// The states or the valid values of what a string is compared with.
    pub(super) fn compared_values(&self) -> Vec<Completion> {
        let is_value = |code: &Code| matches!(code, Code::InvalidTransition | Code::ImpossibleComparison);
        let mut values: Vec<&str> =
            self.offered.iter().filter(|(code, _)| is_value(code)).map(|(_, value)| value.as_str()).collect();
        values.sort_unstable();
        choices(values)
    }

    /// A variable over a requirement stands for the target. Right after it, the relationship's names can follow too.
    fn own_to_relationship(&self) -> Vec<Completion> {
        let is_before_mark = |usage: Node<'_>| {
            let rest = usage.document().source().text().get(usage.range().end..);
            rest.and_then(|rest| rest.strip_prefix('.')).is_some_and(|rest| rest.starts_with(MARK))
        };
        let found = self.variables.iter().find(|(usage, _)| is_before_mark(*usage));
        let variable = found.and_then(|(_, name)| self.resolved.observed.variables.get(name));
        let Some(layout) = variable.and_then(|variable| variable.relationship.as_ref()) else { return Vec::new() };
        let members = [Key::Attributes, Key::Properties].map(|section| self.section_of(layout, section)).concat();
        members.into_iter().chain(keywords(["target", "source", "capability"])).collect()
    }

    /// A word that continues no path.
    fn bare_words(&self, spot: &Spot<'_>) -> Vec<Completion> {
        let is_value = spot.scalar_shape() != Shape::Path;
        let position = Position::after(spot.word.expression_before());
        if position.follows_operand {
            let types = if spot.word.follows_number() { self.visible_types(TypeKind::Data) } else { Vec::new() };
            let units = types.into_iter().flat_map(|(_, id)| self.units(id, ""));
            let before = spot.word.expression_before();
            let is_in_list =
                spot.dialect >= Dialect::Scarpia1_1 && before.matches('[').count() > before.matches(']').count();
            let clause =
                is_in_list.then_some(if before.split_whitespace().any(|word| word == "for") { "if" } else { "for" });
            return units
                .chain(keywords(position.awaited.into_iter().chain(["and", "or", "in"]).chain(clause)))
                .collect();
        }
        let is_under =
            |keys: &[Key]| spot.path.iter().any(|step| step.keyname().is_some_and(|key| keys.contains(&key)));
        let relationship_types = Key::Types(TypeKind::Relationship);
        let is_link = is_under(&[relationship_types, Key::RelationshipTemplates, Key::Requirements]);
        let starts = [
            ("self", true),
            ("event", is_value && is_under(&[Key::Handlers, Key::Triggers])),
            ("value", is_under(&[Key::Validation])),
            ("source", is_link),
            ("target", is_link),
            ("inputs", is_value),
            ("nodes", true),
        ];
        let mut items: Vec<_> =
            keywords(starts.into_iter().filter(|(_, is_there)| *is_there).map(|(word, _)| word)).collect();
        items.extend(keywords(spot.word.clauses().iter().map(|clause| clause.name)));
        if is_value {
            let call =
                |item: Completion| Completion { snippet: Some(format!("{}($1)", literally(&item.label))), ..item };
            let is_keyword = |item: &Completion| matches!(item.label.as_str(), "value" | "and" | "or" | "not");
            items.extend(keywords(
                ["if", "true", "false", "null"].into_iter().chain(position.takes_not.then_some("not")),
            ));
            items.extend(self.functions(spot).into_iter().filter(|item| !is_keyword(item)).map(call));
        }
        items
    }
}
