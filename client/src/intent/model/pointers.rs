//! Holds a model's answer against the text. No value in the intent comes from the model alone.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::Conceal;
use crate::{
    amount::Amount,
    intent::{
        Intent, IntentError, grammar,
        json::{self, filled},
    },
    text::fold,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pointers {
    recipient: Option<String>,
    amount: Option<Box<RawValue>>,
    asset: Option<String>,
    note: Option<String>,
}

/// Returns the payment that is `written` in the text, if the answer points at that same one.
pub(super) fn check(
    answer: &str,
    text: &str,
    written: Intent,
    conceal: Conceal,
) -> Result<Intent, IntentError> {
    let refuse = |problem: String| IntentError::NotUnderstood(format!("The model {problem}."));
    let mismatch = |part: &str, words: &str| {
        let words = conceal(words);
        refuse(format!("gave {words} as the {part}, which is not what the text says"))
    };
    let pointers: Pointers = json::object(answer).map_err(|cause| {
        refuse(format!("did not answer with one payment object: {}", conceal(&cause)))
    })?;
    let (Some(recipient), Some(amount)) = (filled(pointers.recipient), pointers.amount) else {
        return Err(refuse("found no payment in the text".to_owned()));
    };
    let (words, value) = match serde_json::from_str::<String>(amount.get()) {
        Ok(words) => (words.clone(), grammar::number_in(&words)),
        Err(_) => (amount.get().to_owned(), Amount::from_json(&amount).ok()),
    };
    if value.as_ref() != Some(&written.amount) {
        return Err(mismatch("amount", &words));
    }
    if fold(&recipient) != fold(&written.recipient) {
        return Err(mismatch("recipient", &recipient));
    }
    if let Some(asset) = filled(pointers.asset)
        && written.asset.as_deref().map(fold) != Some(fold(&asset))
    {
        return Err(mismatch("asset", &asset));
    }
    let pointed_note = filled(pointers.note).filter(|note| text.contains(note));
    Ok(Intent { note: written.note.or(pointed_note), ..written })
}
