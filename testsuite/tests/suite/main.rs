//! The cases under `cases/`, and the tests that keep them and the manual whole.

use scarpia_testsuite::case;

#[test]
fn cases() {
    if let Err(report) = case::run_all(&std::env::var("SCARPIA_CASES").unwrap_or_default()) {
        panic!("\n{report}");
    }
}
