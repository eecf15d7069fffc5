//! Learns what each tool skips: puts one fault at a time into a small file that the tool accepts, and
//! sees whether it still does.

use std::path::Path;

use super::DIALECTS;
use super::tools::Tool;
use crate::measure::End;
use crate::shapes::{self, Dialect, Files, Lookup};
use crate::{Outcome, markdown};

/// A name, the valid file's kind, the text to replace in it once, and its replacement.
type Fault = (&'static str, Lookup, &'static str, &'static str);

const FAULTS: &[Fault] = &[
    ("Unknown node type", Lookup::Name, "type: App", "type: Absent"),
    ("Unknown property", Lookup::Name, "port: 2000", "port: 2000\n        absent: 1"),
    ("Required property left out", Lookup::Name, "        port: 2000\n", ""),
    ("Value of the wrong type", Lookup::Name, "port: 5432", "port: high"),
    ("Unknown scalar unit", Lookup::Name, "1 GB", "1 XB"),
    ("Value that breaks a constraint", Lookup::Name, "port: 2000", "port: 80"),
    ("Input that breaks a constraint downstream", Lookup::Name, "default: gold", "default: tin"),
    ("Function that names no input", Lookup::Name, "get_input: tier", "get_input: absent"),
    ("Function that names no property", Lookup::Name, "[db_0, name]", "[db_0, absent]"),
    ("Function of the wrong type", Lookup::Name, "[db_0, name]", "[engine_0, port]"),
    ("Target that does not exist", Lookup::Name, "database: db_0", "database: absent"),
    ("Target of the wrong type", Lookup::Name, "database: db_0", "database: vm_0"),
    ("Node filter that nothing passes", Lookup::Filter, "name: store_0", "name: other"),
];

/// What one tool does with each of the [`FAULTS`] in one dialect.
pub struct Column {
    heading: String,
    verdicts: Vec<&'static str>,
}

/// A column for each dialect that each tool reads. The tables of times show those that it does not.
pub fn run(tools: &[Tool], inputs: &Path) -> Outcome<Vec<Column>> {
    let mut columns = Vec::new();
    for dialect in DIALECTS {
        eprintln!("probing TOSCA {dialect}");
        for tool in tools {
            columns.extend(probe(tool, dialect, &inputs.join(dialect.to_string()))?);
        }
    }
    Ok(columns)
}

fn probe(tool: &Tool, dialect: Dialect, inputs: &Path) -> Outcome<Option<Column>> {
    let job = |name: &str, files: Files| {
        shapes::write(&inputs.join(name.to_lowercase().replace(' ', "-")), &files).map(|file| tool.job(&file))
    };
    if job("valid", valid(dialect, Lookup::Name))?.run()?.0 != End::Status(0) {
        return Ok(None);
    }
    let reads_filters = job("valid with filters", valid(dialect, Lookup::Filter))?.run()?.0 == End::Status(0);
    let verdict = |fault @ &(name, lookup, ..): &Fault| {
        if lookup == Lookup::Filter && !reads_filters {
            return Ok("refuses a valid one");
        }
        let job = job(name, broken(dialect, fault))?;
        Ok(match job.run()?.0 {
            End::Status(0) if job.output()?.to_lowercase().contains("warning") => "warns",
            End::Status(0) => "skips",
            End::Status(1) => "finds",
            End::Status(_) | End::Signal => "crashes",
            End::TimedOut => "hangs",
        })
    };
    let verdicts = FAULTS.iter().map(verdict).collect::<Outcome<Vec<_>>>()?;
    if !verdicts.contains(&"finds") {
        return Err(
            format!("`{}` finds no fault in TOSCA {dialect}, so its times would mean nothing", tool.name).into()
        );
    }
    Ok(Some(Column { heading: format!("`{}`, {dialect}", tool.name), verdicts }))
}

fn valid(dialect: Dialect, lookup: Lookup) -> Files {
    shapes::cells(8, dialect, lookup)
}

fn broken(dialect: Dialect, &(_, lookup, text, replacement): &Fault) -> Files {
    valid(dialect, lookup).into_iter().map(|(name, file)| (name, file.replacen(text, replacement, 1))).collect()
}

pub fn print(columns: &[Column]) {
    markdown::heading(&["Fault"].into_iter().chain(columns.iter().map(|column| &*column.heading)).collect::<Vec<_>>());
    for (position, &(name, ..)) in FAULTS.iter().enumerate() {
        let verdicts = columns.iter().map(|column| column.verdicts[position]);
        markdown::row(&[name].into_iter().chain(verdicts).collect::<Vec<_>>());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fault_changes_its_file() {
        for dialect in DIALECTS {
            for fault @ &(name, lookup, ..) in FAULTS {
                assert!(broken(dialect, fault) != valid(dialect, lookup), "{name} in {dialect}");
            }
        }
    }
}
