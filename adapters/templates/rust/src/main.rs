//! Call your library in place of serde_json, and delete an operation that it lacks. Never repair a document here.
//! An error is a refusal, and a panic is a crash.
//! Return `no_call()` where the library has no call for a question or an addition.

mod worker;

use serde_json::{json, Map, Value};
use std::io;
use worker::Outcome;

fn validate(document: &[u8], _arguments: &Value) -> Outcome {
    serde_json::from_slice::<Map<String, Value>>(document)?;
    Ok(Vec::new())
}

fn roundtrip(document: &[u8], _arguments: &Value) -> Outcome {
    let vcon: Map<String, Value> = serde_json::from_slice(document)?;
    Ok(serde_json::to_vec(&vcon)?)
}

fn no_call() -> Outcome {
    Err(io::Error::from(io::ErrorKind::Unsupported).into())
}

/// The other questions of docs/operations.md also use `at`, `name` and `content`.
fn read(document: &[u8], arguments: &Value) -> Outcome {
    let vcon: Map<String, Value> = serde_json::from_slice(document)?;
    match arguments["question"].as_str() {
        Some("uuid") => Ok(serde_json::to_vec(&vcon.get("uuid"))?),
        _ => no_call(),
    }
}

/// This adds only a party with a number. docs/operations.md has the other additions.
fn append(document: &[u8], arguments: &Value) -> Outcome {
    let mut vcon: Map<String, Value> = serde_json::from_slice(document)?;
    let person = &arguments["addition"]["people"][0];
    if *person != json!({"phone": person["phone"]}) {
        return no_call();
    }
    // Replace the rest by your library's call, and leave a missing array to the library.
    let parties = vcon.entry("parties").or_insert(json!([]));
    parties.as_array_mut().ok_or("parties is no array")?.push(json!({"tel": person["phone"]}));
    Ok(serde_json::to_vec(&vcon)?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    worker::serve("0.1", &[("validate", validate), ("roundtrip", roundtrip), ("read", read), ("append", append)])
}
