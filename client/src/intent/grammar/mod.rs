//! The built-in English and Chinese grammar.
//!
//! It accepts a sentence only when every word outside the note has a known, harmless part to play,
//! so an unforeseen way of saying "not yet" is a refusal and not a payment.

mod free_text;
mod han_integer;
mod harmless;
mod lexer;
mod lexicon;
mod money;
mod mood;
mod note;
mod numbers;
mod other_languages;
mod outline;
mod recipient;
mod refusal;
mod screen;
mod senses;
mod spelling;
mod tokens;
mod words;

use lexicon::Role;
pub(super) use outline::{Outline, PointedWords};
use refusal::refuse;

use super::{Intent, IntentError, Vocabulary};
use crate::{
    amount::Amount,
    text::{is_hidden, quoted},
};

const MAX_CHARS: usize = 2_000;

/// What to do about words outside the lexicon.
#[derive(Clone, Copy)]
pub(super) enum UnknownWords {
    Refuse,
    /// Allows them as the verb and in clauses before the payment, for a model to confirm.
    LeaveToModel,
}

/// The payment with its amount and asset as written.
pub(super) fn read(
    text: &str,
    vocabulary: &Vocabulary,
    unknown: UnknownWords,
) -> Result<Intent, IntentError> {
    check_characters(text)?;
    let mut tokens = tokens::tokenize(text, vocabulary)?;
    senses::settle(&mut tokens);
    if matches!(unknown, UnknownWords::LeaveToModel) {
        other_languages::check(&tokens)?;
    }
    mood::check_whole(&tokens)?;
    let mut parts = note::split(&tokens)?;
    money::mark(&mut parts.request);
    money::join_change(&mut parts.request);
    mood::check_causes(&parts)?;
    let (amount, asset) = money::find(&parts, vocabulary)?;
    mood::check_words(&parts.request, unknown)?;
    Ok(Intent {
        recipient: recipient::find(&parts.request, vocabulary)?,
        amount,
        asset,
        note: parts.note(text),
        id: None,
    })
}

/// The value of a phrase that holds one number, such as "$5" or "two hundred SOL".
pub(super) fn number_in(phrase: &str) -> Option<Amount> {
    check_characters(phrase).ok()?;
    let mut tokens = tokens::tokenize(phrase, &Vocabulary::default()).ok()?;
    money::mark(&mut tokens);
    tokens.retain(|token| !matches!(token.role, Role::Asset | Role::Measure));
    match tokens.as_slice() {
        [only] => only.value.clone(),
        _ => None,
    }
}

fn check_characters(text: &str) -> Result<(), IntentError> {
    if text.chars().nth(MAX_CHARS).is_some() {
        return Err(refuse("is over 2,000 characters long"));
    }
    // U+FE0F only asks for an emoji in colour.
    let is_unseen = |&c: &char| is_hidden(c) && !"\n\r\t\u{fe0f}".contains(c);
    if let Some(c) = text.chars().find(is_unseen) {
        let shown = quoted(&c.to_string());
        return Err(refuse(&format!("holds the invisible character {shown}")));
    }
    let lower = text.to_lowercase();
    let mut after_scheme = lower.split("solana:").skip(1);
    if after_scheme.any(|rest| rest.starts_with(char::is_alphanumeric)) {
        return Err(refuse(
            "is a Solana Pay link, and its merchant would not recognise a vault's transfer",
        ));
    }
    Ok(())
}
