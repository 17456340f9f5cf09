//! Takes the model's answer out of a chat completion. Nothing is repaired.

use serde_json::Value;

use super::{Conceal, failure};
use crate::intent::IntentError;

/// The answer's text, without its reasoning or code fence.
pub(super) fn answer(body: &[u8], conceal: Conceal) -> Result<String, IntentError> {
    let completion: Value =
        serde_json::from_slice(body).map_err(|_| failure("server did not answer in JSON"))?;
    let Some([choice]) = completion["choices"].as_array().map(Vec::as_slice) else {
        let said = conceal(&error_message(&completion.to_string()));
        return Err(failure(&format!("server did not give one choice: {said}")));
    };
    let message = &choice["message"];
    let field = |name| message[name].as_str().filter(|text| !text.trim().is_empty());
    if let Some(refusal) = field("refusal") {
        let problem = format!("reply is a refusal: {}", conceal(refusal));
        return Err(failure(&problem));
    }
    if choice["finish_reason"] != "stop" {
        let reason = conceal(choice["finish_reason"].as_str().unwrap_or("null"));
        let problem = format!("reply is unfinished: its finish_reason is {reason}");
        return Err(failure(&problem));
    }
    match field("content") {
        Some(content) => Ok(without_fence(without_thinking(content.trim())?).to_owned()),
        None if field("reasoning").or(field("reasoning_content")).is_some() => {
            Err(failure("reply has reasoning, but its content is empty"))
        }
        None => Err(failure("reply is empty")),
    }
}

/// The message in an error body, or the whole body.
pub(super) fn error_message(body: &str) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let places = [&json["error"]["message"], &json["error"], &json["message"]];
    let message = places.into_iter().find_map(Value::as_str);
    message.unwrap_or(body).to_owned()
}

fn without_thinking(content: &str) -> Result<&str, IntentError> {
    let Some(thinking) = content.strip_prefix("<think>") else {
        return Ok(content);
    };
    match thinking.split_once("</think>").map(|(_, rest)| rest.trim()) {
        Some("") => Err(failure("reply is empty after its <think> block")),
        Some(answer) => Ok(answer),
        None => Err(failure("reply has an unclosed <think> block")),
    }
}

fn without_fence(content: &str) -> &str {
    let fenced = content.strip_prefix("```").and_then(|c| c.strip_suffix("```"));
    fenced.map_or(content, |inner| {
        let tagged = inner.strip_prefix("json").or(inner.strip_prefix("JSON"));
        tagged.unwrap_or(inner)
    })
}
