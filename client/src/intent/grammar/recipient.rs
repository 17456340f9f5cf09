//! Finds the one recipient, and makes sure that the money goes to them.

use super::{
    lexicon::Role::{self, *},
    refusal::{Cause, refuse},
    tokens::{Token, expects_recipient, governor, role_at, role_before},
};
use crate::{
    intent::{IntentError, Vocabulary},
    text::fold,
};

pub(super) fn find(tokens: &[Token], vocabulary: &Vocabulary) -> Result<String, IntentError> {
    for index in 0..tokens.len() {
        check_direction(tokens, index)?;
    }
    let mut people = tokens.iter().filter(|token| token.role.is_person());
    let person = people.next().ok_or_else(|| refuse("names no recipient"))?;
    let differs = |other: &&Token| {
        other.role != person.role || other.role == Stranger && fold(other.text) != fold(person.text)
    };
    if let Some(other) = people.find(differs) {
        return Err(Cause::Several.at(other.text));
    }
    let is_paid = (0..tokens.len()).any(|index| {
        let role = tokens[index].role;
        (role.is_person() || matches!(role, Them | Their)) && expects_recipient(&tokens[..index])
            || role == Gets
            || role == Whom && follows_person(&tokens[..index])
    });
    if !is_paid && !is_list_entry(tokens) {
        return Err(Cause::UnclearRecipient.at(person.text));
    }
    Ok(match person.role {
        Name(index) => vocabulary.names[index].clone(),
        _ => person.text.to_owned(),
    })
}

/// "ada: 5 SOL", with no verb or preposition to say otherwise.
fn is_list_entry(tokens: &[Token]) -> bool {
    let mut roles = tokens.iter().map(|token| token.role).filter(|&role| role != Mark);
    roles.next().is_some_and(Role::is_person)
        && roles.all(|role| {
            matches!(
                role,
                Number | Measure | Asset | For | Account | Stop | Minus | Polite | Request
            )
        })
}

fn follows_person(before: &[Token]) -> bool {
    before.iter().rfind(|token| token.text != ",").is_some_and(|token| token.role.is_person())
}

fn check_direction(tokens: &[Token], index: usize) -> Result<(), IntentError> {
    let token = &tokens[index];
    let (before, after) = (&tokens[..index], &tokens[index + 1..]);
    let is_object = expects_recipient(before);
    let next = role_at(after, 0);
    let cause = match token.role {
        Me if is_object => Cause::Incoming,
        My if governor(before) == To && next == Account => Cause::Incoming,
        Name(_) | Stranger | Them | Their | Relation if governor(before) == From => Cause::Incoming,
        From if next == Stop && after.first().is_none_or(|stop| stop.text != ":") => {
            Cause::Incoming
        }
        Name(_) | Stranger | Them | They if !is_object && pays_in_clause(after) => Cause::Incoming,
        // "Pay ada to send 5 SOL" is her payment.
        Name(_) | Stranger if next == To && role_at(after, 1) == Pay && token.text.is_ascii() => {
            Cause::Incoming
        }
        // "ada, pay them" is said to ada.
        Name(_) if index == 0 && next == Stop && matches!(role_at(after, 1), Pay | Request) => {
            Cause::Incoming
        }
        // 向 ada 要 5 SOL asks her for it.
        Name(_) | Stranger | Them if is_object && next == Want => Cause::Incoming,
        Name(_) | Stranger | Them if next == And && joins_another(after) => Cause::Several,
        And if !before.is_empty() && adds_a_destination(before, after) => Cause::Several,
        Name(_) | Stranger if next == Possessive && !is_still_the_owner(before, &after[1..]) => {
            Cause::UnclearRecipient
        }
        // Not "pay ada to receive 5 SOL".
        Gets if !follows_its_subject(before) => Cause::Incoming,
        Their if !matches!(next, Account | Stop | Number | Asset) => Cause::UnclearRecipient,
        Relation if !describes_recipient(tokens, index) && !is_placeholder(tokens, index) => {
            Cause::UnclearRecipient
        }
        _ => return Ok(()),
    };
    Err(cause.at(token.text))
}

/// Whether "ada's" still leaves ada as the one paid, which it does not in "ada's brother".
fn is_still_the_owner(before: &[Token], owned: &[Token]) -> bool {
    match role_at(owned, 0) {
        Account => true,
        // "From my account to ada's"
        Stop | Request | From => before.iter().any(|token| token.role == Account),
        // "It's ada's birthday, send her 5 SOL"
        For => !expects_recipient(before) && owned.iter().any(|token| token.role == Them),
        _ => false,
    }
}

/// The "and" of "and him", "and another account" and "savings and checking".
fn adds_a_destination(before: &[Token], after: &[Token]) -> bool {
    match role_at(after, 0) {
        Them => role_at(after, 1) != Account,
        Account => {
            role_before(before, before.len()) == Account
                || after[0].has_word(&["another", "other", "different"])
        }
        _ => false,
    }
}

fn follows_its_subject(before: &[Token]) -> bool {
    before.split_last().is_some_and(|(subject, rest)| {
        let previous = role_before(rest, rest.len());
        subject.role.is_person()
            && (previous.is_money() || matches!(previous, Want | Request | Polite | Stop | And))
    })
}

fn pays_in_clause(after: &[Token]) -> bool {
    (after.iter().take_while(|token| !matches!(token.role, Stop | And | Whom)))
        .any(|token| matches!(token.role, Pay | To | Participle))
}

/// Whether an "and" and what follows it is another recipient, and not another clause.
fn joins_another(from_and: &[Token]) -> bool {
    match role_at(from_and, 1) {
        Me => !matches!(role_at(from_and, 2), Want | Pay | Request),
        Stop => !from_and[0].is_one_of(&["then"]),
        role => matches!(role, Them | Their | My | To),
    }
}

/// The "someone" of "I want to pay someone. Send ada 5 SOL."
fn is_placeholder(tokens: &[Token], index: usize) -> bool {
    let before = &tokens[..index];
    let is_indefinite = tokens[index].has_word(&["someone", "somebody", "another"])
        || before.last().is_some_and(|article| article.is_one_of(&["a"]));
    is_indefinite
        && matches!(role_at(tokens, index + 1), Stop | Question | Possessive | Request)
        && !before.iter().any(|token| token.role.is_person() || token.role == Number)
}

/// "My friend ada" and "ada, my friend" are ada. "Her friend" is somebody else.
fn describes_recipient(tokens: &[Token], index: usize) -> bool {
    let name_follows = (tokens[index + 1..].iter())
        .find(|token| {
            !matches!(token.role, Relation | Title | Stop | Is | Whom | Mark | Possessive)
        })
        .is_some_and(|token| token.role.is_person());
    let start = (tokens[..index].iter())
        .rposition(|token| !matches!(token.role, My | Article | Relation | Possessive | Is));
    let name_precedes = start.is_some_and(|start| {
        matches!(tokens[start].text, "," | "，" | "(") && role_before(tokens, start).is_person()
    });
    name_follows || name_precedes
}
