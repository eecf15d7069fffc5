//! Finds the type or function that a user names, or says which ones may be meant.

use scarpia_compiler::internal::profile::listed;
use scarpia_grammar::nearest;

use super::{Item, Reference};

impl Reference<'_> {
    /// `wanted` is a name or the last parts of one, and may have `KIND/` before it.
    pub(super) fn find(&self, wanted: &str) -> Result<Item, String> {
        let items = self.sorted_items();
        let is_named = |item: Item, name: &str| self.labels[&item] == name || self.name(item) == name;
        let ends_so =
            |item: Item, name: &str| self.name(item).strip_suffix(name).is_some_and(|rest| rest.ends_with('.'));
        // In Simple Profile, `Compute` is short for `tosca.nodes.Compute` and not for `tosca.nodes.Abstract.Compute`.
        let is_short_for = |item: Item, name: &str| {
            let parts = self.name(item).strip_prefix("tosca.").and_then(|rest| rest.split_once('.'));
            parts.is_some_and(|(_, short)| short == name)
        };
        for test in [&is_named as &dyn Fn(Item, &str) -> bool, &is_short_for, &ends_so] {
            let fits = |item: &Item| {
                test(*item, wanted) || self.after_kind(*item, wanted).is_some_and(|name| test(*item, name))
            };
            match items.iter().copied().filter(fits).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Ok(only),
                ref several => return Err(format!("`{wanted}` is ambiguous; write one of {}", self.choices(several))),
            }
        }
        Err(self.unknown(wanted, &items))
    }

    fn after_kind<'w>(&self, item: Item, wanted: &'w str) -> Option<&'w str> {
        wanted.strip_prefix(self.kind(item))?.strip_prefix('/')
    }

    /// Each as a user can write it.
    fn choices(&self, items: &[Item]) -> String {
        let is_shared =
            |item: &Item| self.labels.iter().any(|(other, label)| other != item && *label == self.labels[item]);
        let spelled = |item: &Item| {
            let label = &self.labels[item];
            if is_shared(item) { format!("{}/{label}", self.kind(*item)) } else { label.clone() }
        };
        // A long list is cut short, so only its start is spelled.
        let names: Vec<String> = items.iter().take(16).map(spelled).collect();
        listed(names.iter().map(String::as_str))
    }

    fn unknown(&self, wanted: &str, items: &[Item]) -> String {
        let name = wanted.rsplit('/').next().unwrap_or(wanted);
        let last_part = |item: &Item| self.name(*item).rsplit('.').next().unwrap_or_default();
        let near = nearest(name, items.iter().map(|item| self.name(*item)));
        let near = near.or_else(|| nearest(name, items.iter().map(last_part)));
        let folded = name.to_lowercase();
        let is_close = |item: &Item| match near {
            Some(near) => self.name(*item) == near || last_part(item) == near,
            None => !folded.is_empty() && self.name(*item).to_lowercase().contains(&folded),
        };
        let close: Vec<Item> = items.iter().copied().filter(is_close).collect();
        match close.len() {
            0 => format!("there is no type `{wanted}`; with no type, this command lists them all"),
            1 => format!("there is no type `{wanted}`; did you mean {}?", self.choices(&close)),
            _ => format!("there is no type `{wanted}`; did you mean one of {}?", self.choices(&close)),
        }
    }
}
