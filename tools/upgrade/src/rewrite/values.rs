//! Rewrites values: functions get their `$`, and a literal is written as the type of its place needs it.
//!
//! A value is edited where it stands, or made a term where all around it is written anew. Both follow `literal`
//! and `arguments`.

use scarpia_compiler::internal::survey::Base;
use scarpia_grammar::yaml::{Call, Kind, Node};

use super::Rewriter;
use crate::text::{Term, quoted};

/// Whether a map in a value may be a call.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Value,
    Data,
}

fn is_number_or_boolean(node: Node<'_>) -> bool {
    matches!(node.kind(), Kind::Integer | Kind::Float | Kind::Bool)
}

impl<'a> Rewriter<'_, 'a> {
    /// A field of a data type may have the name of a function.
    fn call_in(&self, value: Node<'a>) -> Option<Call<'a>> {
        let model = self.facts.model;
        let is_field = |call: &Call<'a>| {
            let observed = self.facts.observed(value);
            observed.is_some_and(|it| model[it.expected.type_id].layout.properties.get(call.name).is_some())
        };
        value.call().filter(|call| !is_field(call))
    }

    pub(super) fn value(&mut self, value: Node<'a>) {
        if let Some(call) = self.call_in(value) {
            return self.call(call);
        }
        if value.is_scalar() {
            return self.scalar(value);
        }
        for item in value.items().iter() {
            self.value(item);
        }
        for (key, inner) in value.entries() {
            if !self.visited.insert(key) {
                continue;
            }
            if self.is_unset(value, inner) {
                self.editor.comment_out(key, inner);
                continue;
            }
            self.note_key(value, key);
            self.scalar(key);
            self.value(inner);
        }
        let is_emptied = value.entries().len() > 0 && value.entries().all(|(_, inner)| self.is_unset(value, inner));
        if is_emptied && !value.is_flow() && !self.editor.is_alias(value) {
            self.editor.add_empty_map(value);
        }
    }

    /// In Simple Profile a null leaves a field or an entry out, unless it can hold anything.
    fn is_unset(&self, map: Node<'a>, value: Node<'a>) -> bool {
        value.is_null()
            && matches!(self.facts.expected(map), Some(Base::Map | Base::Record))
            && !matches!(self.facts.expected(value), Some(Base::Any | Base::Nil))
    }

    fn note_key(&mut self, map: Node<'a>, key: Node<'a>) {
        if self.facts.observed(key).is_none() && matches!(self.facts.expected(map), Some(Base::Map | Base::Record)) {
            self.texts.insert(key);
        }
    }

    fn scalar(&mut self, scalar: Node<'a>) {
        self.editor.remove_tag(scalar);
        let Some(text) = self.literal(scalar) else { return };
        // An escape fits into any style of string, also a block of many lines.
        match self.editor.written(scalar).find('$').filter(|_| scalar.text().starts_with('$')) {
            Some(at) => self.editor.insert(scalar.range().start + at, "$"),
            None => self.editor.replace(scalar.range(), &text),
        }
    }

    /// What TOSCA 2.0 needs in the place of a scalar, unless it reads it in the same way.
    fn literal(&self, scalar: Node<'a>) -> Option<String> {
        let text = scalar.as_name()?;
        if text.starts_with('$') {
            return Some(Term::string(&format!("${text}")).in_one_line());
        }
        let observed = self.facts.observed(scalar);
        let read_as = observed.and_then(|observed| observed.typed.constant()?.as_str());
        let expected = if self.texts.contains(&scalar) { Some(Base::String) } else { self.facts.expected(scalar) };
        let is_string = scalar.kind() == Kind::String;
        match expected.unwrap_or(Base::Any) {
            Base::String => is_number_or_boolean(scalar).then(|| quoted(text)),
            Base::Integer | Base::Float => {
                (is_string && observed?.typed.constant().is_some()).then(|| text.trim().to_owned())
            }
            Base::Version | Base::Timestamp => read_as.filter(|meant| !is_string || *meant != text).map(quoted),
            Base::Scalar if is_string => self.with_exact_unit(scalar),
            Base::Boolean => scalar.as_bool().map(|meant| meant.to_string()).filter(|meant| is_string || meant != text),
            _ if scalar.kind() == Kind::Bool => Some(text.to_lowercase()).filter(|meant| meant != text),
            _ => None,
        }
    }

    /// Simple Profile takes a unit in any case, and with no space before it.
    fn with_exact_unit(&self, scalar: Node<'a>) -> Option<String> {
        let units = self.facts.model[self.facts.observed(scalar)?.expected.type_id].units.as_ref()?;
        let text = scalar.text().trim();
        let number = text.trim_end_matches(char::is_alphabetic);
        let written = &text[number.len()..];
        let mut names = units.all.iter().map(|(name, _)| name.as_str());
        let unit =
            names.clone().find(|name| *name == written).or(names.find(|name| name.eq_ignore_ascii_case(written)))?;
        Some(format!("{} {unit}", number.trim_end())).filter(|meant| meant != scalar.text())
    }

    fn call(&mut self, call: Call<'a>) {
        if self.needs_text(call.node) {
            let term = self.term(call.node).in_one_line();
            // The anchor stands before the range, and stays there.
            let anchor = self.editor.anchor_of(call.node).unwrap_or_default();
            return self.editor.replace(call.node.range(), term.trim_start_matches(anchor).trim_start());
        }
        let Some((key, written)) = call.node.entries().next().filter(|(key, _)| self.visited.insert(*key)) else {
            return;
        };
        self.editor.rename(key, &format!("${}", call.name));
        match self.arguments(call) {
            Some(arguments) => self.replace_list(key, written, arguments),
            None => call.args.iter().for_each(|argument| self.value(argument)),
        }
    }

    pub(super) fn replace_list(&mut self, key: Node<'a>, list: Node<'a>, items: Vec<Term>) {
        if list.is_flow() {
            return self.editor.replace(list.range(), &Term::list(items).in_one_line());
        }
        self.editor.set_value(key, list, Term::list(items));
    }

    /// Whether a call gives a number or the like where a string is needed. TOSCA 2.0 converts it only in `$concat`.
    fn needs_text(&self, call: Node<'a>) -> bool {
        self.facts.expected(call) == Some(Base::String) && self.gives_no_string(call)
    }

    fn gives_no_string(&self, call: Node<'a>) -> bool {
        self.facts.result(call).is_some_and(Base::has_plain_text)
    }

    /// The arguments of a call, if they are not those that it has.
    fn arguments(&mut self, call: Call<'a>) -> Option<Vec<Term>> {
        // Simple Profile takes the text of a number for the key of a map. Only an index is checked as a value.
        if call.name.starts_with("get_") && self.facts.observed(call.node).is_some_and(|it| !it.typed.traits.is_invalid)
        {
            let facts = self.facts;
            self.texts
                .extend(call.args.iter().filter(|name| facts.observed(*name).is_none() && call.name != "get_artifact"));
        }
        match call.name {
            "get_property" | "get_attribute" | "get_artifact" => self.path(call.args, None),
            "get_input" => self.input_path(call.args),
            "join" => {
                self.texts.extend(call.args.get(0)?.items().iter());
                None
            }
            "concat" => {
                self.texts.extend(call.args.iter());
                // With no literal string among its arguments, `$concat` takes only strings or only lists.
                let needs_literal = call.args.iter().all(|part| part.call().is_some())
                    && call.args.iter().any(|part| self.gives_no_string(part));
                let parts = call.args.iter().filter(|_| needs_literal).map(|part| self.term(part));
                let parts: Vec<Term> = std::iter::once(Term::string("")).chain(parts).collect();
                needs_literal.then_some(parts)
            }
            "get_operation_output" | "get_nodes_of_type" => {
                self.warn(call.name_node, format!("TOSCA 2.0 has no function `{}`", call.name));
                None
            }
            _ => None,
        }
    }

    /// A value, to be written elsewhere.
    pub(super) fn term(&mut self, value: Node<'a>) -> Term {
        self.term_as(value, Reading::Value)
    }

    /// Data in which nothing is a call, to be written elsewhere.
    pub(super) fn data_term(&mut self, data: Node<'a>) -> Term {
        self.term_as(data, Reading::Data)
    }

    fn term_as(&mut self, value: Node<'a>, reading: Reading) -> Term {
        let is_kept_alias = self.editor.is_alias(value) && self.literal(value).is_none() && !self.needs_text(value);
        if is_kept_alias && reading == Reading::Value {
            self.value(value);
            return Term::text(self.editor.written(value)).at(value.range().start);
        }
        let term = match (self.call_in(value).filter(|_| reading == Reading::Value), value.kind()) {
            (Some(call), _) => self.call_term(call),
            (None, Kind::List) => Term::list(value.items().iter().map(|item| self.term_as(item, reading))),
            (None, Kind::Map) => {
                let mut entries = Vec::new();
                for (key, inner) in value.entries() {
                    if !self.is_unset(value, inner) {
                        self.note_key(value, key);
                        entries.push((self.scalar_term(key).in_one_line(), self.term_as(inner, reading)));
                    }
                }
                Term::map(entries)
            }
            (None, _) => self.scalar_term(value),
        };
        let anchor = self.editor.anchor_of(value).filter(|_| value.is_shared() && !self.editor.is_alias(value));
        let term = term.at(value.range().start).anchored(anchor);
        if self.editor.has_comments(value) { term.tall() } else { term }
    }

    fn scalar_term(&self, scalar: Node<'a>) -> Term {
        let written = self.editor.written(scalar);
        let is_in_quotes = written.starts_with(['"', '\'']) && written.get(1..written.len() - 1) == Some(scalar.text());
        match (self.literal(scalar), scalar.kind()) {
            (Some(text), _) => Term::text(text),
            (None, Kind::String) if is_in_quotes => Term::text(written),
            (None, Kind::String) => Term::string(scalar.text()),
            (None, Kind::Null) => Term::text("null"),
            (None, _) => Term::text(scalar.text()),
        }
    }

    fn call_term(&mut self, call: Call<'a>) -> Term {
        let arguments = match (self.arguments(call), call.node.entries().next()) {
            (Some(arguments), _) => Term::list(arguments),
            (None, Some((_, written))) => self.term(written),
            (None, None) => Term::list([]),
        };
        let term = Term::entry(&format!("${}", call.name), arguments);
        if self.needs_text(call.node) { Term::call("concat", [Term::string(""), term]) } else { term }
    }
}
