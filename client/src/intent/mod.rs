//! Turns a sentence or a JSON object into one payment intent, or refuses and names the cause.

mod grammar;
mod json;
mod model;

use serde::Serialize;

use crate::amount::{Amount, AmountError};
pub use json::PaymentObject;
pub use model::{Model, ModelSettings};

const SOL_DECIMALS: i16 = 9;

/// One payment that somebody asked for. Nothing in it has been checked against a policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Intent {
    /// A known name as the policy spells it, or else the address or name as written.
    pub recipient: String,
    /// In whole units of the asset.
    pub amount: Amount,
    /// As written, except that lamports become SOL.
    pub asset: Option<String>,
    /// What the payment is for.
    pub note: Option<String>,
    /// The caller's payment id.
    pub id: Option<String>,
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
    /// A model whose answer is checked against the text.
    Model(Model),
}

impl Reader {
    /// Uses the model if there is one, and the grammar if not.
    pub fn new(model: Option<ModelSettings>) -> Result<Reader, IntentError> {
        model.map_or(Ok(Reader::Grammar), |settings| Model::new(settings).map(Reader::Model))
    }

    /// Finds the one payment that `text` asks for.
    pub async fn read(&self, text: &str, vocabulary: &Vocabulary) -> Result<Intent, IntentError> {
        let intent = match self {
            Reader::Grammar => grammar::read(text, vocabulary, grammar::UnknownWords::Refuse)?,
            Reader::Model(model) => model.read(text, vocabulary).await?,
        };
        Ok(intent.with_lamports_as_sol())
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
