//! Holds a model's answer against the text. No value in the intent comes from the model alone.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Conceal, request::PAY};
use crate::{
    amount::Amount,
    intent::{
        Intent, IntentError,
        currency::is_one_currency,
        grammar::{self, PointedWords},
        json::{self, filled},
    },
    text::fold,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    action: Option<String>,
    recipient: Option<String>,
    amount: Option<Box<RawValue>>,
    asset: Option<String>,
    note: Option<String>,
}

/// What a model says that a payment's parts are.
pub(in crate::intent) struct Pointers {
    pub words: PointedWords,
    amount: Option<Amount>,
    /// The amount, recipient and asset as the model gave them, fit for a message.
    shown: [String; 3],
}

impl Pointers {
    pub(super) fn read(answer: &str, text: &str, conceal: Conceal) -> Result<Self, IntentError> {
        let answer: Answer = json::object(answer).map_err(|cause| {
            refuse(&format!("did not answer with one payment object: {}", conceal(&cause)))
        })?;
        if let Some(action) = answer.action.filter(|action| action != PAY) {
            let action = conceal(&action);
            return Err(refuse(&format!(
                "found no payment to make now: it read the text as {action}"
            )));
        }
        let (Some(recipient), Some(amount)) = (filled(answer.recipient), answer.amount) else {
            return Err(refuse("found no payment in the text"));
        };
        let (amount_words, amount) = match serde_json::from_str::<String>(amount.get()) {
            Ok(words) => (words.clone(), grammar::number_in(&words)),
            Err(_) => (amount.get().to_owned(), Amount::from_json(&amount).ok()),
        };
        let asset = filled(answer.asset);
        let note = filled(answer.note).filter(|note| text.contains(note));
        let shown =
            [amount_words.as_str(), &recipient, asset.as_deref().unwrap_or_default()].map(conceal);
        Ok(Pointers { words: PointedWords { recipient, asset, note }, amount, shown })
    }

    /// Returns the payment that is `written` in the text, if the model points at that same one.
    pub fn confirm(self, written: Intent) -> Result<Intent, IntentError> {
        let PointedWords { recipient, asset, note } = self.words;
        let written_asset = written.asset.as_deref().unwrap_or_default();
        let agreements = [
            ("amount", self.amount.as_ref() == Some(&written.amount)),
            ("recipient", fold(&recipient) == fold(&written.recipient)),
            ("asset", asset.is_none_or(|asset| is_one_currency(&asset, written_asset))),
        ];
        match agreements.into_iter().zip(self.shown).find(|((_, agrees), _)| !agrees) {
            Some(((part, _), words)) => {
                Err(refuse(&format!("gave {words} as the {part}, which is not what the text says")))
            }
            None => Ok(Intent { note: written.note.or(note), ..written }),
        }
    }
}

fn refuse(problem: &str) -> IntentError {
    IntentError::NotUnderstood(format!("The model {problem}."))
}
