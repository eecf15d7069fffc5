//! The quick, seeded form of each fuzz target.

use scarpia_fuzz::{ENGINE, EXPRESSION, FORMAT, IMPORT, IR, META, TEMPLATE, Target, UPGRADE};

fn survives(target: &Target, input: &[u8]) -> bool {
    std::panic::catch_unwind(|| (target.probe)(input))
        .unwrap_or_else(|_| panic!("`{}` fails on:\n{}", target.name, String::from_utf8_lossy(input)))
}

fn mutants_hold(target: &Target, count: u64) {
    let seeds = (target.seeds)();
    let mutants = seeds.iter().cycle().zip(0..count).map(|(input, seed)| target.mutant(input, seed));
    let accepted = mutants.filter(|mutant| survives(target, mutant)).count() as u64;
    assert!(0 < accepted && accepted < count, "{accepted} of {count} were accepted, so one side is not tested");
}

#[test]
fn templates() {
    mutants_hold(&TEMPLATE, 1_000);
}

#[test]
fn expressions() {
    mutants_hold(&EXPRESSION, 1_000);
}

#[test]
fn metas() {
    mutants_hold(&META, 2_000);
}

#[test]
fn irs() {
    mutants_hold(&IR, 400);
}

#[test]
fn formats() {
    mutants_hold(&FORMAT, 600);
}

#[test]
fn upgrades() {
    mutants_hold(&UPGRADE, 200);
}

#[test]
fn imports() {
    mutants_hold(&IMPORT, 100);
}

#[test]
fn requests() {
    mutants_hold(&ENGINE, 300);
}
