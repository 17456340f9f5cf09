//! Forgives one slip of the fingers in a few long words, never in a name or an amount.

use super::lexicon::Role;

const FORGIVEN: [(&str, Role); 7] = [
    ("transfer", Role::Pay),
    ("account", Role::Account),
    ("checking", Role::Account),
    ("savings", Role::Account),
    ("amount", Role::Sum),
    ("please", Role::Request),
    ("recipient", Role::Payee),
];

/// Real words that would pass for a slip.
const NEIGHBOURS: [&str; 5] = ["sayings", "shavings", "chucking", "checkin", "pleas"];

/// The role of the word that `typed` was meant to be.
pub(super) fn intended(typed: &str) -> Option<Role> {
    let found = FORGIVEN.iter().find(|(word, _)| is_slip(typed.as_bytes(), word.as_bytes()));
    found.filter(|_| !NEIGHBOURS.contains(&typed)).map(|&(_, role)| role)
}

/// One letter added, dropped, changed or swapped. A new first letter or an added ending makes
/// another word: "lease", "transfers".
fn is_slip(typed: &[u8], word: &[u8]) -> bool {
    let same = typed.iter().zip(word).take_while(|(a, b)| a == b).count();
    match (&typed[same..], &word[same..]) {
        _ if same == 0 => false,
        (_, []) => false,
        ([a, b, rest @ ..], [x, y, tail @ ..]) if (a, b, rest) == (y, x, tail) => true,
        ([], rest) => rest.len() == 1,
        (typed, word) => typed[1..] == *word || *typed == word[1..] || typed[1..] == word[1..],
    }
}
