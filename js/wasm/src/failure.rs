//! Errors on their way to JavaScript.

use serde_json::json;
use sov_savefmt::{Error, Finding};
use wasm_bindgen::JsValue;

/// Thrown as a string of JSON, which tells it from a trap: `{code, message, finding?}`.
pub struct Failure(Error);

pub type Result<T> = std::result::Result<T, Failure>;

pub fn misuse(message: String) -> Failure {
    Failure(Error::Misuse(message))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Finding> for Failure {
    fn from(finding: Finding) -> Self {
        Self(finding.into())
    }
}

impl From<Failure> for JsValue {
    fn from(Failure(error): Failure) -> Self {
        let (code, finding) = match &error {
            Error::Refused(finding) => (finding.code.key(), Some(finding)),
            Error::OutOfMemory { .. } => ("out-of-memory", None),
            _ => ("misuse", None),
        };
        json!({ "code": code, "message": error.to_string(), "finding": finding }).to_string().into()
    }
}
