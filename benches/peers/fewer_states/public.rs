//! Public cases, which are no part of the project.

use std::fs;
use std::path::Path;

/// A file in `../shared/cases`, seen from the project's root. Its rows are skipped if it is absent.
pub fn read(name: &str) -> Option<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let text = fs::read_to_string(root.join("../shared/cases").join(name));
    text.inspect_err(|error| eprintln!("skipped: ../shared/cases/{name}: {error}"))
        .ok()
}

pub fn numbers<T: std::str::FromStr>(text: &str) -> Vec<T> {
    let words = text.split_whitespace();
    words.filter_map(|word| word.parse().ok()).collect()
}
