//! Finds the one amount and its asset.

use super::{
    lexicon::Role,
    note::Parts,
    refusal::{Cause, refuse},
    tokens::{Token, role_at, role_before},
};
use crate::{
    amount::{Amount, AmountError, DecimalMark},
    intent::{IntentError, Vocabulary, alias_covers, currency::is_one_currency},
};

/// Marks the words that only their place shows to be money: "a SOL", and a ticker after a number.
pub(super) fn mark(tokens: &mut [Token]) {
    let mut has_number = tokens.iter().any(|token| token.role == Role::Number);
    for index in 0..tokens.len() {
        let before_asset = role_at(tokens, index + 1) == Role::Asset;
        let token = &mut tokens[index];
        let value = match token.text.to_lowercase().as_str() {
            "a" | "an" => "1",
            "half" | "半" => "0.5",
            _ => continue,
        };
        if before_asset && !has_number {
            (token.role, token.value, has_number) = (Role::Number, value.parse().ok(), true);
        }
    }
    let Some(number) = tokens.iter().position(|token| token.role == Role::Number) else {
        return;
    };
    let has_asset = role_before(tokens, number) == Role::Asset;
    let after = number + 1 + usize::from(role_at(tokens, number + 1) == Role::Measure);
    if let Some(token) = tokens.get_mut(after)
        && token.role == Role::Unknown
        && token.text.len() > 1
        && token.text.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !has_asset
    {
        token.role = Role::Asset;
    }
}

/// Makes one amount of "five dollars and fifty cents", and of 五块五.
pub(super) fn join_change(tokens: &mut Vec<Token>) {
    let Some(first) = tokens.iter().position(|token| token.role == Role::Number) else {
        return;
    };
    let [whole, unit, rest @ ..] = &tokens[first..] else {
        return;
    };
    let and = usize::from(rest.first().is_some_and(|word| word.is_one_of(&["and"])));
    let is_dollars = unit.is_one_of(&["dollar", "dollars", "buck", "bucks"]);
    let is_yuan = unit.is_one_of(&["块", "塊", "元"]);
    let (change, places, length) = match &rest[and..] {
        [n, cents, ..] if is_dollars && cents.is_one_of(&["cent", "cents"]) => (n, 2, and + 2),
        [n, dimes, ..] if is_yuan && dimes.is_one_of(&["毛", "角"]) => (n, 1, and + 2),
        [n, ..] if is_yuan && matches!(role_at(rest, 1), Role::Stop | Role::To) => (n, 1, 1),
        _ => return,
    };
    let (Some(whole), Some(change)) = (&whole.value, &change.value) else {
        return;
    };
    let change = format!("{:0>places$}", change.to_string());
    let joined = Amount::read(&format!("{whole}.{change}"), DecimalMark::Point);
    if joined.is_some() && change.len() == places {
        tokens[first].value = joined;
        tokens.drain(first + 2..first + 2 + length);
    }
}

pub(super) fn find(
    parts: &Parts,
    vocabulary: &Vocabulary,
) -> Result<(Amount, Option<String>), IntentError> {
    let tokens = &parts.request;
    let mut numbers = (0..tokens.len()).filter(|&index| tokens[index].role == Role::Number);
    let index = numbers.next().ok_or_else(|| refuse("names no amount"))?;
    if let Some(second) = numbers.next() {
        return Err(Cause::Several.at(tokens[second].text));
    }
    let number = &tokens[index];
    let amount = (number.value.clone()).ok_or_else(|| Cause::BadNumber.at(number.text))?;
    check_sign(tokens, index)?;
    if follows_a_unit(tokens, index) {
        return Err(Cause::BadNumber.at(number.text));
    }
    let after = index + 1 + usize::from(role_at(tokens, index + 1) == Role::Measure);
    if role_before(tokens, index) != Role::Asset && role_at(tokens, after) != Role::Asset {
        check_bare(parts, index, after)?;
    }
    Ok((amount, asset(parts, vocabulary)?))
}

/// "A buck 50" and "dollar fifty" are 1.50, unlike "USDC 50".
pub(super) fn follows_a_unit(tokens: &[Token], number: usize) -> bool {
    let is_word = |token: &Token| token.text.starts_with(|c: char| c.is_ascii_alphabetic());
    role_before(tokens, number) == Role::Asset
        && is_word(&tokens[number - 1])
        && (is_word(&tokens[number]) || role_before(tokens, number - 1) == Role::Article)
}

/// A dash may part a name from the amount, but only with space after it.
pub(super) fn check_sign(tokens: &[Token], index: usize) -> Result<(), IntentError> {
    let start = index - usize::from(role_before(tokens, index) == Role::Asset);
    let Some(dash) = (start.saturating_sub(1)..index).find(|&at| tokens[at].role == Role::Minus)
    else {
        return Ok(());
    };
    if tokens[dash].span.end < tokens[dash + 1].span.start && role_before(tokens, dash).is_person()
    {
        return Ok(());
    }
    Err(AmountError::unreadable(&format!("-{}", tokens[index].text)).into())
}

/// A number with no asset beside it could be a time, an account or a count of something.
fn check_bare(parts: &Parts, index: usize, after: usize) -> Result<(), IntentError> {
    use Role::*;
    let tokens = &parts.request;
    let next = role_at(tokens, after);
    let lead_in = (tokens[..index].iter().rev())
        .map(|token| token.role)
        .find(|role| !matches!(role, Stop | Mark | Is | Of | Minus | Polite | Request | For));
    let fits_before =
        lead_in.map_or(next == To, |role| role.is_person() || matches!(role, Pay | Them | Sum));
    let fits_after = tokens.get(after).is_none_or(|token| match token.role {
        To | From | Stop | Mark | Question => true,
        For => !token.is_capitals() && !parts.starts_note(token),
        Request | In | And => !token.is_capitals(),
        Polite => ["now", "today", "thanks"].contains(&token.text) || !token.text.is_ascii(),
        // 把5转给ada, but not 5发SOL, where the verb may be counting.
        Pay => !token.text.is_ascii() && role_at(tokens, after + 1) == To,
        _ => false,
    });
    if !fits_before || !fits_after {
        return Err(Cause::NotAnAmount.at(tokens[index].text));
    }
    // "Send ada 5 for lunch in WIF" must not be paid in the policy's own asset.
    for note in &parts.notes {
        let ticker = note.iter().enumerate().find(|&(at, token)| {
            matches!(token.role, Unknown | Stranger)
                && (token.is_capitals() || role_before(note, at) == In)
        });
        if let Some((_, token)) = ticker {
            return Err(Cause::UnclearAsset.at(token.text));
        }
    }
    Ok(())
}

fn asset(parts: &Parts, vocabulary: &Vocabulary) -> Result<Option<String>, IntentError> {
    let is_asset = |token: &&Token| token.role == Role::Asset;
    let written: Vec<&str> = parts.request.iter().filter(is_asset).map(|t| t.text).collect();
    let chosen = written.iter().find(|text| is_policys(text, vocabulary));
    let chosen = chosen.or(written.first()).copied();
    // Chinese units of one character, such as 分, are common inside other words.
    let in_notes = (parts.notes.iter().flatten().filter(is_asset))
        .map(|token| token.text)
        .filter(|text| text.chars().count() > 1);
    let all = written.iter().copied().chain(in_notes);
    check_one_currency(chosen.unwrap_or_default(), all, vocabulary)?;
    Ok(chosen.map(str::to_owned))
}

pub(super) fn check_one_currency<'a>(
    chosen: &str,
    mut others: impl Iterator<Item = &'a str>,
    vocabulary: &Vocabulary,
) -> Result<(), IntentError> {
    let differs = |other: &&str| {
        let are_aliases = is_policys(chosen, vocabulary) && is_policys(other, vocabulary);
        !are_aliases && !is_one_currency(chosen, other)
    };
    others.find(differs).map_or(Ok(()), |other| Err(Cause::UnclearAsset.at(other)))
}

fn is_policys(word: &str, vocabulary: &Vocabulary) -> bool {
    vocabulary.assets.iter().any(|alias| alias_covers(alias, word))
}
