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
        let place = Place::of(tokens, index);
        let sense = place.verb().or_else(|| place.link()).or_else(|| place.other());
        if let Some(role) = sense.filter(|_| !place.word.role.is_person()) {
            tokens[index].role = role;
        }
    }
}

/// A word among its neighbours. Those before it are settled already.
#[derive(Clone, Copy)]
struct Place<'a> {
    before: &'a [Token<'a>],
    previous: Role,
    word: &'a Token<'a>,
    next: Role,
    after: &'a [Token<'a>],
}

impl<'a> Place<'a> {
    fn of(tokens: &'a [Token<'a>], index: usize) -> Self {
        Place {
            before: &tokens[..index],
            previous: role_before(tokens, index),
            word: &tokens[index],
            next: role_at(tokens, index + 1),
            after: &tokens[index + 1..],
        }
    }

    fn is(self, words: &[&str]) -> bool {
        self.word.is_one_of(words)
    }

    fn follows(self, role: Role) -> bool {
        self.before.iter().any(|token| token.role == role)
    }

    fn verb(self) -> Option<Role> {
        let Place { before, previous, next, after, .. } = self;
        let names_account = || after.iter().any(|token| token.role == Account);
        Some(match self.word.role {
            _ if self.is(&["have", "get"]) && opens_clause(previous) && is_causative(after) => Want,
            _ if self.is(LOOSE_VERBS) && previous != Me && hands_over(after) => Pay,
            // "Add 5 SOL to ada" may mean to her limit.
            _ if self.is(&["add"]) && next.is_money() && names_account() => Pay,
            _ if self.is(&["be"]) && previous == Want && next.is_money() => Pay,
            _ if self.is(&["payment"]) && before.is_empty() => Pay,
            // Not "make sure ada paid".
            _ if self.is(&["paid"]) && follows_name_after(before, &["get", "want", "need"]) => Gets,
            _ if self.is(&["gets"]) && follows_name_after(before, &["sure", "ensure"]) => Gets,
            // "Let's say" names the amount once a payment is asked for, and supposes one before.
            _ if self.is(&["say"]) && previous == Want && next.is_money() && self.follows(Pay) => {
                Sum
            }
            Pay if self.is(&["go"]) && next == Stop => Unknown,
            Deed if has_subject(before) => Deed,
            Deed if self.is(&["made", "completed"]) => Participle,
            Deed => OnlyInNote(Cause::Reported),
            _ => return None,
        })
    }

    /// Prepositions, and words that do their work.
    fn link(self) -> Option<Role> {
        let Place { before, previous, word, next, after } = self;
        Some(match word.role {
            // "Send it over", as against "over 5 SOL" and "5 SOL and over".
            _ if self.is(&["over"]) && previous != And && ends_phrase(next) => Filler,
            _ if self.is(&["on"]) && names_an_account(after) => In,
            In if self.is(&["in"]) && before.iter().any(is_deposit) => To,
            // "I'd like for ada to get"
            For if self.is(&["for"]) && previous == Want => Want,
            // "The money is for ada" pays her. "Pay 5 SOL for ada" pays somebody on her behalf.
            For if describes_the_transfer(before, word) => match role_at(after, modifiers(after)) {
                Name(_) if !before.iter().any(|token| token.role.is_person()) => To,
                _ if next.is_money() && !self.follows(Number) => Sum,
                _ => return None,
            },
            For if self.is(&["for"]) && is_only_candidate(before, after) => To,
            Possessive if is_own_due(before, after) => Mark,
            // 转 5 SOL，是房租
            Is if !word.text.is_ascii() && self.follows(Number) && after.iter().any(is_expense) => {
                For
            }
            // 不对，是给 ada 转 5 SOL
            Is if self.is(&["是"]) && role_at(before, 0) == Preamble => Sum,
            _ => return None,
        })
    }

    fn other(self) -> Option<Role> {
        let Place { before, previous, word, next, after } = self;
        let greets = before.is_empty() && next == Stop;
        Some(match word.role {
            _ if self.is(&["morning", "afternoon", "evening"]) && greets => Polite,
            // Like any preamble, it is refused once the payment has begun.
            _ if self.is(&["next"]) && matches!(next, Stop | Pay | Request) => Preamble,
            Them if self.is(&["her"]) && previous.is_person() && next.is_money() => Their,
            // "Ada Hosting" is not ada.
            Purpose if word.is_titled() && previous.is_person() => Unknown,
            // The "team" of "5 SOL (team lunch)".
            Unknown | OnlyInNote(Cause::Scheduled)
                if self.follows(Number) && next == Purpose && matches!(previous, Mark | Minus) =>
            {
                Purpose
            }
            // 发一个 52 USDC 的红包 counts the envelope.
            Number if self.is(&["一"]) && next == Measure && role_at(after, 1) == Number => Sum,
            Measure if previous == Sum => Sum,
            _ => return None,
        })
    }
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
