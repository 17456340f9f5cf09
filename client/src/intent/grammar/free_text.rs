//! Searches a note for words that plainly change the payment.

use super::{
    lexicon::Role::*,
    refusal::Cause,
    tokens::{Token, role_at, role_before},
};
use crate::intent::IntentError;

const SUBJECTS: &[&str] = &["he", "she", "they", "it"];

/// What a note's opening word lets it be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// "for the taxi"
    Phrase,
    /// "because she is short"
    Clause,
}

pub(super) fn check(note: &[Token], form: Form) -> Result<(), IntentError> {
    for (index, word) in note.iter().enumerate() {
        let (before, after) = (&note[..index], &note[index + 1..]);
        let (previous, next) = (role_before(note, index), role_at(after, 0));
        let cause = match word.role {
            And if has_own_purpose(after) => Cause::Several,
            _ if word.is_one_of(&["too"]) => Cause::Several,
            // "For lunch carol for dinner"
            Name(_) if next == For => Cause::Several,
            Unknown if previous == Purpose && next == For && word.text.is_ascii() => Cause::Several,
            Unknown if word.text == "/" && has_own_purpose(after) => Cause::Several,
            To if word.is_one_of(&["给", "給"]) && next.is_person() => Cause::Several,
            OnlyInNote(Cause::Scheduled) if !dates_the_thing(before, word, after) => {
                Cause::Scheduled
            }
            _ if word.is_one_of(&["where", "while", "given", "only"]) => Cause::Conditional,
            Unknown if is_adverb(word) && matches!(previous, Unknown | Purpose) => {
                Cause::UnknownWord
            }
            // 房租月末转 says when to pay.
            Pay if is_plain_verb(word) && !matches!(previous, Stop | To | Article) => {
                Cause::Conditional
            }
            Number if next == OnlyInNote(Cause::Vague) || next == Measure && after.len() == 1 => {
                Cause::Several
            }
            _ if form == Form::Clause => continue,
            // "The day she delivers" is still to come, unlike "the cake she made".
            _ if word.is_one_of(SUBJECTS) && after.first().is_some_and(is_present_tense) => {
                Cause::Conditional
            }
            // "5 SOL for lunch is too much" is a remark.
            _ if word.is_one_of(&["is", "was", "were"])
                && !matches!(previous, Article | They | Me)
                && !after.is_empty() =>
            {
                Cause::Reported
            }
            _ => continue,
        };
        return Err(cause.at(word.text));
    }
    Ok(())
}

/// Before the amount, free text could hide the sentence's real subject or verb.
pub(super) fn check_leading(note: &[Token]) -> Result<(), IntentError> {
    let mut unknown = 0;
    for word in note {
        unknown += usize::from(word.role == Unknown && word.text.is_ascii());
        let cause = match word.role {
            OnlyInNote(cause) if !word.has_word(&["s", "last"]) => cause,
            Name(_) | Stranger | They | To | Participle => Cause::UnknownWord,
            Unknown if unknown > 2 => Cause::UnknownWord,
            _ => continue,
        };
        return Err(cause.at(word.text));
    }
    Ok(())
}

/// A deed is done to a thing, so that "her" can only be its subject: not "ada helped carol".
pub(super) fn check_deed(deed: &[Token]) -> Result<(), IntentError> {
    for (index, word) in deed.iter().enumerate().skip(1) {
        let cause = match word.role {
            Name(_) | Stranger | Relation => Cause::UnclearRecipient,
            Unknown if word.is_titled() || index == 1 && word.text.is_ascii() => {
                Cause::UnclearRecipient
            }
            OnlyInNote(cause) if index == 1 => cause,
            _ => continue,
        };
        return Err(cause.at(word.text));
    }
    check(deed, Form::Clause)
}

fn has_own_purpose(words: &[Token]) -> bool {
    words.iter().skip(1).any(|word| matches!(word.role, For | Because))
}

/// "March rent" and "this week's lunch" date what was bought. "Rent in March" dates the payment.
pub(super) fn dates_the_thing(before: &[Token], time: &Token, after: &[Token]) -> bool {
    time.has_word(&["s"])
        || time.text.ends_with('的')
        || matches!(role_at(after, 0), Possessive | Purpose | Document)
        || before
            .iter()
            .all(|word| matches!(word.role, Article | My | Their | Them | Number | Mark))
}

fn is_adverb(word: &Token) -> bool {
    ["ally", "ely", "sly", "tly", "dly"].iter().any(|ending| word.text.ends_with(ending))
}

fn is_plain_verb(verb: &Token) -> bool {
    verb.is_one_of(&["send", "pay", "发", "發", "打"])
        || verb.text.contains(['转', '轉', '付', '汇', '匯'])
}

fn is_present_tense(verb: &Token) -> bool {
    verb.text.ends_with('s') && verb.role != Want && !verb.is_one_of(&["was"])
}
