//! Turns a sentence or a JSON object into one payment intent, or refuses and names the cause.

mod currency;
mod grammar;
mod json;
mod model;
mod placeholder;

use serde::Serialize;

use crate::amount::{Amount, AmountError};
pub use currency::alias_covers;
use grammar::{Outline, UnknownWords};
pub use json::PaymentObject;
pub use model::{Model, ModelSettings};
pub use placeholder::is_placeholder_id;

const SOL_DECIMALS: i16 = 9;

/// One payment that somebody asked for. Nothing in it has been checked against a policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Intent {
    /// A known name as the policy spells it, or else the address or name as written.
    pub recipient: String,
    /// In whole units of the asset.
    pub amount: Amount,
    /// As written, except that lamports become SOL. `None` if no unit or currency sign was given.
    pub asset: Option<String>,
    /// What the payment is for.
    pub note: Option<String>,
    /// The caller's payment id.
    pub id: Option<String>,
}

/// A sentence's payment, and how far it can be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The payment.
    pub intent: Intent,
    /// Whether it needs a person's yes.
    pub read_by: ReadBy,
}

/// Who decided that a sentence asks for its payment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ReadBy {
    /// The grammar, at most with a model to confirm an unknown verb or opening small talk.
    Grammar,
    /// A model. The payment is only a suggestion, and needs a person's yes.
    Model,
}

/// The words that a policy gives a meaning to.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// The recipients' names.
    pub names: Vec<String>,
    /// The asset's symbol and its aliases.
    pub assets: Vec<String>,
}

/// Why no intent came out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IntentError {
    /// The input is not clearly one payment.
    #[error("{0}")]
    NotUnderstood(String),
    /// The amount cannot be paid as written.
    #[error(transparent)]
    Amount(#[from] AmountError),
    /// The model's server or settings failed.
    #[error("{0}")]
    Model(String),
}

/// Reads sentences.
#[derive(Debug)]
pub enum Reader {
    /// The built-in English and Chinese grammar.
    Grammar,
    /// The grammar, and then a model for what the grammar cannot read.
    Model(Model),
}

impl Reader {
    /// The grammar, helped by the model if there is one.
    pub fn new(model: Option<ModelSettings>) -> Result<Reader, IntentError> {
        model.map_or(Ok(Reader::Grammar), |settings| Model::new(settings).map(Reader::Model))
    }

    /// Finds the one payment that `text` asks for, if its reading needs no person to check it.
    pub async fn read(&self, text: &str, vocabulary: &Vocabulary) -> Result<Intent, IntentError> {
        let intent = match (grammar::read(text, vocabulary, UnknownWords::Refuse), self) {
            (Err(refusal), Reader::Model(model)) => {
                let written = grammar::read(text, vocabulary, UnknownWords::LeaveToModel);
                let written = written.map_err(|_| refusal)?;
                model.point(text, vocabulary).await?.confirm(written)?
            }
            (result, _) => result?,
        };
        Ok(intent.with_lamports_as_sol())
    }

    /// Like [`Reader::read`], but lets a model suggest a payment where the grammar cannot read the
    /// text. Never pay a [`ReadBy::Model`] reading without a person's yes.
    pub async fn suggest(
        &self,
        text: &str,
        vocabulary: &Vocabulary,
    ) -> Result<Reading, IntentError> {
        if let Reader::Model(model) = self
            && let Err(refusal) = grammar::read(text, vocabulary, UnknownWords::Refuse)
            && grammar::read(text, vocabulary, UnknownWords::LeaveToModel).is_err()
        {
            let outline = Outline::of(text, vocabulary, refusal)?;
            let pointers = model.point(text, vocabulary).await?;
            let written = outline.complete(&pointers.words)?;
            let intent = pointers.confirm(written)?.with_lamports_as_sol();
            return Ok(Reading { intent, read_by: ReadBy::Model });
        }
        Ok(Reading { intent: self.read(text, vocabulary).await?, read_by: ReadBy::Grammar })
    }
}

impl Intent {
    /// Reads `{"recipient", "amount", "asset"?, "note"?, "id"?}` and nothing else.
    pub fn from_json(json: &str) -> Result<Intent, IntentError> {
        json::intent(json).map(Intent::with_lamports_as_sol)
    }

    fn with_lamports_as_sol(mut self) -> Intent {
        let asset = self.asset.as_deref().map(crate::text::fold);
        if matches!(asset.as_deref(), Some("lamport" | "lamports")) {
            self.amount = self.amount.times_ten_to(-SOL_DECIMALS);
            self.asset = Some("SOL".to_owned());
        }
        self
    }
}
