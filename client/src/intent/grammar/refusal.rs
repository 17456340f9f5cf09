//! The reasons for which a sentence is not a payment.

use crate::{intent::IntentError, text::quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    Negated,
    Conditional,
    Scheduled,
    Repeated,
    Vague,
    Several,
    Incoming,
    Reported,
    Asked,
    UnknownWord,
    BadNumber,
    NotAnAmount,
    UnclearAsset,
    UnclearRecipient,
    UnclearNote,
}

impl Cause {
    /// The refusal, quoting the words that led to it.
    pub fn at(self, words: &str) -> IntentError {
        let problem = match self {
            Cause::Negated => "is negated, corrected or withdrawn",
            Cause::Conditional => "is conditional",
            Cause::Scheduled => "is for another time, and payments are made at once",
            Cause::Repeated => "asks for a repeated payment, and only single ones are made",
            Cause::Vague => "is vague, and a payment needs one exact amount and recipient",
            Cause::Several => "has more than one amount or recipient",
            Cause::Incoming => "is about incoming money, or somebody else's payment",
            Cause::Reported => "reports a payment and does not ask for one",
            Cause::Asked => "is a question, not an instruction",
            Cause::UnknownWord => "has a word that is not understood and could change its meaning",
            Cause::BadNumber => "has a number that cannot be read in exactly one way",
            Cause::NotAnAmount => "has a number that may not be the amount; name its asset",
            Cause::UnclearAsset => "does not name one currency, and nothing is converted",
            Cause::UnclearRecipient => "does not make clear who is to be paid",
            Cause::UnclearNote => "has a note that may hold a time, a condition or another payment",
        };
        let remedy = match self {
            Cause::UnclearNote => {
                " If it is only a note, put it last, in double quotes or after \"note:\"."
            }
            Cause::BadNumber => " Write it in digits, with no thousands mark.",
            _ => "",
        };
        IntentError::NotUnderstood(format!("The text {problem} (at {}).{remedy}", quoted(words)))
    }
}

pub(super) fn refuse(problem: &str) -> IntentError {
    IntentError::NotUnderstood(format!("The text {problem}."))
}
