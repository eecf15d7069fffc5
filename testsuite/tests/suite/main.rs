//! The cases under `cases/`, and the tests that keep them and the manual whole.

mod choosing;
mod codes;
mod equivalence;
mod folding;
mod keynames;
mod layers;
mod manual;
mod profiles;
mod released;
mod runner;
mod sharing;
mod signatures;
mod slips;
mod templates;

#[test]
fn cases() {
    if let Err(report) = scarpia_testsuite::case::run_all(&std::env::var("SCARPIA_CASES").unwrap_or_default()) {
        panic!("\n{report}");
    }
}
