//! Call your library in place of serde_json, and delete an operation that it lacks. Never repair a document here.
//! An error is a refusal, and a panic is a crash.

mod worker;

use serde_json::{Map, Value};
use worker::Outcome;

fn validate(document: &[u8], _arguments: &Value) -> Outcome {
    serde_json::from_slice::<Map<String, Value>>(document)?;
    Ok(Vec::new())
}

fn roundtrip(document: &[u8], _arguments: &Value) -> Outcome {
    let vcon: Map<String, Value> = serde_json::from_slice(document)?;
    Ok(serde_json::to_vec(&vcon)?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    worker::serve("0.1", &[("validate", validate), ("roundtrip", roundtrip)])
}
