//! The chat request, and how it gives way when a server rejects one of its fields.

use serde_json::{Map, Value, json};

/// Reasoning counts against this too.
const MAX_TOKENS: u32 = 2_048;

const INSTRUCTIONS: &str = "The user's message may ask for one payment. Reply with one JSON \
    object with the keys amount, asset, note and recipient. Copy each value from the message \
    exactly as it is written there. Use null for a value that the message does not give. If the \
    message is not an instruction to make one payment now, use null for all four.";

/// Small models copy a lone example's values, so each of these differs in every field.
const EXAMPLES: [(&str, &str); 3] = [
    (
        "pay Noor 2.5 USDC for the taxi",
        r#"{"amount":"2.5","asset":"USDC","note":"the taxi","recipient":"Noor"}"#,
    ),
    (
        "Could you wire sixty-two euros to Kofi?",
        r#"{"amount":"sixty-two","asset":"euros","note":null,"recipient":"Kofi"}"#,
    ),
    (
        "I'd like to send $3,075 to Ines.",
        r#"{"amount":"3,075","asset":"$","note":null,"recipient":"Ines"}"#,
    ),
];

pub(super) struct Request(Map<String, Value>);

impl Request {
    pub fn new(model: &str, text: &str, names: &[String]) -> Request {
        let instructions = match names {
            [] => INSTRUCTIONS.to_owned(),
            names => format!("{INSTRUCTIONS}\nKnown recipients: {}", json!(names)),
        };
        let message = |role: &str, content: &str| json!({"role": role, "content": content});
        let mut messages = vec![message("system", &instructions)];
        for (example, answer) in EXAMPLES {
            messages.extend([message("user", example), message("assistant", answer)]);
        }
        messages.push(message("user", text));
        let fields = [
            ("model", json!(model)),
            ("messages", json!(messages)),
            ("response_format", response_format()),
            ("max_tokens", json!(MAX_TOKENS)),
            ("temperature", json!(0)),
            ("reasoning_effort", json!("low")),
        ];
        let fields = fields.map(|(name, value)| (name.to_owned(), value));
        Request(fields.into_iter().collect())
    }

    pub fn body(&self) -> &Map<String, Value> {
        &self.0
    }

    /// Weakens a field that the complaint names. No step repeats, so retries come to an end.
    pub fn adapt_to(&mut self, complaint: &str) -> bool {
        let complaint = complaint.to_lowercase();
        let names = |words: &[&str]| words.iter().any(|word| complaint.contains(word));
        let fields = &mut self.0;
        if names(&["max_tokens", "max_completion_tokens"])
            && let Some(limit) = fields.remove("max_tokens")
        {
            fields.insert("max_completion_tokens".to_owned(), limit);
            return true;
        }
        if names(&["response_format", "response format", "json_schema", "json_object"])
            && let Some(format) = fields.remove("response_format")
        {
            if format["type"] == "json_schema" {
                fields.insert("response_format".to_owned(), json!({"type": "json_object"}));
            }
            return true;
        }
        names(&["temperature"]) && fields.remove("temperature").is_some()
            || names(&["reasoning", "think"]) && fields.remove("reasoning_effort").is_some()
    }
}

fn response_format() -> Value {
    let words = json!({"type": ["string", "null"]});
    let amount = json!({"type": ["string", "number", "null"]});
    json!({
        "type": "json_schema",
        "json_schema": {
            "name": "payment",
            "strict": true,
            "schema": {
                "type": "object",
                "properties": {"amount": amount, "asset": words, "note": words, "recipient": words},
                "required": ["amount", "asset", "note", "recipient"],
                "additionalProperties": false,
            },
        },
    })
}
