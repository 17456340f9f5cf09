//! Checks that the sentence is an instruction to pay now, with no word left unexplained.

use super::{
    UnknownWords,
    lexicon::Role::*,
    note::Parts,
    refusal::{Cause, refuse},
    screen,
    tokens::{Token, role_at, role_before},
};
use crate::intent::IntentError;

/// Refuses on the words that rule a payment out wherever they stand, notes included.
pub(super) fn check_whole(tokens: &[Token]) -> Result<(), IntentError> {
    let mut begun = false;
    for (index, token) in tokens.iter().enumerate() {
        match token.role {
            Never(cause) => return Err(cause.at(token.text)),
            Preamble if begun => return Err(Cause::Negated.at(token.text)),
            Number if is_time(tokens, index) => return Err(Cause::Scheduled.at(token.text)),
            Number | Pay | Name(_) | Stranger => begun = true,
            _ => {}
        }
    }
    Ok(())
}

/// "at 5", "on 3/1" and "5号".
fn is_time(tokens: &[Token], number: usize) -> bool {
    let (before, after) = (tokens[..number].last(), tokens.get(number + 1));
    before.is_some_and(|word| word.is_one_of(&["on", "at", "by", "in", "within"]))
        || after.is_some_and(|word| word.is_one_of(&["号", "日", "点"]))
}

/// Refuses on the words that rule a payment out when they are not in a note.
pub(super) fn check_causes(parts: &Parts) -> Result<(), IntentError> {
    let tokens = &parts.request;
    let is_request = tokens.iter().any(|token| token.role == Request);
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        let cause = match token.role {
            OnlyInNote(cause) => cause,
            Participle if !is_wanted(before) => Cause::Reported,
            // "I forgot to send" and "no rush to send" only talk about sending.
            To if token.is_one_of(&["to"])
                && matches!(role_before(tokens, index), Polite | Preamble)
                && role_at(tokens, index + 1) == Pay =>
            {
                Cause::Reported
            }
            Question if !is_request => Cause::Asked,
            Is if role_before(tokens, index) == Stop && token.is_one_of(&["is", "are", "是"]) => {
                Cause::Asked
            }
            // "Send her a thank you" sends no money.
            Article | My if role_at(tokens, index + 1) == Polite => {
                return Err(Cause::UnknownWord.at(tokens[index + 1].text));
            }
            // 你给 ada 转的 5 SOL is the 5 SOL that was sent.
            Possessive if !is_possession(tokens, index) => Cause::Reported,
            // "I need 5 SOL to pay ada" asks for the money.
            Want if wants_money(&tokens[index + 1..])
                && !token.has_word(&["be"])
                && !role_before(tokens, index).is_person() =>
            {
                Cause::Incoming
            }
            _ => continue,
        };
        return Err(cause.at(token.text));
    }
    // With no verb of its own, "5 SOL to ada for lunch was too much" is not an instruction.
    if !has_verb(tokens) {
        for token in parts.notes.iter().flatten() {
            match token.role {
                OnlyInNote(Cause::Scheduled) => {}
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
    screen::check_openings(&tokens[..lead_in])?;
    let mut words = tokens.iter().enumerate().skip(lead_in);
    if let Some((_, token)) = words.find(|&(at, token)| token.role == Unknown && Some(at) != verb) {
        return Err(Cause::UnknownWord.at(token.text));
    }
    if has_verb(tokens) || verb.is_some() || is_shorthand(&tokens[lead_in..]) {
        return Ok(());
    }
    Err(refuse("does not say to pay or send anything"))
}

fn is_possession(tokens: &[Token], index: usize) -> bool {
    matches!(role_before(tokens, index), Name(_) | Stranger | Relation | Account | Unknown)
        || role_at(tokens, index + 1) == For
}

fn wants_money(after: &[Token]) -> bool {
    let moves = |token: &Token| token.role == Participle || token.is_one_of(&["go", "put"]);
    role_at(after, 0).is_money() && !after.iter().any(moves)
}

fn has_verb(tokens: &[Token]) -> bool {
    let is_asked_for = tokens
        .iter()
        .any(|token| matches!(token.role, Want | Request) || token.is_one_of(&["make", "do"]));
    tokens.iter().enumerate().any(|(index, token)| match token.role {
        Pay => is_asked_for || !is_mention(&tokens[..index], token),
        role => matches!(role, Participle | Payee | Gets),
    })
}

/// Whether a word of paying is a noun that is only talked about: "my loan", "there is a transfer".
fn is_mention(before: &[Token], word: &Token) -> bool {
    let previous = before.iter().rfind(|token| !token.role.is_money());
    previous.is_some_and(|previous| {
        previous.is_one_of(&["a", "the", "my", "our"])
            || word.text.starts_with("a ") && previous.role != Stop
    })
}

/// Whether the clause so far makes "sent" an instruction, which "must have sent" is not.
pub(super) fn is_wanted(before: &[Token]) -> bool {
    let is_inside = |token: &&Token| token.role != Stop && !token.is_one_of(&["i", "we"]);
    let mut clause = before.iter().rev().take_while(is_inside);
    !before.last().is_some_and(|word| word.text.ends_with("have"))
        && clause.any(|token| matches!(token.role, Want | Request))
}

/// "5 SOL to ada" and "我要给 ada 5 SOL": the parts of a payment and nothing else.
fn is_shorthand(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().all(|(index, token)| match token.role {
        Name(_) | Stranger | Number | Measure | Asset | To | From | For | Sum | In => true,
        Stop | Question | Mark | Minus | Polite | Request | Title | Relation | Account => true,
        My | Their | Possessive | Preamble | Of | And => true,
        Article => matches!(role_at(tokens, index + 1), Sum | Account | Relation),
        // "It's to ada, and the amount should be 5 SOL" fills in a form.
        Filler => {
            token.has_word(&["it", "its", "be"])
                || matches!(role_at(tokens, index + 1), Sum | My | Account)
        }
        Is | Want if token.text.is_ascii() => {
            matches!(role_before(tokens, index), Sum | Account | Filler) || token.has_word(&["it"])
        }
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
        && !["ed", "ing", "ly", "s"].iter().any(|ending| word.text.ends_with(ending))
        && matches!(role_before(tokens, index), Stop | Request | Polite | Want);
    (is_imperative && !has_verb(tokens) && is_shorthand(&tokens[amount..])).then_some(index)
}
