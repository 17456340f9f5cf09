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

/// Every phrase, with its role.
pub(super) fn phrases() -> impl Iterator<Item = (Role, String)> {
    let entries =
        [english::ENTRIES, english_chat::ENTRIES, english_causes::ENTRIES, chinese::ENTRIES];
    entries.into_iter().flatten().flat_map(|&(role, patterns)| {
        let phrases = patterns.split(',').flat_map(expand);
        phrases.map(move |phrase| (role, phrase))
    })
}

fn expand(pattern: &str) -> Vec<String> {
    let mut phrases = vec![String::new()];
    for slot in pattern.split_whitespace() {
        let optional = slot.ends_with('?').then_some("");
        let choices = slot.trim_end_matches('?').split('|').chain(optional);
        phrases = choices
            .flat_map(|choice| phrases.iter().map(move |start| format!("{start} {choice}")))
            .collect();
    }
    phrases
}
