//! `scarpia query`: finds nodes, and prints them as a table or as JSON.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use scarpia_compiler::{Code, Diagnostic, SourceFile};
use scarpia_grammar::Limits;
use scarpia_query::bind::ErrorKind;
use scarpia_query::query::{Mistake, Query, QueryError, Row, Window};
use scarpia_query::table::table;
use scarpia_query::{Graph, Reader, view};

use crate::report::Reporter;
use crate::{Failure, Shared, output, service};

const EXAMPLES: &str = "\
Examples:
  scarpia query service.yaml --type Database --select self.version
  scarpia query snapshot.json --where 'self.interfaces.Health.status != \"up\"'
  scarpia query service.yaml --dependents-of db --format json";

/// Find nodes by type, condition, group or dependency
///
/// A node matches if it passes every filter. An expression needs no `$( )`, and `self` is the node. On a snapshot, it
/// sees the observed values.
#[derive(Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("dependency").multiple(true)))]
pub struct Arguments {
    /// A TOSCA file, a CSAR, a compiled IR or a snapshot
    path: PathBuf,
    /// Nodes of this type, or of one derived from it
    #[arg(long = "type", value_name = "TYPE")]
    type_name: Option<String>,
    /// Nodes for which this expression is true
    #[arg(long = "where", value_name = "EXPR")]
    condition: Option<String>,
    /// Members of this group
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Nodes that depend on this node, or on an instance of this template
    #[arg(long, value_name = "NODE", group = "dependency")]
    dependents_of: Option<String>,
    /// Nodes that this node, or an instance of this template, depends on
    #[arg(long, value_name = "NODE", group = "dependency")]
    dependencies_of: Option<String>,
    /// Count a dependency only if no other node stands between
    #[arg(long, requires = "dependency")]
    direct: bool,
    /// Show this expression's value for each node; may be repeated
    #[arg(long, value_name = "EXPR")]
    select: Vec<String>,
    /// How to print the nodes
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    shared: Shared,
}

#[derive(ValueEnum, Clone, Copy)]
enum Format {
    Table,
    Json,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let Arguments { path, type_name, condition, group, dependents_of, dependencies_of, direct, select, format, shared } =
        arguments;
    let query = Query { type_name, group, dependents_of, dependencies_of, direct, condition, select };
    let graph = Graph::new(service::load(&path, &shared)?.into());
    let mut reader = Reader::new(&graph);
    let answer = match query.run(&mut reader, Window::default()) {
        Ok(answer) => answer,
        Err(QueryError::TimedOut) => return Err(Failure::CannotRun("the query takes too long".into())),
        Err(QueryError::Mistakes(mistakes)) => {
            let diagnostics: Vec<_> = mistakes.into_iter().map(diagnostic).collect();
            let _ = Reporter::new(&shared.reporting, &[path]).print(&diagnostics, &Limits::default());
            // The service is fine and an argument is not, and the user has been told why.
            std::process::exit(2)
        }
    };
    let printed = match format {
        Format::Table => output::print(&table(&reader, &answer.rows, &query.select)),
        Format::Json => output::write(None, |out| write_json(out, &mut reader, &answer.rows, &query.select)),
    };
    let is_for_people = shared.reporting.message_format == crate::shared::MessageFormat::Human;
    for (count, what) in [(answer.undecided, "condition"), (answer.uncounted, "count")] {
        if count > 0 && is_for_people {
            let nodes = if count == 1 { "node is" } else { "nodes are" };
            let _ = writeln!(
                io::stderr(),
                "note: {count} {nodes} left out: the {what} needs a value that only run time has"
            );
        }
    }
    crate::exit(printed)
}

/// One node a line, so that a large answer is never whole in memory.
fn write_json(out: &mut dyn Write, reader: &mut Reader, rows: &[Row], select: &[String]) -> io::Result<()> {
    for (position, row) in rows.iter().enumerate() {
        out.write_all(if position == 0 { b"[\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &view::matched(reader, row, select))?;
    }
    out.write_all(if rows.is_empty() { b"[]\n" } else { b"\n]\n" })
}

/// The option stands in for a file, and its value for the file's text.
fn diagnostic(Mistake { parameter, text, error }: Mistake) -> Diagnostic {
    let code = match (error.kind, parameter) {
        (ErrorKind::Syntax, _) => Code::ExpressionSyntax,
        (ErrorKind::UnknownFunction, _) => Code::UnknownFunction,
        (ErrorKind::TypeMismatch, _) => Code::TypeMismatch,
        (ErrorKind::Fault, _) => Code::EvaluationFailed,
        (_, "where" | "select") => Code::InvalidPath,
        (_, "type") => Code::UnknownType,
        _ => Code::UnknownTemplate,
    };
    let span = SourceFile::new(format!("--{}", parameter.replace('_', "-")), text).span(error.range);
    let diagnostic = Diagnostic::new(code, span, error.message).error_if(true);
    error.help.into_iter().fold(diagnostic, Diagnostic::help)
}
