//! The first page of help, which lists the commands by who uses them.

use std::ffi::OsString;

use clap::{Command, CommandFactory};

use crate::commands::Cli;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Write a service", &["init", "check", "fmt", "simulate", "upgrade", "explain", "lsp"]),
    ("Publish a profile", &["doc", "breaking"]),
    ("Build and deploy", &["compile", "plan", "csar", "import", "render", "observe", "apply"]),
    ("Look at a graph", &["query", "graph", "serve"]),
    ("Build an orchestrator", &["engine", "verify", "schema"]),
    ("Set up a shell", &["completions"]),
];

/// What parses a command line whose first argument is that word.
pub fn command(first_word: Option<&OsString>) -> Command {
    let command = Cli::command();
    if first_word.is_some_and(|word| command.find_subcommand(word).is_some()) {
        return command;
    }
    let command = Cli::described_command();
    let style = *command.get_styles().get_header();
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{style}{title}:{style:#}\n");
        for inner in names.iter().filter_map(|name| command.find_subcommand(name)) {
            list += &format!("  {:<13}{}\n", inner.get_name(), inner.get_about().cloned().unwrap_or_default());
        }
        list.push('\n');
    }
    let options = format!("{style}Options:{style:#}\n{{options}}");
    command.help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"))
}
