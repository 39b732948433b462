//! The worker protocol of vcon-conformance, version 1. There is nothing to change here.

use base64::prelude::{Engine, BASE64_STANDARD};
use serde_json::{json, Value};
use std::{error::Error, io, process::Command};

/// An `io::Error` of the kind `Unsupported` says that the library has no means for one question, scenario or change.
pub type Outcome = Result<Vec<u8>, Box<dyn Error>>;
pub type Operation = fn(document: &[u8], arguments: &Value) -> Outcome;

fn answer(id: &Value, outcome: Outcome) -> Value {
    match outcome {
        Ok(document) => json!({"id": id, "outcome": "ok", "document": BASE64_STANDARD.encode(document)}),
        Err(error) => {
            let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
            let outcome = if kind == Some(io::ErrorKind::Unsupported) { "unsupported" } else { "refused" };
            json!({"id": id, "outcome": outcome, "message": error.to_string()})
        }
    }
}

fn compiler() -> String {
    let said = Command::new("rustc").arg("--version").output().map(|done| done.stdout);
    String::from_utf8_lossy(&said.unwrap_or_default()).trim().to_owned()
}

/// Answers calls until its input ends. A panic ends the process, which the suite starts again.
pub fn serve(version: &str, operations: &[(&str, Operation)]) -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        let call: Value = serde_json::from_str(&line?)?;
        let reply = if let Some((_, operation)) = operations.iter().find(|(name, _)| call["operation"] == *name) {
            let document = BASE64_STANDARD.decode(call["document"].as_str().ok_or("no document")?)?;
            answer(&call["id"], operation(&document, &call["arguments"]))
        } else {
            let names: Vec<_> = operations.iter().map(|(name, _)| name).collect();
            json!({"protocol": 1, "operations": names, "version": version, "runtime": compiler()})
        };
        // The first line break ends whatever the library has printed.
        println!("\n{reply}");
    }
    Ok(())
}
