//! Keeps from a model any text in which the grammar finds a reason not to pay.

use std::ops::Range;

use super::{
    free_text, harmless,
    lexicon::Role::*,
    mood, note,
    refusal::Cause,
    tokens::{Token, governor, role_at, role_before},
};
use crate::intent::IntentError;

/// `money` is the amount with its unit.
pub(super) fn check(tokens: &[Token], money: Range<usize>) -> Result<(), IntentError> {
    let start = tokens[..money.start].iter().rposition(ends_clause).map_or(0, |stop| stop + 1);
    let length = tokens[money.end..].iter().position(ends_clause);
    let end = length.map_or(tokens.len(), |length| money.end + length);
    let is_asked_later = tokens[end..].iter().any(|token| matches!(token.role, Pay | Request));
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        let leads_to_amount = (start..money.start).contains(&index) && !is_asked_later;
        let cause = match token.role {
            OnlyInNote(Cause::Scheduled) if !dates_a_thing(before, token, after) => {
                Cause::Scheduled
            }
            OnlyInNote(cause @ (Cause::Several | Cause::Repeated)) => cause,
            OnlyInNote(Cause::Vague)
                if index + 1 == money.start || (money.end..end).contains(&index) =>
            {
                Cause::Vague
            }
            OnlyInNote(cause) if leads_to_amount && !token.is_one_of(&["owe", "owed"]) => cause,
            For if note::means_when(tokens, index, true) && token.text == "当" => {
                Cause::Conditional
            }
            Participle if leads_to_amount && !mood::is_wanted(before) => Cause::Reported,
            Me if matches!(governor(before), Pay | To) && (start..end).contains(&index) => {
                Cause::Incoming
            }
            // "5 SOL from ada", unlike "the invoice from ada".
            From if role_at(after, 0).is_person() && index == money.end => Cause::Incoming,
            // "Ada's brother", "her brother" and "the brother of ada"
            Relation
                if matches!(role_before(tokens, index), Possessive | Their | Them)
                    || role_at(after, 0) == Of =>
            {
                Cause::UnclearRecipient
            }
            // "Ada Smith" is not ada.
            Name(_) if token.is_titled() && after.first().is_some_and(is_surname) => {
                Cause::UnclearRecipient
            }
            _ => continue,
        };
        return Err(cause.at(token.text));
    }
    check_openings(&tokens[..money.start])?;
    for words in phrases(&tokens[..money.start]) {
        check_note(words)?;
    }
    for words in phrases(&tokens[money.end..]) {
        harmless::check_links(words)?;
        check_note(words)?;
    }
    Ok(())
}

pub(super) fn ends_clause(token: &Token) -> bool {
    matches!(token.role, Stop | Question)
}

/// Refuses a clause that opens with a time: "At Diwali, send ada 5 SOL".
pub(super) fn check_openings(tokens: &[Token]) -> Result<(), IntentError> {
    let clauses = tokens.split(ends_clause);
    for clause in clauses.filter(|clause| clause.first().is_some_and(harmless::is_time_word)) {
        harmless::check_links(clause).map_err(|_| Cause::Scheduled.at(clause[0].text))?;
    }
    Ok(())
}

/// The stretches that a note could fill.
fn phrases<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = &'a [Token<'a>]> {
    tokens.split(|token| ends_clause(token) || matches!(token.role, Name(_) | To))
}

fn check_note(words: &[Token]) -> Result<(), IntentError> {
    let Some(marker) = words.iter().position(|token| matches!(token.role, For | Because)) else {
        return Ok(());
    };
    free_text::check(&words[marker + 1..], free_text::Form::Clause)?;
    harmless::check(&words[marker + 1..])
}

/// "The March rent" and "this week's lunch".
fn dates_a_thing(before: &[Token], time: &Token, after: &[Token]) -> bool {
    !before.is_empty() && free_text::dates_the_thing(before, time, after)
}

fn is_surname(word: &Token) -> bool {
    word.role == Unknown && word.is_titled()
}
