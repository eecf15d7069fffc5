//! Compiles every example, and every template that the manual shows, with no finding.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use scarpia_compiler::{Location, Options, SourceError, Sources, compile};
use walkdir::WalkDir;

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn files_under(folder: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(project().join(folder)).sort_by_file_name().into_iter();
    let own = entries.filter_entry(|entry| entry.file_name() != "node_modules").map(Result::unwrap);
    own.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

fn is_template(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("tosca_definitions_version:"))
}

fn faults(title: &str, entry: &Location, sources: &dyn Sources) -> Vec<String> {
    let compilation = compile(entry, sources, &Options::default());
    let found = compilation.diagnostics.iter().map(|found| format!("{}: {}", found.code, found.message));
    let unsound = compilation.ir.iter().flat_map(scarpia_ir::Ir::verify);
    found.chain(unsound.map(|finding| format!("{finding:?}"))).map(|fault| format!("{title}: {fault}")).collect()
}

#[test]
fn examples() {
    let name = |path: &Path| path.strip_prefix(project()).unwrap().to_string_lossy().replace('\\', "/");
    let location = |path: &Path| Location::local(&format!("/{}", name(path)));
    let paths = files_under("examples");
    let files: BTreeMap<Location, Vec<u8>> =
        paths.iter().map(|path| (location(path), fs::read(path).unwrap())).collect();
    let entries: Vec<&PathBuf> = (paths.iter())
        .filter(|path| {
            path.extension().is_some_and(|it| it == "yaml") && is_template(&fs::read_to_string(path).unwrap())
        })
        .collect();
    assert!(entries.len() >= 3, "the examples were not found");
    let all: Vec<String> = entries.iter().flat_map(|path| faults(&name(path), &location(path), &files)).collect();
    assert!(all.is_empty(), "\n{}", all.join("\n"));
}

/// The templates of one page. It shows no artifact, so each has the same stand-in.
struct Page(BTreeMap<Location, Vec<u8>>);

impl Sources for Page {
    fn read(&self, file: &Location) -> Result<Vec<u8>, SourceError> {
        self.0.read(file)
    }

    fn exists(&self, _: &Location) -> bool {
        true
    }

    fn sha256(&self, _: &Location) -> Result<[u8; 32], SourceError> {
        Ok([0; 32])
    }
}

#[test]
fn manual() {
    let (mut count, mut all) = (0, Vec::new());
    // The templates of diagnostics.md are wrong on purpose, and `codes` tests them.
    let is_page = |path: &PathBuf| path.extension().is_some_and(|it| it == "md") && !path.ends_with("diagnostics.md");
    for path in files_under("docs").into_iter().filter(is_page) {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let blocks = text.split("```yaml\n").skip(1).filter_map(|rest| rest.split("```").next());
        // A block that starts with `# NAME.yaml` is a file that the page's other templates can import.
        let named = blocks.filter(|block| is_template(block)).enumerate().map(|(position, block)| {
            let name = block.lines().next().and_then(|line| line.strip_prefix("# ")).filter(|it| it.ends_with(".yaml"));
            (name.map_or(format!("block-{}.yaml", position + 1), str::to_owned), block)
        });
        let named: Vec<(String, &str)> = named.collect();
        let location = |name: &str| Location::local(&format!("/{name}"));
        let page = Page(named.iter().map(|(name, block)| (location(name), block.as_bytes().to_vec())).collect());
        count += named.len();
        for (name, _) in &named {
            all.extend(faults(&format!("{}, {name}", path.display()), &location(name), &page));
        }
    }
    assert!(count >= 3, "the manual's templates were not found");
    assert!(all.is_empty(), "\n{}", all.join("\n"));
}
