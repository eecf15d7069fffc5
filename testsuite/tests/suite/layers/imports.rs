//! Reads the source of a crate, and finds which of its modules names which other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A module or an item, from the root of its crate.
pub type ItemPath = Vec<String>;

pub struct Crate {
    /// For each module, the paths in it as they are written.
    modules: BTreeMap<ItemPath, Vec<ItemPath>>,
}

impl Crate {
    pub fn read(source: &Path) -> Self {
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(source) {
            let file = entry.unwrap().into_path();
            if file.extension().is_some_and(|extension| extension == "rs") {
                let name = file.strip_prefix(source).unwrap().with_extension("");
                let name = name.iter().map(|part| part.to_str().unwrap()).collect::<Vec<_>>().join("/");
                files.push((name, std::fs::read_to_string(&file).unwrap()));
            }
        }
        Self::of(files)
    }

    /// Each file is its name below `src`, with no extension, and its text.
    pub fn of(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut own = Self { modules: BTreeMap::new() };
        for (name, text) in files {
            let parts = name.split('/').filter(|part| *part != "mod" && name != "lib" && name != "main");
            own.scan(&parts.map(String::from).collect(), text.parse().unwrap());
        }
        own
    }

    fn scan(&mut self, module: &ItemPath, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        self.modules.entry(module.clone()).or_default();
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            rest = match rest {
                [TokenTree::Ident(word), TokenTree::Ident(name), TokenTree::Group(body), rest @ ..]
                    if word == "mod" =>
                {
                    self.scan(&[&module[..], &[name.to_string()]].concat(), body.stream());
                    rest
                }
                // `pub(in crate::resolve)` uses nothing.
                [TokenTree::Ident(word), TokenTree::Group(_), rest @ ..] if word == "pub" => rest,
                [TokenTree::Ident(_), ..] => read_paths(rest, Vec::new(), self.modules.get_mut(module).unwrap()),
                [TokenTree::Group(group), rest @ ..] => {
                    self.scan(module, group.stream());
                    rest
                }
                _ => &rest[1..],
            };
        }
    }

    /// Each module with each module that defines something that it names.
    pub fn imports(&self) -> BTreeSet<(ItemPath, ItemPath)> {
        let mut found = BTreeSet::new();
        for (module, paths) in &self.modules {
            for path in paths {
                found.extend(self.home_of(module, path).map(|home| (module.clone(), home)));
            }
        }
        found
    }

    /// The module that defines what a path names, behind any re-export. `None` if it is not of this crate.
    fn home_of(&self, module: &ItemPath, path: &[String]) -> Option<ItemPath> {
        if path.len() < 2 {
            return None;
        }
        let mut home = module.clone();
        for (position, name) in path.iter().enumerate() {
            let child = [&home[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => home.clear(),
                "super" => _ = home.pop(),
                "self" => {}
                _ if self.modules.contains_key(&child) => home = child,
                _ if position == 0 => return None,
                _ if home == *module => break,
                _ => {
                    let mut reexports = self.modules[&home].iter().filter(|other| other.last() == Some(name));
                    return reexports.find_map(|other| self.home_of(&home, other)).or(Some(home));
                }
            }
        }
        Some(home)
    }
}

/// Reads one path, or the paths of one `use` tree, and returns the tokens after it.
fn read_paths<'t>(tokens: &'t [TokenTree], mut path: ItemPath, found: &mut Vec<ItemPath>) -> &'t [TokenTree] {
    match tokens {
        [TokenTree::Ident(name), TokenTree::Punct(first), TokenTree::Punct(second), rest @ ..]
            if first.as_char() == ':' && second.as_char() == ':' =>
        {
            path.push(name.to_string());
            read_paths(rest, path, found)
        }
        [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
            let branches: Vec<TokenTree> = group.stream().into_iter().collect();
            for branch in branches.split(|token| token.to_string() == ",") {
                read_paths(branch, path.clone(), found);
            }
            rest
        }
        [last, rest @ ..] => {
            path.push(last.to_string());
            found.push(path);
            rest
        }
        [] => tokens,
    }
}

#[test]
fn an_import_is_found_however_it_is_written() {
    let files = [
        ("lib", "pub use high::Thing;"),
        ("high/mod", "pub struct Thing;"),
        ("tree", "use crate::{high::{Thing, Other}, tree};"),
        ("reexport", "use crate::Thing;"),
        ("inline", "fn f() { format!(\"{}\", super::high::name()); }"),
        ("quiet", "/// crate::high::Thing\npub(in crate::high) fn f() {} mod tests { use super::*; }"),
    ];
    let imports = Crate::of(files.map(|(name, text)| (name.to_owned(), text.to_owned()))).imports();
    let users: Vec<String> = imports.iter().filter(|(_, to)| to == &["high"]).map(|(from, _)| from.join("/")).collect();
    assert_eq!(users, ["", "inline", "reexport", "tree"]);
}
