//! Resolves artifacts and implementations: where each file is, and its digest.

mod local_file;

use super::Evaluator;
use super::context::Context;
use crate::declare::Artifact;
use crate::declare::Layout;
use crate::declare::Miss;
use crate::declare::Namespace;
use crate::location::split_scheme;
use crate::location::without_credentials;
use crate::plain::description;
use crate::plain::metadata;
use crate::report::at;
use crate::resolve::instances::Cursor;
use scarpia_grammar::Code;
use scarpia_grammar::keynames::Key;
use scarpia_grammar::keynames::TypeKind;
use scarpia_grammar::yaml::Kind;
use scarpia_grammar::yaml::Node;
use scarpia_ir as ir;
use scarpia_ir::Map;
use scarpia_ir::Mutability;
use scarpia_ir::Text;
use scarpia_ir::build;

impl<'a> Evaluator<'a> {
    pub fn artifact(&mut self, definition: &Artifact<'a>, this: &Cursor<'a>) -> ir::Artifact {
        let Artifact { key, body, .. } = *definition;
        let mut artifact = self.artifact_file(definition);
        let with_file = definition.body_with(Key::File);
        let has_file = with_file.is_short() || with_file.entry(Key::File).is_some();
        // In TOSCA 2.0 the shape check asks for it.
        if !has_file && key.is_simple_profile() && body.kind() != Kind::Invalid {
            let place = if key == body { body.entries().next().map_or(body, |(first, _)| first) } else { key };
            self.report.add(at(Code::MissingKeyname, place, "an artifact needs `file`"));
        }
        let stated = definition.body_with(Key::Type).entry(Key::Type).map(|(_, name)| name);
        if stated.is_none() && key != body && !key.is_simple_profile() && body.kind() != Kind::Invalid {
            self.report.add(at(Code::MissingKeyname, key, format!("artifact `{}` needs `type`", key.text())));
        }
        let type_id = stated.and_then(|name| self.model.resolve_type(TypeKind::Artifact, name, &mut self.report));
        if let Some(id) = type_id {
            artifact.type_id = Some(self.names.use_type(id));
            artifact.properties = self.artifact_properties(definition, &self.model[id].layout, Context::new(this));
        }
        if let Some(file) = definition.field(Key::File).filter(|file| file.call().is_some()) {
            let typed = self.check_as(file, crate::declare::TypeId::STRING, Context::new(this));
            match typed.constant() {
                Some(known) => artifact.file = without_credentials(&known.to_text()).into(),
                None => {
                    let mut slot = self.names.slot_of(&typed.schema, Some(&typed));
                    slot.mutability = Some(if typed.traits.mutable.is_some() {
                        Mutability::Mutable
                    } else {
                        Mutability::Configurable
                    });
                    artifact.properties.insert("file", slot);
                }
            }
        }
        artifact.description = description(definition.body_with(Key::Description));
        artifact.metadata = metadata(definition.body_with(Key::Metadata));
        artifact
    }

    fn artifact_properties(
        &mut self,
        definition: &Artifact<'a>,
        layout: &Layout<'a>,
        cx: Context<'_, 'a>,
    ) -> Map<ir::Slot> {
        let Artifact { key, body, .. } = *definition;
        let given = body.field(Key::Properties);
        let mut meant = Vec::new();
        for (name, _) in body.section(Key::Properties) {
            match layout.properties.get(name.text()) {
                Some(property) => self.report.refer(name, property.key),
                // A type that declares none says nothing about them, as with a data type.
                None if layout.properties.is_empty() => {
                    let message = format!("{} declares no properties, so these are left out", self.model.title(layout));
                    self.report.add(at(
                        Code::IgnoredKeyname,
                        body.entry(Key::Properties).map_or(name, |(key, _)| key),
                        message,
                    ));
                }
                None => meant.extend(self.unknown_property(layout, given.unwrap_or(body), name, cx)),
            }
        }
        let (mut slots, mut missing) = (Vec::new(), Vec::new());
        for (position, (name, property)) in layout.properties.iter().enumerate() {
            let written = definition.bodies().flat_map(|body| body.section(Key::Properties)).find(|(key, value)| {
                key.text() == name && !(value.is_null() && self.null_means_unset(*value, property))
            });
            let written = written.filter(|(key, value)| self.may_assign(*key, *value, property, cx));
            let typed = written
                .map(|(_, value)| value)
                .or(property.preset())
                .map(|value| self.check_value(value, property, cx));
            missing
                .extend((typed.is_none() && property.is_required && !meant.contains(&position)).then_some(&**property));
            self.names.use_schema(&property.schema);
            let mut slot = self.names.slot_of(&property.schema, typed.as_ref());
            let inferred = if typed.is_some_and(|typed| typed.traits.mutable.is_some()) {
                Mutability::Mutable
            } else {
                Mutability::Configurable
            };
            slot.mutability = Some(property.mutability.map_or(inferred, |(declared, _)| declared));
            slots.push((name, slot));
        }
        if !missing.is_empty() {
            self.report.add(self.missing_properties(key, "this artifact", &missing, body, &["properties"]));
        }
        slots.into_iter().collect()
    }

    /// What an artifact's definition says of its file.
    pub(super) fn artifact_file(&mut self, definition: &Artifact<'a>) -> ir::Artifact {
        // A template's body may be laid over different types, through an alias or a copy.
        let is_alone = definition.bodies().count() == 1;
        if let Some(known) = self.known.artifact_files.get(&definition.body).filter(|_| is_alone) {
            return known.clone();
        }
        let text = |key| definition.text(key).map(Text::from);
        let mut artifact =
            build!(ir::Artifact { version: text(Key::ArtifactVersion), deploy_path: text(Key::DeployPath) });
        if let Some((key, checksum)) = definition.body_with(Key::Checksum).entry(Key::Checksum) {
            let algorithm = definition.text(Key::ChecksumAlgorithm);
            if algorithm.is_none() && !key.is_simple_profile() {
                self.report.add(at(
                    Code::MissingKeyname,
                    key,
                    "with `checksum`, an artifact needs `checksum_algorithm`",
                ));
            }
            let algorithm = algorithm.unwrap_or("unknown").to_lowercase().replace(['-', '_', ' '], "");
            artifact.digest =
                checksum.as_name().map(|checksum| format!("{algorithm}:{}", checksum.trim().to_lowercase()).into());
        }
        if let Some(file) = definition.file().filter(|file| file.as_name().is_some_and(|name| !name.is_empty())) {
            artifact.file = without_credentials(file.text()).into();
            match definition.field(Key::Repository) {
                Some(name) => artifact.repository = self.repository(name),
                None if split_scheme(file.text()).is_none() => self.locate_artifact(definition, file, &mut artifact),
                None => {}
            }
        }
        if is_alone {
            self.known.artifact_files.insert(definition.body, artifact.clone());
        }
        artifact
    }

    fn repository(&mut self, name: Node<'a>) -> Option<Text> {
        let (scopes, file) = (&self.model.scopes, self.model.scopes.file_of(name));
        let anywhere = || {
            scopes.all_named(Namespace::Repository, name.text()).first().copied().filter(|_| name.is_simple_profile())
        };
        let found = match scopes.find(file, Namespace::Repository, name.text()) {
            Ok(found) => found,
            Err(_) if let Some(found) = anywhere() => found,
            Err(Miss::Hidden) => return self.report.hide(name),
            Err(_) => {
                let diagnostic = at(Code::UnknownRepository, name, format!("there is no repository `{}`", name.text()));
                self.unknown_name(
                    Context::new(&Cursor::Nowhere),
                    diagnostic,
                    name.text(),
                    scopes.names_in(&[file], Namespace::Repository),
                );
                return None;
            }
        };
        self.report.refer(name, found.key);
        let id = self.names.qualified_name(Namespace::Repository, found.key);
        let url = without_credentials(found.body.field_or_short(Key::Url).map_or("", Node::text)).into();
        self.names.repositories.insert(
            id.clone(),
            build!(ir::Repository { url, description: description(found.body), metadata: metadata(found.body) }),
        );
        Some(id)
    }

    pub fn implementation(&mut self, body: Node<'a>, this: &Cursor<'a>) -> ir::Implementation {
        let primary = body.field_or_short(Key::Primary).map(|primary| self.implementation_file(primary, this));
        let dependencies =
            body.list(Key::Dependencies).map(|dependency| self.implementation_file(dependency, this)).collect();
        let timeout =
            body.field(Key::Timeout).and_then(Node::as_integer).and_then(|seconds| u64::try_from(seconds).ok());
        build!(ir::Implementation { primary, dependencies, timeout, host: body.field_text(Key::Host).map(Text::from) })
    }

    /// A string is the name of one of the entity's artifacts, or else a file.
    fn implementation_file(&mut self, file: Node<'a>, this: &Cursor<'a>) -> ir::Artifact {
        let named = self
            .graph
            .layout_at(&self.graph.whole(this))
            .filter(|_| file.is_short())
            .and_then(|layout| layout.artifacts.get(file.text()).cloned());
        match named {
            Some(named) => {
                self.report.refer(file, named.key);
                self.artifact(&named, this)
            }
            None => self.artifact(&Artifact::new(file, file), this),
        }
    }
}
