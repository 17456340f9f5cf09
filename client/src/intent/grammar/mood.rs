//! Checks that the sentence is an instruction to pay now, with no word left unexplained.

use super::{
    UnknownWords,
    lexicon::Role::{self, *},
    note::Parts,
    refusal::{Cause, refuse},
    tokens::{Token, role_at, role_before},
};
use crate::intent::IntentError;

/// Refuses on any word that rules a payment out.
pub(super) fn check_causes(parts: &Parts) -> Result<(), IntentError> {
    let tokens = &parts.request;
    let any = |range: &[Token], role: Role| range.iter().any(|token| token.role == role);
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        let cause = match token.role {
            OnlyInNote(cause) => cause,
            Participle if !any(clause_so_far(before), Want) => Cause::Reported,
            Question if !any(tokens, Request) => Cause::Asked,
            Is if role_before(tokens, index) == Stop => Cause::Asked,
            Preamble if any(before, Number) => Cause::Negated,
            _ => continue,
        };
        return Err(cause.at(token.text));
    }
    // With no verb of its own, "5 SOL to ada for lunch was too much" is not an instruction.
    if !has_verb(tokens) {
        for token in parts.notes.iter().flatten() {
            match token.role {
                OnlyInNote(cause) => return Err(cause.at(token.text)),
                Is | Participle => return Err(Cause::Reported.at(token.text)),
                _ => {}
            }
        }
    }
    Ok(())
}

/// Refuses a word with no known part to play, and a sentence that does not say to pay.
pub(super) fn check_words(tokens: &[Token], unknown: UnknownWords) -> Result<(), IntentError> {
    let (lead_in, verb) = match unknown {
        UnknownWords::Refuse => (0, None),
        UnknownWords::LeaveToModel => (lead_in(tokens), unknown_verb(tokens)),
    };
    let mut words = tokens.iter().enumerate().skip(lead_in);
    if let Some((_, token)) = words.find(|&(at, token)| token.role == Unknown && Some(at) != verb) {
        return Err(Cause::UnknownWord.at(token.text));
    }
    if has_verb(tokens) || verb.is_some() || is_shorthand(&tokens[lead_in..]) {
        return Ok(());
    }
    Err(refuse("does not say to pay or send anything"))
}

fn has_verb(tokens: &[Token]) -> bool {
    (tokens.iter()).any(|token| matches!(token.role, Pay | Participle | Payee))
}

fn clause_so_far<'a, 'b>(before: &'a [Token<'b>]) -> &'a [Token<'b>] {
    let clause = before.rsplit(|token| token.role == Stop).next();
    clause.unwrap_or_default()
}

/// "5 SOL to ada" and "我要给 ada 5 SOL": the parts of a payment and nothing else.
fn is_shorthand(tokens: &[Token]) -> bool {
    tokens
        .iter()
        .enumerate()
        .all(|(index, token)| match token.role {
            Name(_) | Stranger | Number | Measure | Asset | To | From | For | Sum | In => true,
            Stop | Question | Mark | Minus | Polite | Request | Title | Relation | Account => true,
            My | Their | Possessive => true,
            Me | Want => matches!(role_at(tokens, index + 1), Want | To) && !token.text.is_ascii(),
            _ => false,
        })
}

/// How many tokens stand in whole clauses before the one where the payment starts.
fn lead_in(tokens: &[Token]) -> usize {
    let start = tokens.iter().position(|token| {
        token.role.is_person() || matches!(token.role, Pay | Participle | Number | Asset)
    });
    let before = &tokens[..start.unwrap_or_default()];
    let last_stop = before.iter().rposition(|token| {
        token.role == Stop && !matches!(token.text, ":" | "：") || token.role == Question
    });
    last_stop.map_or(0, |stop| stop + 1)
}

/// The "shoot" of "please shoot 5 SOL to ada".
fn unknown_verb(tokens: &[Token]) -> Option<usize> {
    let amount = (tokens.iter()).position(|token| matches!(token.role, Number | Asset))?;
    let index = amount.checked_sub(1)?;
    let word = &tokens[index];
    let is_imperative = word.role == Unknown
        && word.text.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !["ed", "ing", "ly", "s"]
            .iter()
            .any(|ending| word.text.ends_with(ending))
        && matches!(role_before(tokens, index), Stop | Request | Polite | Want);
    (is_imperative && !has_verb(tokens) && is_shorthand(&tokens[amount..])).then_some(index)
}
