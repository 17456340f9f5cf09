//! The words that the grammar knows.
//!
//! A word that is not here is refused, so the lists of causes only improve the message and guard
//! notes. The harmless lists are the ones to extend with care.

mod chinese;
mod english;
mod english_causes;
mod english_chat;

use super::lexicon::Role;

/// Comma-separated phrases. In each, `a|b` is a choice, and a final `?` makes a slot optional.
type Entries = &'static [(Role, &'static str)];

/// Every pattern, with its role.
pub(super) fn patterns() -> impl Iterator<Item = (Role, &'static str)> {
    let entries =
        [english::ENTRIES, english_chat::ENTRIES, english_causes::ENTRIES, chinese::ENTRIES];
    entries
        .into_iter()
        .flatten()
        .flat_map(|&(role, patterns)| patterns.split(',').map(move |pattern| (role, pattern)))
}

/// The choices that a pattern's phrases can start with.
pub(super) fn openings(pattern: &str) -> impl Iterator<Item = &str> {
    let optional = pattern.split_whitespace().take_while(|slot| slot.ends_with('?')).count();
    pattern.split_whitespace().take(optional + 1).flat_map(choices)
}

fn choices(slot: &str) -> impl Iterator<Item = &str> {
    slot.trim_end_matches('?').split('|')
}

/// Every phrase of a pattern.
pub(super) fn expand(pattern: &str) -> Vec<String> {
    let mut phrases = vec![String::new()];
    for slot in pattern.split_whitespace() {
        let optional = slot.ends_with('?').then_some("");
        phrases = choices(slot)
            .chain(optional)
            .flat_map(|choice| phrases.iter().map(move |start| format!("{start} {choice}")))
            .collect();
    }
    phrases
}
