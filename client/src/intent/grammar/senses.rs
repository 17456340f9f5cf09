//! Settles the words whose role depends on their neighbours.

use super::{
    lexicon::Role::{self, *},
    refusal::Cause,
    tokens::{Token, modifiers, role_at, role_before},
};

/// These pay only with the money or its recipient straight after: not in "drop the payment".
const LOOSE_VERBS: &[&str] = &[
    "get", "drop", "throw", "pass", "hand", "slide", "slip", "spot", "flip", "kick", "chuck",
    "zap", "push", "place", "credit", "fund", "award", "issue", "deliver", "dispatch", "release",
    "route", "direct", "advance", "return", "settle", "do", "process", "grant",
];

pub(super) fn settle(tokens: &mut [Token]) {
    for index in 0..tokens.len() {
        if !tokens[index].role.is_person()
            && let Some(role) = sense(&tokens[..index], &tokens[index], &tokens[index + 1..])
        {
            tokens[index].role = role;
        }
    }
}

fn sense(before: &[Token], word: &Token, after: &[Token]) -> Option<Role> {
    let (previous, next) = (role_before(before, before.len()), role_at(after, 0));
    let has = |wanted: fn(Role) -> bool| before.iter().any(|token| wanted(token.role));
    let has_amount = has(|role| role == Number);
    let has_begun = has_amount || has(|role| role == Pay || role.is_person());
    let is = |words: &[&str]| word.is_one_of(words);
    Some(match word.role {
        _ if is(&["have", "get"]) && opens_clause(previous) && is_causative(after) => Want,
        _ if is(LOOSE_VERBS) && previous != Me && hands_over(after) => Pay,
        _ if is(&["add"]) && next.is_money() && after.iter().any(|t| t.role == Account) => Pay,
        _ if is(&["be"]) && previous == Want && next.is_money() => Pay,
        _ if is(&["say"]) && previous == Want && next.is_money() && has(|role| role == Pay) => Sum,
        _ if is(&["paid"]) && follows_name_after(before, &["get", "want", "need"]) => Gets,
        _ if is(&["gets", "receives"]) && follows_name_after(before, &["sure", "ensure"]) => Gets,
        _ if is(&["payment"]) && before.is_empty() => Pay,
        _ if is(&["morning", "afternoon", "evening"]) && before.is_empty() && next == Stop => {
            Polite
        }
        _ if is(&["next"]) && !has_begun && matches!(next, Stop | Pay | Request) => Preamble,
        // "Send it over", as against "over 5 SOL" and "5 SOL and over".
        _ if is(&["over"]) && previous != And && ends_phrase(next) => Filler,
        _ if is(&["on"]) && names_an_account(after) => In,
        In if is(&["in"]) && before.iter().any(is_deposit) => To,
        // "The money is for ada" pays her. "Pay 5 SOL for ada" pays somebody on her behalf.
        For if describes_the_transfer(before, word) => match role_at(after, modifiers(after)) {
            Name(_) if !has(Role::is_person) => To,
            _ if next.is_money() && !has_amount => Sum,
            _ => return None,
        },
        For if is(&["for"]) && is_only_candidate(before, after) => To,
        // The "team" of "5 SOL (team lunch)".
        Unknown | OnlyInNote(Cause::Scheduled)
            if has_amount && next == Purpose && matches!(previous, Mark | Minus) =>
        {
            Purpose
        }
        Possessive if is_own_due(before, after) => Mark,
        // 转 5 SOL，是房租
        Is if !word.text.is_ascii() && has_amount && after.iter().any(is_expense) => For,
        Is if is(&["是"]) && role_at(before, 0) == Preamble => Sum,
        Deed if has_subject(before) => return None,
        Deed if is(&["made", "completed"]) => Participle,
        Deed => OnlyInNote(Cause::Reported),
        _ => return None,
    })
}

fn opens_clause(previous: Role) -> bool {
    matches!(previous, Stop | And | Polite | Request | Want)
}

/// What follows the verb in "have 5 SOL sent" and "get ada paid".
fn is_causative(after: &[Token]) -> bool {
    let mut clause = after.iter().take_while(|token| token.role != Stop);
    matches!(role_at(after, 0), Number | Asset | Name(_) | Pay)
        && clause.any(|token| token.role == Participle)
}

fn follows_name_after(before: &[Token], verbs: &[&str]) -> bool {
    matches!(before, [.., verb, name]
        if verb.role == Want && verb.has_word(verbs) && name.role.is_person())
}

/// "5 SOL for ada", where nobody else could be meant.
fn is_only_candidate(before: &[Token], after: &[Token]) -> bool {
    let is_rival = |token: &Token| {
        token.role.is_person()
            || matches!(token.role, To | Them | Unknown | Participle | Preamble)
            || token.has_word(&["pay", "get"])
    };
    matches!(role_at(after, 0), Name(_))
        && matches!(role_at(after, 1), Stop | Question | Request | From | For)
        && !before.iter().chain(&after[1..]).any(is_rival)
}

fn hands_over(after: &[Token]) -> bool {
    match after {
        [name, next, ..] if matches!(name.role, Name(_) | Them) => {
            next.role.is_money()
                || next.is_one_of(&["with"])
                || next.role == Possessive && role_at(after, 2) == Account
        }
        _ => role_at(after, 0).is_money(),
    }
}

fn ends_phrase(role: Role) -> bool {
    matches!(role, Stop | Question | Request | Polite | From | For)
}

fn names_an_account(after: &[Token]) -> bool {
    let mut words = after.iter().skip_while(|t| matches!(t.role, My | Their | Them | Article));
    words.next().is_some_and(|token| token.role == Account)
}

fn is_expense(word: &Token) -> bool {
    matches!(word.role, Purpose | Document) || word.is_one_of(&["钱", "錢", "款"])
}

fn is_deposit(verb: &Token) -> bool {
    verb.role == Pay && verb.is_one_of(&["put", "deposit", "drop", "place"])
}

/// Whether a "for" belongs to "the transfer", "the money is" or "it's".
fn describes_the_transfer(before: &[Token], marker: &Token) -> bool {
    let is_noun_phrase = |verb: &Token| verb.role == Pay && verb.has_word(&["a", "the"]);
    marker.has_word(&["for"])
        && (marker.has_word(&["it", "its", "this", "that"])
            || before.last().is_some_and(|word| word.role == Is || word.has_word(&["be"]))
            || before.iter().any(is_noun_phrase))
}

/// "Pay ada's invoice" pays ada. "Pay ada's rent" may pay her landlord.
fn is_own_due(before: &[Token], after: &[Token]) -> bool {
    let dues = ["invoice", "salary", "wages", "bonus", "fee", "工资", "稿费", "报酬", "奖金"];
    let mut words = before.iter().rev().filter(|word| word.role != Sum);
    words.next().is_some_and(|name| name.role.is_person())
        && words.next().is_some_and(|verb| verb.role == Pay)
        && after.first().is_some_and(|word| word.is_one_of(&dues))
}

/// Whether the clause so far is a recipient's name or a pronoun, and nothing else.
fn has_subject(before: &[Token]) -> bool {
    before.split_last().is_some_and(|(subject, rest)| {
        matches!(subject.role, Name(_) | They | Them)
            && matches!(role_before(rest, rest.len()), Stop | Minus | Polite)
    })
}
