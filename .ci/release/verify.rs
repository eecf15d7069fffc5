//! Prints what a release's own verifier finds in each file: the path, the kind and the message, with tabs between.
//!
//! `.ci/check-release` builds it inside a copy of that release.

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1) {
        for finding in scarpia_ir::verify(&std::fs::read(&path)?) {
            println!("{path}\t{:?}\t{} (at {})", finding.kind, finding.message, finding.pointer);
        }
    }
    Ok(())
}
