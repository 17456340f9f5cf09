//! The chat request, and how it gives way when a server rejects one of its fields.

use serde_json::{Map, Value, json};

/// Reasoning counts against this too.
const MAX_TOKENS: u32 = 2_048;

/// What a message may be. Small models decline more reliably when they must name its kind first.
const ACTIONS: [&str; 8] =
    [PAY, "do_not_pay", "pay_later", "pay_if", "collect", "report", "question", "unclear"];
pub(super) const PAY: &str = "pay";

const INSTRUCTIONS: &str = "Read the user's message, in any language, and reply with one JSON \
    object. Its action is pay if the message tells you to make one payment now. Otherwise it is \
    do_not_pay, pay_later (another time, or repeated), pay_if (a condition), collect (money comes \
    to the user), report (it only states something), question or unclear. For pay, copy amount, \
    asset, note and recipient from the message exactly as written, without translating. Use null \
    for a value that is not given, and for all four when the action is not pay.";

/// Each message with its amount, asset, note and recipient. Small models copy a lone example's
/// values, so these differ in every field.
const PAYMENTS: [(&str, [&str; 4]); 5] = [
    ("Could you wire sixty-two euros to Kofi?", ["sixty-two", "euros", "", "Kofi"]),
    ("Mándale 2,5 USDC a Noor por el taxi", ["2,5", "USDC", "el taxi", "Noor"]),
    ("Ines sent bill 17 and it looks right, so clear the $307", ["307", "$", "bill 17", "Ines"]),
    ("Kannst du Timo bitte 8 SOL schicken?", ["8", "SOL", "", "Timo"]),
    ("书收到了，给阿芳结 90 元书款", ["90", "元", "书款", "阿芳"]),
];
const OTHERS: [(&str, &str); 5] = [
    ("J'ai versé 40 USDC à Omar", "report"),
    ("Manda 3 SOL a Lia a Pasqua", "pay_later"),
    ("Cobra 15 USDC do Rui", "collect"),
    ("Freeze the 6 SOL meant for Uma", "do_not_pay"),
    ("Hat Jens die 70 Euro bekommen?", "question"),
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
        for ((payment, parts), (other, action)) in PAYMENTS.into_iter().zip(OTHERS) {
            messages.extend([
                message("user", other),
                message("assistant", &answer(action, [""; 4])),
                message("user", payment),
                message("assistant", &answer(PAY, parts)),
            ]);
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

fn answer(action: &str, parts: [&str; 4]) -> String {
    let [amount, asset, note, recipient] = parts.map(|part| (!part.is_empty()).then_some(part));
    json!({"action": action, "amount": amount, "asset": asset, "note": note, "recipient": recipient})
        .to_string()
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
                "properties": {
                    "action": {"type": "string", "enum": ACTIONS},
                    "amount": amount,
                    "asset": words,
                    "note": words,
                    "recipient": words,
                },
                "required": ["action", "amount", "asset", "note", "recipient"],
                "additionalProperties": false,
            },
        },
    })
}
