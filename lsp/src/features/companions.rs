//! The files that come with a service: scenarios, inputs files and scarpia.toml. Their names are those of the service.

use scarpia_compiler::Location;
use scarpia_compiler::internal::editor::{
    Completion, CompletionKind, Completions, Cursor, FileChoice, MARK, Occurrence, readable,
};
use scarpia_grammar::route::{Mention, in_inputs_file};
use scarpia_grammar::top_level_value;
use scarpia_grammar::yaml::Node;
use scarpia_project::config_text;

use super::{Document, Query};
use crate::text::Text;
use crate::workspace::{Entry, Role, SETTINGS, beside};

/// Names, with the service in which they are looked up.
pub(super) struct Names {
    pub service: Location,
    pub mentions: Vec<Mention>,
}

fn names_in_scenario(file: &Location, root: Node<'_>) -> Vec<Names> {
    let located = |names: scarpia_simulate::Names| {
        Some(Names { service: beside(file, &names.template)?, mentions: names.mentions })
    };
    scarpia_simulate::names(root).into_iter().filter_map(located).collect()
}

impl Query<'_> {
    /// In an inputs file, or in a scarpia.toml.
    fn mentions_in_given(&self, file: &Location) -> Vec<Mention> {
        let Some(text) = self.workspace.text(file) else { return Vec::new() };
        if file.file_name() == SETTINGS {
            return config_text::mentions(&text.source);
        }
        readable(&text.source).root().map(in_inputs_file).unwrap_or_default()
    }

    /// In all the files that scarpia.toml gives to a service.
    pub(super) fn given_names(&self, entry: &Entry) -> Names {
        let files = if entry.role == Role::Service { self.workspace.given_files(&entry.file) } else { Vec::new() };
        let mentions = files.iter().flat_map(|file| self.mentions_in_given(file)).collect();
        Names { service: entry.file.clone(), mentions }
    }

    /// In a scenario, and in its inputs file.
    pub(super) fn scenario_names(&self, file: &Location, text: &Text) -> Vec<Names> {
        let document = readable(&text.source);
        let Some(root) = document.root() else { return Vec::new() };
        let inputs_file = root.get("inputs_file").and_then(|path| beside(file, path.text()));
        let given = inputs_file.map(|file| self.mentions_in_given(&file)).unwrap_or_default();
        let mut all = names_in_scenario(file, root);
        all.retain(|names| self.workspace.text(&names.service).is_some_and(|text| text.is_tosca()));
        all.iter_mut().for_each(|names| names.mentions.extend(given.iter().cloned()));
        all
    }

    /// A service that takes its values from this file. Each of them must have every name in it.
    pub(super) fn service_given(&mut self, file: &Location) -> Option<Location> {
        let entries = self.workspace.entries(Some(file));
        let real = self.workspace.real(file);
        let by_scenario = |entry: &Entry| {
            let text = entry.text.as_str();
            let inputs_file = beside(&entry.file, top_level_value(text, "inputs_file")?)?;
            beside(&entry.file, top_level_value(text, "template")?)
                .filter(|_| self.workspace.real(&inputs_file) == real)
        };
        let by_settings = self.workspace.services_given(&entries, &real).first().map(|entry| entry.file.clone());
        by_settings.or_else(|| entries.iter().filter(|own| own.role == Role::Scenario).find_map(|own| by_scenario(own)))
    }

    pub(super) fn companion_names_at(&mut self, document: &Document, offset: usize) -> Vec<Occurrence> {
        let all = if self.workspace.role(&document.file, &document.text) == Role::Scenario {
            self.scenario_names(&document.file, &document.text)
        } else {
            let service = self.service_given(&document.file);
            service
                .map(|service| Names { service, mentions: self.mentions_in_given(&document.file) })
                .into_iter()
                .collect()
        };
        let name = document.text.source.name();
        let is_there = |span: &scarpia_compiler::Span| {
            span.file.name() == name && (span.range.start..=span.range.end).contains(&offset)
        };
        let mut found = Vec::new();
        for Names { service, mut mentions } in all {
            mentions.retain(|mention| is_there(&mention.span));
            if !mentions.is_empty() {
                let follow = |seen: &mut scarpia_compiler::internal::editor::Inspection<'_>| {
                    mentions.iter().flat_map(|mention| seen.follow(mention)).collect::<Vec<_>>()
                };
                found.extend(self.inspect(&service, follow));
            }
        }
        found.retain(|own| is_there(&own.usage));
        found
    }

    /// The names that can stand for the mark.
    fn names_for_mark(&mut self, all: Vec<Names>) -> Vec<Completion> {
        let mut items = Vec::new();
        for Names { service, mut mentions } in all {
            mentions.retain(|mention| mention.name.contains(MARK));
            if !mentions.is_empty() {
                items.extend(self.inspect(&service, |seen| {
                    mentions.iter().flat_map(|mention| seen.names_after(&mention.route)).collect::<Vec<_>>()
                }));
            }
        }
        items
    }

    /// While a scenario is being written, naming a service is enough to be one.
    fn may_become_scenario(&self, document: &Document) -> bool {
        let path = top_level_value(document.text.as_str(), "template");
        let template = path.and_then(|path| self.workspace.text(&beside(&document.file, path)?));
        template.is_some_and(|template| scarpia_simulate::is_service(template.as_str()))
            || self.workspace.role(&document.file, &document.text) == Role::Scenario
    }

    /// `None` if the file comes with no service.
    pub(super) fn complete_companion(&mut self, document: &Document, offset: usize) -> Option<Completions> {
        if document.file.file_name() == SETTINGS {
            return Some(self.complete_settings(document, offset));
        }
        if document.text.is_tosca() {
            return None;
        }
        let is_scenario = self.may_become_scenario(document);
        let service = if is_scenario { None } else { Some(self.service_given(&document.file)?) };
        let text = document.text.as_str();
        let Some(cursor) = Cursor::at(text, offset) else { return Some(Completions::default()) };
        let root = cursor.document.root()?;
        let mut found = Completions { range: cursor.range.clone(), ..Completions::default() };
        match service {
            Some(service) => found.items = self.names_for_mark(vec![Names { service, mentions: in_inputs_file(root) }]),
            None => {
                let word = |word: scarpia_simulate::Word| {
                    Completion::new(word.text, CompletionKind::Keyname).described(word.description.as_deref())
                };
                found.items = scarpia_simulate::words_at(root, cursor.offset).into_iter().map(word).collect();
                found.items.extend(self.names_for_mark(names_in_scenario(&document.file, root)));
                let mut paths = scarpia_simulate::templates(root).into_iter().chain(root.get("inputs_file"));
                if paths.any(|path| path.text().contains(MARK)) {
                    let typed = &text[cursor.range.start..offset];
                    let folder = &typed[..typed.rfind('/').map_or(0, |at| at + 1)];
                    found.range.start += folder.len();
                    found.files =
                        document.file.folder().join(folder).map(|folder| FileChoice { folder, is_import: true });
                }
            }
        }
        let mut seen: std::collections::HashSet<String> = cursor.siblings.into_iter().collect();
        found.items.retain(|item| seen.insert(item.label.clone()));
        for item in &mut found.items {
            if cursor.needs_colon {
                item.text = Some(format!("{}: ", item.label));
            } else if cursor.is_quoted {
                item.text = Some(item.label.clone());
            }
        }
        Some(found)
    }
}
