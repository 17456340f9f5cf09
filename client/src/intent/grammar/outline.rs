//! The amount and the people in a text that the grammar cannot read, for a model to choose among.

use super::{
    check_characters, harmless,
    lexicon::Role::*,
    money, mood, other_languages,
    refusal::{Cause, refuse},
    screen, senses,
    tokens::{Token, role_at, role_before, tokenize},
};
use crate::{
    amount::{Amount, DecimalMark},
    intent::{Intent, IntentError, Vocabulary},
    text::{fold, is_address},
};

/// The words that a model points at. The note is known to be in the text, and the rest are not.
pub(in crate::intent) struct PointedWords {
    pub recipient: String,
    pub asset: Option<String>,
    pub note: Option<String>,
}

/// A text with one amount, at most one known recipient, and no known reason not to pay.
pub(in crate::intent) struct Outline<'a> {
    text: &'a str,
    vocabulary: &'a Vocabulary,
    tokens: Vec<Token<'a>>,
    /// The amount's place among the tokens.
    number: usize,
    amount: Amount,
    recipient: Option<&'a str>,
}

impl<'a> Outline<'a> {
    /// `refusal` is the grammar's, which stands if the grammar knew every word of a lone clause.
    pub fn of(
        text: &'a str,
        vocabulary: &'a Vocabulary,
        refusal: IntentError,
    ) -> Result<Self, IntentError> {
        check_characters(text)?;
        let mut tokens = tokenize(text, vocabulary)?;
        senses::settle(&mut tokens);
        other_languages::settle(&mut tokens);
        mood::check_whole(&tokens)?;
        other_languages::check(&tokens)?;
        let clauses = tokens.split(screen::ends_clause).filter(|clause| !clause.is_empty());
        if clauses.count() < 2 && tokens.iter().all(|token| token.role != Unknown) {
            return Err(refusal);
        }
        let number = find_number(&tokens)?.ok_or(refusal)?;
        let unit = unit_of(&tokens, number).unwrap_or(number + 1);
        screen::check(&tokens, number.min(unit)..number.max(unit) + 1)?;
        let amount = amount(&tokens, number)?;
        let recipient = known_recipient(&tokens, vocabulary)?;
        Ok(Outline { text, vocabulary, tokens, number, amount, recipient })
    }

    /// The payment as written. The model's words fill in only a name or unit that is not known.
    pub fn complete(&self, pointed: &PointedWords) -> Result<Intent, IntentError> {
        self.check_other_numbers(pointed.note.as_deref())?;
        let recipient = self.recipient.or_else(|| self.find_name(&pointed.recipient));
        Ok(Intent {
            recipient: recipient.ok_or_else(|| refuse("names no known recipient"))?.to_owned(),
            amount: self.amount.clone(),
            asset: Some(self.asset(pointed.asset.as_deref())?.to_owned()),
            note: None,
            id: None,
        })
    }

    /// Any other number must be a document's, or part of the note.
    fn check_other_numbers(&self, note: Option<&str>) -> Result<(), IntentError> {
        let note = note.and_then(|note| self.text.find(note).map(|at| at..at + note.len()));
        let is_loose = |&(at, token): &(usize, &Token)| {
            is_in_digits(token)
                && at != self.number
                && !harmless::numbers_a_document(&self.tokens, at)
                && note.as_ref().is_none_or(|note| !note.contains(&token.span.start))
        };
        let loose = self.tokens.iter().enumerate().find(is_loose);
        loose.map_or(Ok(()), |(_, token)| Err(Cause::Several.at(token.text)))
    }

    fn find_name(&self, name: &str) -> Option<&'a str> {
        let mut places =
            self.tokens.iter().filter(|token| matches!(token.role, Unknown | Stranger));
        places.find_map(|token| opening(&self.text[token.span.start..], name))
    }

    /// The unit must touch the number, or "5 mil USDC" would be 5.
    fn asset(&self, pointed: Option<&str>) -> Result<&'a str, IntentError> {
        let number = &self.tokens[self.number];
        let pointed =
            pointed.and_then(|unit| opening(self.text[number.span.end..].trim_start(), unit));
        let known = unit_of(&self.tokens, self.number).map(|unit| self.tokens[unit].text);
        let unit = known.or(pointed).ok_or_else(|| Cause::NotAnAmount.at(number.text))?;
        // Chinese units of one character are common inside other words, and "u" is a Dutch "you".
        let others = (self.tokens.iter())
            .filter(|token| token.role == Asset && token.text.chars().count() > 1)
            .map(|token| token.text);
        money::check_one_currency(unit, others, self.vocabulary)?;
        Ok(unit)
    }
}

/// The one number with a unit beside it, or else the one before a word that may be a unit.
fn find_number(tokens: &[Token]) -> Result<Option<usize>, IntentError> {
    let numbers = || (0..tokens.len()).filter(|&at| tokens[at].role == Number);
    let mut found: Vec<usize> = numbers().filter(|&at| unit_of(tokens, at).is_some()).collect();
    if found.is_empty() {
        found = numbers().filter(|&at| role_at(tokens, at + 1) == Unknown).collect();
    }
    match found[..] {
        [_, second, ..] => Err(Cause::Several.at(tokens[second].text)),
        _ => Ok(found.first().copied()),
    }
}

fn unit_of(tokens: &[Token], number: usize) -> Option<usize> {
    let after = number + 1 + usize::from(role_at(tokens, number + 1) == Measure);
    let before = (role_before(tokens, number) == Asset).then(|| number - 1);
    (role_at(tokens, after) == Asset).then_some(after).or(before)
}

fn amount(tokens: &[Token], number: usize) -> Result<Amount, IntentError> {
    let token = &tokens[number];
    money::check_sign(tokens, number)?;
    // Whether 1.500 and 1,500 are thousands depends on the language.
    let [with_point, with_comma] =
        [DecimalMark::Point, DecimalMark::Comma].map(|mark| Amount::read(token.text, mark));
    let is_ambiguous = with_point.zip(with_comma).is_some_and(|(one, other)| one != other);
    // "1 500", "1'500" and "5/6"
    let mut earlier = tokens[..number].iter().rev();
    let is_split = earlier
        .find(|word| word.text.contains(char::is_alphanumeric) || word.role == Stop)
        .is_some_and(|word| word.role == Number);
    let is_clear = !is_ambiguous && !is_split && !money::follows_a_unit(tokens, number);
    token.value.clone().filter(|_| is_clear).ok_or_else(|| Cause::BadNumber.at(token.text))
}

fn known_recipient<'a>(
    tokens: &[Token<'a>],
    vocabulary: &'a Vocabulary,
) -> Result<Option<&'a str>, IntentError> {
    let mut people = tokens.iter().filter_map(|token| match token.role {
        Name(index) => Some(vocabulary.names[index].as_str()),
        _ => is_address(token.text).then_some(token.text),
    });
    let first = people.next();
    people
        .find(|&other| Some(other) != first)
        .map_or(Ok(first), |other| Err(Cause::Several.at(other)))
}

fn is_in_digits(token: &Token) -> bool {
    token.role == Number && token.text.contains(char::is_numeric)
}

/// The start of `text`, if that is `words` in any letter case and does not stop inside a word.
fn opening<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(words.len())?;
    let goes_on = rest.starts_with(|c: char| c.is_lowercase() || c.is_uppercase());
    (fold(start) == fold(words) && !goes_on).then_some(start)
}
