//! What the fuzzer and the seeded tests share: for each kind of input, its seeds, its mutator, and a probe that
//! panics when an invariant breaks. It is internal to Scarpia.
#![doc(hidden)]

mod mutate;
mod probe;
mod seeds;
mod tools;

use fastrand::Rng;

/// One kind of input.
pub struct Target {
    pub name: &'static str,
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Changes an input as its structure suggests, which reaches further than changing bytes.
    pub mutate: fn(&str, &mut Rng) -> String,
    /// Panics on a fault, and says whether the input was accepted.
    pub probe: fn(&[u8]) -> bool,
}

pub const TEMPLATE: Target =
    Target { name: "template", seeds: seeds::templates, mutate: mutate::text, probe: probe::template };
pub const EXPRESSION: Target =
    Target { name: "expression", seeds: seeds::expressions, mutate: mutate::text, probe: probe::expression };
pub const META: Target = Target { name: "meta", seeds: seeds::metas, mutate: mutate::text, probe: probe::meta };
pub const IR: Target = Target { name: "ir", seeds: seeds::irs, mutate: mutate::json, probe: probe::ir };
pub const FORMAT: Target =
    Target { name: "format", seeds: seeds::commented, mutate: mutate::text, probe: tools::format };
pub const UPGRADE: Target =
    Target { name: "upgrade", seeds: seeds::simple_profile, mutate: mutate::text, probe: tools::upgrade };
pub const IMPORT: Target =
    Target { name: "import", seeds: seeds::manifests, mutate: mutate::text, probe: tools::import };
pub const ENGINE: Target =
    Target { name: "engine", seeds: seeds::requests, mutate: mutate::json_lines, probe: tools::engine };

pub const TARGETS: [Target; 8] = [TEMPLATE, EXPRESSION, META, IR, FORMAT, UPGRADE, IMPORT, ENGINE];

impl Target {
    pub fn mutant(&self, input: &[u8], seed: u64) -> Vec<u8> {
        (self.mutate)(&String::from_utf8_lossy(input), &mut Rng::with_seed(seed)).into_bytes()
    }
}

/// Makes a libFuzzer program of a [`Target`]. One mutation in four is libFuzzer's own.
#[macro_export]
macro_rules! libfuzzer_target {
    ($target:expr) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            ($target.probe)(input);
        });

        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            if seed % 4 == 0 {
                return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
            }
            let mutant = $target.mutant(&data[..size], seed.into());
            let size = mutant.len().min(max_size);
            data[..size].copy_from_slice(&mutant[..size]);
            size
        });
    };
}
