//! Checks one definition against its table of keynames.

use super::Checker;
use crate::keynames::{Entity, Key, Keyname, Shape};
use crate::yaml::{Kind, Node, flag};
use crate::{Code, Diagnostic, Dialect, NEEDS_1_1, is_near_miss, nearest};

impl Checker<'_> {
    pub(super) fn entity(&mut self, id: u32, entity: Entity, owner: u32) -> u32 {
        if entity == Entity::Activity
            && let Some(call) = self.named_action(id)
        {
            return call;
        }
        let id =
            if entity == Entity::Trigger && !self.is_strict() { self.simple_profile_trigger(id, owner) } else { id };
        let node = self.node(id);
        if node.kind() == Kind::Invalid {
            return id;
        }
        if let Some(row) = entity.shorthand(self.dialect).filter(|row| is_short(node, entity, row)) {
            let checked = self.shape(id, &row.shape, owner);
            self.document.nodes[checked as usize].flags |= flag::SHORT;
            return checked;
        }
        match (node.kind(), entity) {
            (Kind::Map, Entity::Import) if let Some(import) = self.named_import(node) => {
                return self.entity(import, entity, owner);
            }
            (Kind::Map, Entity::Artifact) if let Some(artifact) = self.named_artifact(node) => {
                return self.entity(artifact, entity, owner);
            }
            (Kind::Map, Entity::HandlerEvent) if node.get("for").is_some() && node.get("when").is_none() => {
                let message = "`for` says how long the condition under `when` must hold, and there is no `when`";
                return self.reject(id, Diagnostic::new(Code::WrongShape, node.span(), message));
            }
            (Kind::Map, Entity::HandlerEvent) if node.get("for").is_some() && node.entries().len() == 2 => {
                self.keys(id, entity, owner);
            }
            (Kind::List, Entity::HandlerEvent) if self.dialect < Dialect::Scarpia1_1 => {
                let diagnostic =
                    Diagnostic::new(Code::WrongShape, node.span(), "`event` needs one event, but this is a list");
                return self.reject(id, diagnostic.help(NEEDS_1_1));
            }
            (Kind::Map, Entity::Activity | Entity::HandlerEvent) if node.entries().len() != 1 => {
                let message = format!("{} has exactly one key, but this has {}", entity.noun(), node.entries().len());
                return self.reject(id, Diagnostic::new(Code::WrongShape, node.span(), message));
            }
            (Kind::Null, Entity::Activity | Entity::HandlerEvent | Entity::Import) => {
                return self.wrong_shape(id, owner, entity.noun());
            }
            (Kind::Map, _) => self.keys(id, entity, owner),
            (Kind::Null, _) => {}
            // ETSI packages write an operation that does nothing as an empty list.
            (Kind::List, _) if node.items().is_empty() && !self.is_strict() => {}
            _ => return self.wrong_shape(id, owner, &format!("{}, which is a map", entity.noun())),
        }
        self.required_keys(id, entity, owner);
        id
    }

    fn keys(&mut self, id: u32, entity: Entity, owner: u32) {
        let dialect = self.dialect;
        for slot in self.slots(id).step_by(2) {
            let key = self.document.children[slot];
            let name = self.node(key).text();
            let known = entity
                .table()
                .iter()
                .find(|row| row.name == name && row.dialects.contains(dialect) && !name.is_empty());
            let Some((meaning, shape)) =
                known.map(|row| (row.key, row.shape)).or_else(|| self.odd_key(id, key, entity))
            else {
                continue;
            };
            self.document.nodes[key as usize].key = Some(meaning);
            let value = self.node(self.document.children[slot + 1]);
            if value.is_null() && self.null_value(key, shape, entity) {
                continue;
            }
            self.report_if_unread(id, key, meaning, owner);
            if meaning == Key::Inputs
                && matches!(entity, Entity::InterfaceAssignment | Entity::OperationAssignment)
                && !self.is_strict()
            {
                self.mark_assigned_inputs(self.document.children[slot + 1]);
            }
            self.child(slot + 1, &shape, key);
            if meaning == Key::Set {
                self.lower_written_entries(self.document.children[slot + 1]);
            }
            if (meaning, entity) == (Key::Metadata, Entity::File) {
                self.template_metadata(self.document.children[slot + 1]);
            }
            if matches!(meaning, Key::Metadata | Key::DslDefinitions) && self.is_strict() {
                self.omitted_values(self.document.children[slot + 1]);
            }
            if meaning == Key::DslDefinitions && self.is_strict() {
                self.report_missing_anchors(self.document.children[slot + 1]);
            }
        }
    }

    fn omitted_values(&mut self, map: u32) {
        let omitted = self.document.node(map).entries().filter(|(_, value)| value.is_omitted());
        self.diagnostics.extend(omitted.map(|(key, _)| {
            Diagnostic::new(Code::EmptySection, key.span(), format!("`{}` has no value", key.text()))
                .help("give it one, or remove it")
        }));
    }

    /// Whether a null needs no further check.
    fn null_value(&mut self, key: u32, shape: Shape, entity: Entity) -> bool {
        let is_section =
            matches!(shape, Shape::List(_) | Shape::Map(_) | Shape::NamedList(_) | Shape::Metadata | Shape::Entity(_));
        if self.is_strict() && is_section && matches!(entity, Entity::File | Entity::Service) {
            let key = self.node(key);
            let diagnostic = Diagnostic::new(Code::EmptySection, key.span(), format!("`{}` is empty", key.text()));
            self.diagnostics.push(diagnostic.help("fill it in, or remove it"));
            return true;
        }
        match shape {
            Shape::Name(_) | Shape::OneOrList(Shape::Entity(Entity::HandlerEvent)) => false,
            Shape::Entity(inner) => {
                !matches!(inner, Entity::HandlerEvent | Entity::Emit | Entity::OperationCall | Entity::WorkflowCall)
            }
            _ => is_section || !self.is_strict(),
        }
    }

    /// A key that is not in this dialect's table. Gives what it is taken for, if anything.
    #[cold]
    fn odd_key(&mut self, map: u32, key: u32, entity: Entity) -> Option<(Key, Shape)> {
        let map = self.node(map);
        let key = self.node(key);
        let name = key.text();
        let dialect = self.dialect;
        if key.kind() == Kind::Invalid {
            return None;
        }
        let home = nearest_home(entity, name, dialect);
        // To the older dialects such a key is as unknown as it has always been, but for the hint.
        let later = home.filter(|(_, home)| *home == Dialect::Scarpia1_1).map(|(row, _)| row);
        if let Some((row, home)) = home.filter(|_| later.is_none()) {
            if entity == Entity::Repository && row.key == Key::Inert {
                let message = format!("{} has no `{name}`, and Scarpia does not use it", dialect.title());
                self.diagnostics.push(Diagnostic::new(Code::IgnoredKeyname, key.span(), message).help("remove it"));
                return None;
            }
            let is_operation = entity.bare_operation().is_some() && row.key == Key::Attributes && !self.is_strict();
            if !is_operation {
                let (diagnostic, is_read) = foreign_keyname(key, row, home, entity, dialect);
                self.diagnostics.push(diagnostic);
                return (is_read && row.key != Key::Inert).then_some((row.key, row.shape));
            }
        }
        let unwritten = entity.keynames(dialect).filter(|row| map.get(row.name).is_none());
        let meant = nearest(name, unwritten.clone().map(|row| row.name));
        let slip = unwritten.clone().find(|row| Some(row.name) == meant && is_near_miss(name, row.name));
        if let Some(operation) = entity.bare_operation().filter(|_| slip.is_none() && key.as_name().is_some()) {
            if self.is_strict() {
                let message = format!("{} lists the operation `{name}` under `operations`", dialect.title());
                self.diagnostics.push(Diagnostic::new(Code::ForeignKeyname, key.span(), message));
            }
            return Some((Key::BareOperation, Shape::Entity(operation)));
        }
        // Published profiles carry keynames of their own tools.
        let is_in_profile =
            dialect == Dialect::Tosca2_0 && self.document.root().is_some_and(|root| root.get("profile").is_some());
        // Metadata can hold `scarpia.sensitive` and `scarpia.mutability`, which do more than inform.
        let has_settings =
            map.get(name).is_some_and(|value| value.entries().any(|(key, _)| key.text().starts_with("scarpia.")));
        let is_error = match slip {
            Some(row) => !row.key.only_informs() || has_settings,
            None => self.is_strict() && !is_in_profile,
        };
        let shown = if key.is_scalar() { format!("`{name}`") } else { key.describe().to_owned() };
        let mut diagnostic =
            Diagnostic::new(Code::UnknownKeyname, key.span(), format!("{shown} is not a keyname of {}", entity.noun()))
                .suggest(name, unwritten.map(|row| row.name))
                .error_if(is_error);
        if let Some(row) = later.filter(|_| slip.is_none()) {
            diagnostic.fix = None;
            diagnostic = diagnostic.help(match row.key {
                Key::Protect | Key::MovedFrom => {
                    format!("{NEEDS_1_1}; other files say it as `scarpia.{name}` under `metadata`")
                }
                _ => NEEDS_1_1.to_owned(),
            });
        }
        if diagnostic.help.is_none() {
            let names: Vec<&str> = entity.keynames(dialect).map(|row| row.name).collect();
            diagnostic = diagnostic.note(format!("its keynames are `{}`", names.join("`, `")));
        }
        self.diagnostics.push(diagnostic);
        // Reading on as if it were mended keeps one mistake to one error.
        slip.filter(|row| is_error && row.key != Key::Inert).map(|row| (row.key, row.shape))
    }

    fn required_keys(&mut self, id: u32, entity: Entity, owner: u32) {
        let dialect = self.dialect;
        for row in entity.table().iter().filter(|row| row.is_required && row.dialects.contains(dialect)) {
            let is_set = self.node(id).entry(row.key).is_some_and(|(_, value)| !value.is_null());
            let is_needless = row.key == Key::Target && entity == Entity::Step && self.only_inlines(id);
            if !is_set && !is_needless {
                let message = format!("{} needs `{}`", entity.noun(), row.name);
                let at = if self.node(owner).key().is_some() && !self.node(id).is_null() {
                    self.first_line(id)
                } else {
                    owner
                };
                let mut diagnostic = Diagnostic::new(Code::MissingKeyname, self.node(at).span(), message).note(row.doc);
                // OpenStack's tools take the action from the policy's type.
                if entity == Entity::Trigger && dialect < Dialect::Simple1_3 {
                    diagnostic = diagnostic.tolerated(Code::NonstandardDefinition);
                }
                self.diagnostics.push(diagnostic);
            }
        }
    }

    /// Whether a step does nothing that needs a target. Simple Profile's own example then leaves it out.
    fn only_inlines(&self, step: u32) -> bool {
        let step = self.node(step);
        !self.is_strict()
            && step.field(Key::Requirement).is_none()
            && step.field(Key::Condition).is_none()
            && step.list(Key::Action).next().is_some()
            && step.list(Key::Action).all(|activity| activity.entry(Key::Inline).is_some())
    }

    fn first_line(&self, id: u32) -> u32 {
        self.node(id).entries().next().map_or(id, |(key, _)| key.id)
    }

    /// The import under `- NAME: …`, a form of Simple Profile.
    fn named_import(&self, node: Node<'_>) -> Option<u32> {
        self.sole_named_value(node, Entity::Import).filter(|_| !self.is_strict())
    }

    /// The artifact under `- NAME: { file: … }`, which some files write among an implementation's dependencies.
    fn named_artifact(&self, node: Node<'_>) -> Option<u32> {
        self.sole_named_value(node, Entity::Artifact)
            .filter(|&id| !self.is_strict() && self.node(id).get("file").is_some())
    }

    fn sole_named_value(&self, node: Node<'_>, entity: Entity) -> Option<u32> {
        let (name, value) = node.entries().next().filter(|_| node.entries().len() == 1)?;
        let is_keyname = entity.table().iter().any(|row| row.name == name.text());
        (!is_keyname && !value.is_null()).then_some(value.id)
    }
}

/// The row of that name in the dialect that is nearest to the file's own, with that dialect.
fn nearest_home(entity: Entity, name: &str, dialect: Dialect) -> Option<(&'static Keyname, Dialect)> {
    let homes =
        Dialect::ALL.into_iter().filter_map(|home| Some((entity.keynames(home).find(|row| row.name == name)?, home)));
    homes.min_by_key(|(_, home)| (*home as u8).abs_diff(dialect as u8))
}

/// The finding for a keyname of another dialect, and whether its value can be read all the same.
fn foreign_keyname(
    key: Node<'_>,
    row: &Keyname,
    home: Dialect,
    entity: Entity,
    dialect: Dialect,
) -> (Diagnostic, bool) {
    let title = home.title();
    let message = format!("`{}` is a keyname of {title}, and this file is {}", row.name, dialect.title());
    let diagnostic = Diagnostic::new(Code::ForeignKeyname, key.span(), message);
    if home == Dialect::Scarpia1_0 {
        let help = match row.key {
            Key::Mutability => {
                "write `metadata: { scarpia.mutability: … }`, or use `tosca_definitions_version: scarpia_1_0`"
            }
            Key::Sensitive => {
                "write `metadata: { scarpia.sensitive: \"true\" }`, or use `tosca_definitions_version: scarpia_1_0`"
            }
            _ => "use `tosca_definitions_version: scarpia_1_0`",
        };
        // Passing over `sensitive` with a mere warning would leak the secret.
        return (
            diagnostic.help(help).error_if(!dialect.is_simple_profile() || row.key == Key::Sensitive),
            row.key == Key::Sensitive,
        );
    }
    let is_read = !(dialect.is_simple_profile() && row.shape == Shape::Value);
    let diagnostic =
        if is_read && row.key != Key::Inert { diagnostic } else { diagnostic.note("its value is not read") };
    let diagnostic =
        match entity.keynames(dialect).find(|own| own.key == row.key && !matches!(own.key, Key::Inert | Key::FileFact))
        {
            Some(own) if own.shape == row.shape => diagnostic
                .help(format!("{} calls this `{}`", dialect.title(), own.name))
                .replace(format!("change to `{}`", own.name), key.respelled(own.name))
                .safe_if(is_read),
            Some(own) => {
                diagnostic.help(format!("{} has `{}` for this, with a syntax of its own", dialect.title(), own.name))
            }
            None => diagnostic,
        };
    (diagnostic, is_read)
}

#[inline]
fn is_short(node: Node<'_>, entity: Entity, row: &Keyname) -> bool {
    match (node.kind(), row.shape) {
        (Kind::Null, _) => row.shape == Shape::Value && !node.is_omitted(),
        (Kind::Map, Shape::Value) => {
            (entity == Entity::Parameter && node.is_short()) || !reads_like_definition(node, entity)
        }
        (Kind::Map, _) => false,
        (Kind::List, shape) => matches!(shape, Shape::Value | Shape::Data | Shape::Target),
        _ => true,
    }
}

/// Where a value may stand for a definition, a map could be either.
fn reads_like_definition(node: Node<'_>, entity: Entity) -> bool {
    let is_keyname = |name| entity.table().iter().any(|row| row.name == name);
    let keynames = node.entries().filter(|(key, _)| is_keyname(key.text())).count();
    let count = node.entries().len();
    match entity {
        _ if node.call().is_some() => false,
        Entity::Input => true,
        Entity::Parameter => {
            // An input has no `mapping`, and beside `type` that is a mistake and no data.
            let has_mapping = !node.is_simple_profile() && node.get("type").and(node.get("mapping")).is_some();
            keynames * 2 > count
                || has_mapping
                || node.get("value").is_some_and(|value| value.call().is_some())
                || count == 0
        }
        _ => keynames * 2 >= count || node.get("type").is_some(),
    }
}
