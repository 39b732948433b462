//! The crate `vcon` as a store uses it: `inspect` admits a body or refuses it, and an admitted body is kept as it is.

#[path = "../../templates/rust/src/worker.rs"]
mod worker;

use std::collections::BTreeSet;
use vcon::read::{inspect, Limits};

fn roundtrip(document: &[u8], _arguments: &serde_json::Value) -> worker::Outcome {
    match inspect(document, None, &Limits::new(64 << 20), &BTreeSet::new()) {
        Ok(_) => Ok(document.to_vec()),
        Err(rejection) => Err(format!("{rejection:?}").into()),
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    worker::serve("0.2.0", &[("roundtrip", roundtrip)])
}
