//! Goes far past each limit, and shows how long Scarpia takes to say so, and in how much memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use scarpia_grammar::Limit;

use crate::Outcome;
use crate::markdown;
use crate::measure::Job;
use crate::ratio::quartiles;
use crate::shapes::{self, Files, repeat, single};

const TYPES: &str = "tosca_definitions_version: tosca_2_0
capability_types: {Port: {}}
relationship_types: {Uses: {}}
node_types:
  Box:
    properties: {any: {type: list, required: false}}
    capabilities: {port: Port}
    requirements: [{peer: {capability: Port, relationship: Uses}}]
service_template:
  node_templates:
";

pub fn report(binary: &Path) -> Outcome<()> {
    markdown::heading(&["Limit", "Input", "Time to the error", "Peak memory"]);
    for &limit in Limit::ALL {
        let folder = tempfile::tempdir()?;
        let (what, entry) = write_input(limit, folder.path())?;
        let command = if limit == Limit::IrSize { "verify" } else { "compile" };
        let job = Job::new(binary, &[command], &entry);
        if !job.output()?.contains(&format!("--limit {}=NUMBER", limit.name())) {
            return Err(format!("the error does not say how to raise `{}`", limit.name()).into());
        }
        let costs = [job.cost(1)?, job.cost(1)?, job.cost(1)?];
        markdown::row(&[
            format!("`{}`", limit.name()),
            what.to_owned(),
            markdown::time(quartiles(&costs, |cost| cost.seconds).median),
            format!("{:.0} MB", quartiles(&costs, |cost| cost.bytes).median / 1e6),
        ]);
    }
    Ok(())
}

fn write_input(limit: Limit, folder: &Path) -> io::Result<(&'static str, PathBuf)> {
    let text = |what, files: Files| Ok((what, shapes::write(folder, &files)?));
    let nodes = |what, nodes: &str| text(what, single(format!("{TYPES}{nodes}")));
    let value = |what, value: &str| nodes(what, &format!("    a: {{type: Box, properties: {{any: [{value}]}}}}\n"));
    let padded = |what, name, start: &str| {
        let (what, file) = text(what, vec![(name, start.to_owned())])?;
        File::options().write(true).open(&file)?.set_len(2 << 30)?;
        Ok((what, file))
    };
    match limit {
        Limit::FileSize => padded("a template of 2 GiB", "main.yaml".into(), TYPES),
        Limit::IrSize => padded("an IR of 2 GiB", "ir.json".into(), r#"{"ir_version": "1.0", "#),
        Limit::Nesting => value("a million brackets", &"[".repeat(1_000_000)),
        Limit::AliasExpansion => {
            let levels = repeat(12, |i| format!(", &a{} [{}]", i + 1, format!("*a{i} , ").repeat(10)));
            value("aliases for 10¹² values", &format!("&a0 x{levels}"))
        }
        Limit::ArchiveSize => Ok(("a tar.gz of 2 GiB of zeros", write_archive(folder, 32, 64 << 20)?)),
        Limit::ArchiveEntries => Ok(("a tar.gz of 200,000 files", write_archive(folder, 200_000, 0)?)),
        Limit::Imports => text("40,000 imports", shapes::files(40_000)),
        Limit::Instances => text("a `count` of two billion", shapes::count(2_000_000_000)),
        Limit::Relationships => nodes(
            "10,000 nodes, each with 10,000 relationships",
            "    a: {type: Box, count: 10000, requirements: [{peer: {node: a, count: 10000}}]}\n",
        ),
        Limit::ValueSize => {
            let twice = |i: usize| format!("{{$get_property: [n{i}, any]}}, ").repeat(2);
            let chain = repeat(60, |i| format!("    n{i}: {{type: Box, properties: {{any: [{}]}}}}\n", twice(i + 1)));
            nodes("a list that doubles 60 times", &format!("{chain}    n60: {{type: Box, properties: {{any: []}}}}\n"))
        }
        Limit::ValueChain => text("a chain of 200,000 values", shapes::chain(200_000)),
        Limit::PatternCost => {
            value("exponential backtracking", &format!("{{$matches: [{}, '^(a*)*(?=b)\\1$']}}", "a".repeat(60)))
        }
        Limit::Work => nodes(
            "100,000 nodes that each read them all",
            "    a: {type: Box, count: 100000, properties: {any: [1]}}
    b: {type: Box, count: 100000, properties: {any: {$get_property: [a, ALL, any]}}}\n",
        ),
        Limit::Diagnostics => text("100,000 errors", shapes::errors(100_000)),
    }
}

fn write_archive(folder: &Path, entries: usize, bytes_each: u64) -> io::Result<PathBuf> {
    let path = folder.join("package.tar.gz");
    let mut archive = tar::Builder::new(GzEncoder::new(File::create(&path)?, Compression::fast()));
    for number in 0..entries {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes_each);
        archive.append_data(&mut header, format!("f{number}"), io::repeat(0).take(bytes_each))?;
    }
    archive.into_inner()?.finish()?;
    Ok(path)
}
