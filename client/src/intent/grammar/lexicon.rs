//! The parts that words play in a request, and finding the longest known phrase.

use std::{
    collections::HashMap,
    sync::{LazyLock, OnceLock},
};

use super::{
    lexer::{Atom, atoms},
    refusal::Cause,
    words::{expand, openings, patterns},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Number,
    Asset,
    /// A recipient, by its index in the vocabulary.
    Name(usize),
    /// An address, or an unknown name where a recipient belongs.
    Stranger,
    Unknown,
    /// An instruction to pay.
    Pay,
    /// "sent": an instruction after "I want", and a report without it.
    Participle,
    /// Follows the recipient: "I want ada to have".
    Gets,
    Want,
    /// Politeness that makes a question an instruction.
    Request,
    To,
    From,
    Of,
    In,
    Is,
    And,
    /// The speaker or the listener.
    Me,
    My,
    /// Somebody else, as a subject.
    They,
    /// Somebody else, as an object.
    Them,
    Their,
    Possessive,
    Article,
    Title,
    Relation,
    Account,
    /// Announces the recipient.
    Payee,
    /// Points at the recipient without asking to pay: "I owe", "her name is".
    Whom,
    /// Announces the amount.
    Sum,
    /// A Chinese measure word, between a number and its asset.
    Measure,
    /// Starts a note and is not part of it.
    For,
    /// The same, for a note that is a whole clause.
    Because,
    /// What the recipient did to be paid, which starts a note: "ada fixed the sink".
    Deed,
    /// A thing that people pay for, which is a note on its own.
    Purpose,
    /// "invoice": a note after the amount, and the thing being sent before it.
    Document,
    /// Harmless anywhere.
    Polite,
    /// Harmless in a sentence that has a verb of paying.
    Filler,
    /// Harmless before the request, but could withdraw it afterwards.
    Preamble,
    /// Ends a clause.
    Stop,
    Question,
    Minus,
    /// Quotes and brackets.
    Mark,
    /// Rules out a payment, even from inside a note.
    Never(Cause),
    /// Rules out a payment, but is ordinary in a note.
    OnlyInNote(Cause),
}

impl Role {
    pub fn is_person(self) -> bool {
        matches!(self, Role::Name(_) | Role::Stranger)
    }

    pub fn is_money(self) -> bool {
        matches!(self, Role::Number | Role::Asset)
    }
}

const PUNCTUATION: &[(Role, &str)] = &[
    (Role::Stop, ",.;:!。、\n"),
    (Role::Question, "?"),
    (Role::Minus, "-"),
    (Role::Mark, "\"'()[]`@"),
    (Role::And, "&"),
    (Role::To, "→"),
    (Role::Polite, "🙏🙂😊😀😁😄👍🙌🎉🎂🎁☕🍕🍺💸💰🚀❤\u{fe0f}"),
    (Role::Asset, "$€£¥₹₩₽₿◎¢"),
    (Role::Never(Cause::Vague), "~≈<>≤≥±%+*×÷"),
    (Role::Never(Cause::Negated), "❌🚫⛔"),
];

pub(super) static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::new);

/// Every known phrase. Spelling them all out would take longer than the rest of a command, so
/// patterns are filed under the atoms that they can start with, and expanded when one is met.
#[derive(Default)]
pub(super) struct Lexicon {
    punctuation: Phrases<Role>,
    by_first_atom: HashMap<String, Shelf>,
}

#[derive(Default)]
struct Shelf {
    patterns: Vec<(Role, &'static str)>,
    phrases: OnceLock<Phrases<Role>>,
}

impl Lexicon {
    fn new() -> Self {
        let mut lexicon = Self::default();
        for &(role, symbols) in PUNCTUATION {
            for symbol in symbols.chars() {
                lexicon.punctuation.insert(&symbol.to_string(), role);
            }
        }
        for (role, pattern) in patterns() {
            for first in openings(pattern).filter_map(|opening| atoms(opening).into_iter().next()) {
                lexicon
                    .by_first_atom
                    .entry(first.folded)
                    .or_default()
                    .patterns
                    .push((role, pattern));
            }
        }
        lexicon
    }

    /// The longest phrase that `atoms` starts with, as `(length, role)`.
    pub fn longest_at(&self, atoms: &[Atom]) -> Option<(usize, Role)> {
        let shelf = self.by_first_atom.get(&atoms.first()?.folded);
        let phrase = shelf.and_then(|shelf| shelf.phrases().longest_at(atoms));
        phrase.or_else(|| self.punctuation.longest_at(atoms))
    }
}

impl Shelf {
    fn phrases(&self) -> &Phrases<Role> {
        self.phrases.get_or_init(|| {
            let mut phrases = Phrases::default();
            for &(role, pattern) in &self.patterns {
                for phrase in expand(pattern) {
                    phrases.insert(&phrase, role);
                }
            }
            phrases
        })
    }
}

/// Phrases with a meaning each, matched atom by atom so that none is found inside a word.
pub(super) struct Phrases<T> {
    meanings: HashMap<Vec<String>, T>,
    longest: usize,
}

impl<T> Default for Phrases<T> {
    fn default() -> Self {
        Phrases { meanings: HashMap::new(), longest: 0 }
    }
}

impl<T: Copy> Phrases<T> {
    /// Returns the meaning that the phrase had before, if any.
    pub fn insert(&mut self, phrase: &str, meaning: T) -> Option<T> {
        let key = key(&atoms(phrase));
        self.longest = self.longest.max(key.len());
        self.meanings.insert(key, meaning)
    }

    /// The longest phrase that `atoms` starts with, as `(length, meaning)`.
    pub fn longest_at(&self, atoms: &[Atom]) -> Option<(usize, T)> {
        let key = key(&atoms[..self.longest.min(atoms.len())]);
        (1..=key.len()).rev().find_map(|length| Some((length, *self.meanings.get(&key[..length])?)))
    }
}

fn key(atoms: &[Atom]) -> Vec<String> {
    atoms.iter().map(|atom| atom.folded.clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_is_found_in_its_one_role() {
        for (role, pattern) in patterns() {
            for atoms in expand(pattern).iter().map(|phrase| atoms(phrase)) {
                assert_eq!(LEXICON.longest_at(&atoms), Some((atoms.len(), role)), "{pattern}");
            }
        }
    }
}
