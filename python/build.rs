//! Tells the linker of macOS that the interpreter supplies Python's symbols, which maturin does only for its own builds.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
