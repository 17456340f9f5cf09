//! Past a word that can bring in a time or another person, a note may hold only known things.
//!
//! No list could hold every feast day, payment term and name, so the list is of what is harmless.

use super::{
    lexicon::Role::*,
    refusal::Cause,
    tokens::{Token, role_at},
};
use crate::{amount::is_digits, intent::IntentError};

const JOINING_WORDS: &str =
    "with also n besides alongside ditto same likewise / | 还要 還要 顺便 顺 順 连 連 另";
const TIME_WORDS: &str = "on at by in into within during throughout whilst over around from through \
    under against effective starting come net due payable past post near nearer closer toward towards til @ \
    在 于 於 到 至 趁 待 逢";
/// These date the payment after a noun, and only the thing before one: "rent this Eid", "the late fee".
const TIME_WORDS_AFTER_A_NOUN: &str = "this early late mid be";
/// These follow their time, as is the rule in Chinese: "Diwali time", 春节前.
const LAST_TIME_WORDS: &str = "time season 前 起 内 內 底 初 末 间 間";
/// These end a date or bring in another person, however they are cut into words: 春节那天, 小王一样.
const ENDINGS: [&str; 5] = ["那天", "当天", "當天", "一样", "一樣"];

/// After these, "to" names a place. After any other thing it may name a second recipient.
const JOURNEYS: &str = "trip ride taxi cab flight train bus fare ticket travel journey visit delivery shipping postage";

/// None is a time, an event or a likely name, which is why lunch and trips are not here.
const PLACES: &str = "office shop store market supermarket restaurant cafe café diner pub bar \
    bakery hotel airport station gym house home flat apartment kitchen bathroom garden car site \
    website app logo banner code docs repo server project town favour favor";
/// What is bought along with something else, beyond the lexicon's purposes.
const THINGS: &str = "chips fries salad soup dessert snack sandwich burger juice water fruit egg \
    butter cheese flower shipping postage handling packaging tip toll fuel petrol electricity \
    internet phone part material tool paint repair maintenance installation cleaning laundry \
    printing editing translation testing support training domain insurance vat flight train bus \
    fare meal drink ticket book";

pub(super) fn check(note: &[Token]) -> Result<(), IntentError> {
    check_links(note)?;
    check_numbers(note)
}

/// Refuses an unknown word after "and", "at" and the like: "lunch and james", "rent at Diwali".
pub(super) fn check_links(words: &[Token]) -> Result<(), IntentError> {
    for (index, link) in words.iter().enumerate() {
        let follows_a_noun =
            index > 0 && !matches!(words[index - 1].role, Article | My | Their | Of);
        if follows_a_noun && holds_its_own_time(link) {
            return Err(Cause::UnclearNote.at(link.text));
        }
        let mut rest = index + 1..words.len();
        let doubtful = if is_joining(link) || adds_a_recipient(words, index) {
            // "Dinner with bob" is company, and "dinner and bob" is a second recipient.
            let is_company =
                |at| link.is_one_of(&["with"]) && matches!(role_at(words, at), Name(_) | Me | Them);
            rest.find(|&at| !is_harmless(words, at) && !is_company(at))
        } else if is_time_word(link)
            || link.is_one_of(&["as"]) && role_at(words, index + 1) == Of
            || is_listed(TIME_WORDS_AFTER_A_NOUN, link) && follows_a_noun
        {
            rest.find(|&at| !is_timeless(words, at))
        } else {
            None
        };
        if let Some(at) = doubtful {
            return Err(Cause::UnclearNote.at(&format!("{} … {}", link.text, words[at].text)));
        }
    }
    let is_particle = |word: &Token| matches!(word.role, Polite | Sum | Mark) || word.text == "了";
    match words.iter().rposition(|word| !is_particle(word)) {
        Some(last @ 1..) if dates_what_precedes(words, last) => {
            Err(Cause::UnclearNote.at(words[last].text))
        }
        _ => Ok(()),
    }
}

/// A number ends the name of what is paid for, so what follows may be a term: "invoice 12 COD".
fn check_numbers(note: &[Token]) -> Result<(), IntentError> {
    let is_count = |at: usize| {
        note[..at].iter().all(|word| matches!(word.role, Article | My | Their | Mark))
            || role_at(note, at + 1) == Measure
            || !note[at].text.is_ascii()
    };
    let is_last_of_name = |&at: &usize| match note[at].role {
        Number => !is_count(at),
        _ => numbers_a_document(note, at),
    };
    let Some(number) = (0..note.len()).find(is_last_of_name) else {
        return Ok(());
    };
    match (number + 1..note.len()).find(|&at| !is_harmless(note, at)) {
        Some(at) => {
            Err(Cause::UnclearNote.at(&format!("{} … {}", note[number].text, note[at].text)))
        }
        None => Ok(()),
    }
}

pub(super) fn is_joining(word: &Token) -> bool {
    matches!(word.role, And | Minus) || is_listed(JOINING_WORDS, word)
}

/// "Lunch to james", but not "the trip to Paris".
fn adds_a_recipient(words: &[Token], at: usize) -> bool {
    let is_journey = || words[..at].last().is_some_and(|word| names_one_of(JOURNEYS, word));
    words[at].role == To && at > 0 && !is_journey()
}

pub(super) fn is_time_word(word: &Token) -> bool {
    is_listed(TIME_WORDS, word)
}

/// Whether the token is part of a document's number: "invoice 12", "order #7", "bill 2027-01A".
pub(super) fn numbers_a_document(words: &[Token], at: usize) -> bool {
    let (word, Some(previous)) = (&words[at], words[..at].last()) else {
        return false;
    };
    let is_piece = word.role == Number || word.text.len() == 1;
    let has_digits = word.role == Number || word.text.contains(|c: char| c.is_ascii_digit());
    has_digits && (previous.role == Document || previous.text == "#")
        || is_piece && previous.span.end == word.span.start && numbers_a_document(words, at - 1)
}

fn is_harmless(words: &[Token], at: usize) -> bool {
    matches!(words[at].role, Purpose | Document)
        || is_timeless(words, at) && words[at].role != Account
        || names_one_of(THINGS, &words[at])
}

fn is_timeless(words: &[Token], at: usize) -> bool {
    let word = &words[at];
    let next = role_at(words, at + 1);
    match word.role {
        Article | My | Their | Of | Possessive | For | And | Mark | Minus => true,
        Polite | Request | Asset | Account => true,
        Name(_) => next == Possessive,
        Document => next == Number || words.get(at + 1).is_some_and(|next| next.text == "#"),
        _ if numbers_a_document(words, at) => true,
        _ => word.text == "#" || is_time_word(word) || names_one_of(PLACES, word),
    }
}

fn is_listed(list: &str, word: &Token) -> bool {
    list.split(' ').any(|listed| word.text.eq_ignore_ascii_case(listed))
}

fn names_one_of(nouns: &str, word: &Token) -> bool {
    let singular = word.text.strip_suffix('s').unwrap_or(word.text);
    is_listed(nouns, word) || nouns.split(' ').any(|noun| singular.eq_ignore_ascii_case(noun))
}

/// "Mid-Ramadan" and "net30".
fn holds_its_own_time(word: &Token) -> bool {
    let text = word.text.to_lowercase();
    let days = text.strip_prefix("net").unwrap_or_default().trim_start_matches('-');
    ["mid-", "post-", "pre-"].iter().any(|start| text.starts_with(start)) || is_digits(days)
}

/// A last word of time, but not in "her time", or a last Chinese verb: 房租春节交.
fn dates_what_precedes(words: &[Token], last: usize) -> bool {
    let word = &words[last];
    let ending = [words[last - 1].text, word.text].concat();
    ENDINGS.iter().any(|listed| ending.ends_with(listed))
        || is_listed(LAST_TIME_WORDS, word) && matches!(words[last - 1].role, Unknown | Purpose)
        || matches!(word.role, Pay | To) && word.text.chars().count() == 1
}
