//! Rewrites types, and the properties, capabilities, requirements and artifacts in them.

use scarpia_compiler::Code;
use scarpia_compiler::internal::survey::Base;
use scarpia_grammar::Dialect;
use scarpia_grammar::keynames::{Entity, Key, TypeKind};
use scarpia_grammar::yaml::{Kind, Node};

use super::{Definition, Entry, Rewriter};
use crate::loosen::CountRange;
use crate::names::Normative;
use crate::text::{Term, quoted};

fn range_term(range: CountRange) -> Term {
    let max = range.max.map_or("UNBOUNDED".to_owned(), |max| max.to_string());
    Term::list([Term::text(range.min.to_string()), Term::text(max)])
}

impl<'a> Rewriter<'_, 'a> {
    pub(super) fn complete_type(&mut self, definition: Definition<'a>) {
        let Definition { key, body, entity, .. } = definition;
        if !self.facts.types.contains_key(&key) {
            return;
        }
        if entity == Entity::InterfaceType {
            self.group_operations(body);
        }
        let parent = self.parent_of(definition);
        // In Simple Profile, a type with no parent derives from the root of its kind.
        if let Some(parent) = parent.filter(|_| body.entry(Key::DerivedFrom).is_none()) {
            let name = self.type_term(parent);
            self.editor.add_first(key, body, "derived_from", name);
        }
        let is_sound = !self.facts.model[self.facts.types[&key]].layout.is_incomplete;
        if entity == Entity::DataType && is_sound && parent.is_none() && body.entry(Key::Properties).is_none() {
            self.editor.add(key, body, "properties", Term::map([]));
        }
        self.add_mapped_requirements(definition);
    }

    fn add_mapped_requirements(&mut self, node_type: Definition<'a>) {
        let mut added = Vec::new();
        let loosening = self.plan.loosening;
        for lacking in loosening.requirements.get(&node_type.key).into_iter().flatten() {
            let name = lacking.name.text();
            if self.gives_way(lacking.name, &format!("`{}` defines `{name}` now", node_type.key.text())) {
                added.push(Term::entry(name, self.type_term(lacking.capability)));
            }
        }
        self.add_requirements(node_type, added);
    }

    /// Adds to the `requirements` of a node type or a node template.
    pub(super) fn add_requirements(&mut self, owner: Definition<'a>, added: Vec<Term>) {
        match owner.body.entry(Key::Requirements) {
            _ if added.is_empty() => {}
            Some((key, list)) => self.editor.add_items(key, list, added),
            None => self.editor.add(owner.key, owner.body, "requirements", Term::list(added).tall()),
        }
    }

    pub(super) fn type_version(&mut self, version: Node<'a>) {
        let text = version.text();
        if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.editor.replace(version.range(), &quoted(&format!("{text}.0")));
        }
        self.quote(version);
    }

    pub(super) fn metadata(&mut self, entry: Entry<'a>) {
        if entry.value.kind() != Kind::Map {
            return self.set_aside(entry, "it must be a map");
        }
        for (key, value) in entry.value.entries().filter(|(_, value)| value.is_omitted()) {
            self.editor.set_value(key, value, Term::text("null"));
        }
    }

    /// Whether a definition has a type that is neither a list nor a map.
    pub(super) fn has_no_parts(&self, definition: Node<'a>) -> bool {
        let other = definition.field(Key::Type).and_then(|name| self.plan.loosening.types.get(&name));
        let other = other.filter(|_| self.plan.loosens).map(|id| self.facts.model[*id].base);
        other.or(self.facts.stated(definition)).is_some_and(|base| !matches!(base, Base::List | Base::Map | Base::Any))
    }

    pub(super) fn default(&mut self, entry: Entry<'a>) {
        let value = entry.value;
        let is_empty = match value.kind() {
            Kind::String => value.text().is_empty(),
            Kind::List | Kind::Map => value.items().is_empty() && value.entries().len() == 0,
            _ => false,
        };
        let source = value.document().source();
        let is_placeholder = is_empty
            && self.facts.survey.findings.iter().any(|found| {
                found.code == Code::NonstandardValue
                    && found.span.range == value.range()
                    && found.span.file.name() == source.name()
            });
        if is_placeholder {
            return self.set_aside(entry, "it is empty, and stands for no default");
        }
        self.value(value);
    }

    /// Only in the refinement of a property does Simple Profile's `value` rule out another.
    pub(super) fn fixed_value(&mut self, entry: Entry<'a>, owner: Definition<'a>) {
        self.value(entry.value);
        let stays = match owner.entity {
            Entity::Property => self.facts.refinements.contains(&owner.key),
            entity => entity == Entity::Parameter && owner.parent == Entity::Service,
        };
        if stays {
            return;
        }
        self.editor.rename(entry.key, "default");
        if let Some((key, value)) = owner.body.entry(Key::Default).filter(|(_, value)| !value.is_null()) {
            self.visited.insert(key);
            self.set_aside(Entry { key, value }, "`value` takes its place");
        }
    }

    /// Simple Profile files declare an operation's input a string, and pass a list or a map as it is.
    pub(super) fn passes_structure_as_string(&self, input: Node<'a>) -> bool {
        let Some(value) = input.field(Key::Value).or(input.field(Key::Default)) else { return false };
        let is_structure = match value.call() {
            Some(_) => matches!(self.facts.result(value), Some(Base::List | Base::Map | Base::Record | Base::Range)),
            None => matches!(value.kind(), Kind::List | Kind::Map) && self.facts.expected(value) == Some(Base::Any),
        };
        is_structure && input.field_text(Key::Type) == Some("string")
    }

    /// A property, an input, or a parameter of an operation.
    pub(super) fn complete_parameter(&mut self, definition: Definition<'a>) {
        let Definition { key, body, entity, parent } = definition;
        if body.is_short() {
            // TOSCA 2.0 would fix a value that stands alone.
            let is_default = match entity {
                Entity::Property => body.dialect() < Some(Dialect::Simple1_3),
                _ => entity == Entity::Input || parent != Entity::Service,
            };
            if is_default && !body.is_null() {
                self.editor.wrap(key, body, "default");
            }
            return;
        }
        let stated = body.field(Key::Required);
        let makes_it_required = stated.map_or(!self.facts.refinements.contains(&key), |it| it.as_bool() == Some(true));
        if makes_it_required
            && self.plan.loosening.optional.contains(&key)
            && self.gives_way(key, &format!("`{}` is optional now", key.text()))
        {
            match stated {
                Some(stated) => self.editor.replace(stated.range(), "false"),
                None => self.editor.add(key, body, "required", Term::text("false")),
            }
        }
    }

    /// Simple Profile files also write one integer for both bounds, and bounds in quotes.
    pub(super) fn count_range(&mut self, Entry { key, value }: Entry<'a>) {
        let Some([low, high]) = value.items().exactly() else { return };
        if low == high {
            return self.editor.set_value(key, value, Term::list([Term::text(low.text()), Term::text(low.text())]));
        }
        for bound in [low, high].into_iter().filter(|bound| bound.kind() == Kind::Integer) {
            self.respell(bound, bound.text());
        }
    }

    pub(super) fn capability_occurrences(&mut self, entry: Entry<'a>) {
        match entry.value.items().exactly() {
            Some([low, high]) if matches!(low.text(), "0" | "1") && high.text() == "UNBOUNDED" => {
                self.editor.remove(entry.key, entry.value);
            }
            _ => self.set_aside(entry, "TOSCA 2.0 does not limit how many relationships target a capability"),
        }
    }

    /// The default range is `[ 1, 1 ]` in Simple Profile, and `[ 0, UNBOUNDED ]` in TOSCA 2.0.
    pub(super) fn complete_requirement(&mut self, Definition { key, body, .. }: Definition<'a>) {
        let Some(&requirement) = self.facts.requirements.get(&key) else { return };
        let scopes = &self.facts.model.scopes;
        let wider = self.plan.loosening.ranges.get(&key).copied();
        let wider = wider.filter(|_| self.gives_way(key, &format!("`{}` has a wider range now", key.text())));
        // The profile has other ranges than the types that it stands for.
        let is_of_profile = |earlier| self.plan.names.normative == Normative::Profile && scopes.is_builtin(earlier);
        let has_default = requirement.range_at.is_none() && requirement.keys.iter().skip(1).all(is_of_profile);
        let Some(range) = wider.or(has_default.then_some(CountRange { min: 1, max: Some(1) })) else { return };
        match body.entry(Key::CountRange).filter(|(_, written)| !written.is_null()) {
            Some((name, written)) => self.editor.set_value(name, written, range_term(range)),
            None if body.is_short() => {
                self.lengthen(Entry { key, value: body }, "capability", "count_range", range_term(range))
            }
            None => self.editor.add(key, body, "count_range", range_term(range)),
        }
    }

    /// Turns the short notation, which stands for `keyname`, into a map with one more entry.
    fn lengthen(&mut self, short: Entry<'a>, keyname: &str, other: &str, other_value: Term) {
        let edited = self.editor.take(short.value.range()).text();
        let is_safe_in_flow = !edited.contains([',', '[', ']', '{', '}', '\n']);
        let value = if is_safe_in_flow { Term::text(edited) } else { Term::string(short.value.text()) };
        let entries = [(keyname.to_owned(), value), (other.to_owned(), other_value)];
        self.editor.set_value(short.key, short.value, Term::map(entries).tall());
    }

    pub(super) fn artifact_file(&mut self, file: Node<'a>) {
        match file.as_name() {
            Some(path) => {
                self.artifacts.push(path);
                self.quote(file);
            }
            None => self.value(file),
        }
    }

    /// In Simple Profile, a template's artifact that lacks `type` or `file` adds to that of its node type.
    /// In TOSCA 2.0 it replaces that one, so it gets the rest written out. Says whether this is such an artifact.
    fn complete_partial_artifact(&mut self, key: Node<'a>, body: Node<'a>) -> bool {
        let Some(&earlier) = self.facts.extended_artifacts.get(&key) else { return false };
        if earlier.is_short() {
            if body.entry(Key::File).is_none() {
                self.editor.add(key, body, "file", Term::string(earlier.text()));
            }
            return false;
        }
        for (name, value) in earlier.entries() {
            let is_lacking = name.key().is_some_and(|meaning| body.entry(meaning).is_none());
            let type_id =
                self.facts.survey.find_type(TypeKind::Artifact, value).filter(|_| name.key() == Some(Key::Type));
            // The text of another file cannot be written out here, and the comparison tells what is missing then.
            let term = match type_id {
                _ if !is_lacking => continue,
                Some(id) => self.type_term(id),
                None if std::ptr::eq(value.document(), key.document()) => self.term(value),
                None if value.is_scalar() => Term::string(value.text()),
                None => continue,
            };
            self.editor.add(key, body, name.text(), term);
        }
        true
    }

    /// TOSCA 2.0 needs the type of a node's artifact.
    pub(super) fn complete_artifact(&mut self, Definition { key, body, parent, .. }: Definition<'a>) {
        if parent == Entity::NodeTemplate && self.complete_partial_artifact(key, body) {
            return;
        }
        let is_untyped = body.is_short() || (body.entry(Key::Type).is_none() && body.entry(Key::File).is_some());
        let file_type = self.facts.model.normative_type(TypeKind::Artifact, "tosca.artifacts.File");
        let Some(file_type) = file_type.filter(|_| is_untyped && parent != Entity::Implementation) else { return };
        let name = self.type_term(file_type);
        if body.is_short() {
            return self.lengthen(Entry { key, value: body }, "file", "type", name);
        }
        self.editor.add(key, body, "type", name);
    }
}
