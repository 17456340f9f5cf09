//! A tool's result. A refusal is an answer like any other; only `error` sets `isError`.

use super::hints;
use purser_client::payment::Status;
use purser_client::text::printable;
use purser_client::{Error, ErrorKind, Result};
use rmcp::model::CallToolResult;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

/// Both shapes are in each tool's schema, because clients check failures against it too.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(extend("type" = "object"))]
pub enum Answer<T> {
    Given(T),
    Stopped(Stop),
}

/// Why a call stopped short of its usual result.
#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Stop {
    status: Status,
    code: String,
    message: String,
    hint: Option<String>,
}

pub fn result(outcome: Result<Value>) -> CallToolResult {
    let mut answer = json!(match outcome {
        Ok(value) => Answer::Given(value),
        Err(error) => {
            let status = status_of(&error);
            let hint = hints::hint(status, &error.code, error.hint);
            Answer::Stopped(Stop { status, code: error.code.into(), message: error.message, hint })
        }
    });
    make_printable(&mut answer);
    if answer["status"] == json!(Status::Error) {
        CallToolResult::structured_error(answer)
    } else {
        CallToolResult::structured(answer)
    }
}

fn status_of(error: &Error) -> Status {
    match error.kind {
        ErrorKind::Failed | ErrorKind::Usage => Status::Error,
        ErrorKind::Refused => Status::Refused,
        ErrorKind::Pending => Status::Pending,
    }
}

/// Clients show results to people, and names and notes are other people's text.
fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) => *text = printable(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => fields.values_mut().for_each(make_printable),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
