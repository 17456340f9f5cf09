//! Parts a sentence into the request and its notes. A note is the only free text.

use std::ops::Range;

use super::{
    free_text::{self, Form},
    harmless,
    lexicon::Role,
    refusal::Cause,
    tokens::{Token, modifiers, role_at, role_before},
};
use crate::intent::IntentError;

/// With a colon, these say that what follows is only a note.
const LABELS: &[&str] =
    &["note", "memo", "reference", "ref", "comment", "message", "备注", "備註", "附言", "留言"];

pub(super) struct Parts<'a> {
    /// Each note leaves one `For` or `Deed` token in its place.
    pub request: Vec<Token<'a>>,
    pub notes: Vec<Vec<Token<'a>>>,
}

pub(super) fn split<'a>(tokens: &[Token<'a>]) -> Result<Parts<'a>, IntentError> {
    let mut parts = Parts { request: Vec::new(), notes: Vec::new() };
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let Some(note) = parts.note_at(tokens, index)? else {
            parts.request.push(token.clone());
            index += 1;
            continue;
        };
        let role = if token.role == Role::Deed { Role::Deed } else { Role::For };
        parts.request.push(Token { role, ..token.clone() });
        index = note.end;
        parts.notes.push(tokens[note].to_vec());
    }
    parts.check_errands()?;
    Ok(parts)
}

impl Parts<'_> {
    /// The notes as they were written.
    pub fn note(&self, text: &str) -> Option<String> {
        let written = self.notes.iter().filter_map(|note| {
            let mut words = note.iter().filter(|token| token.role != Role::Mark);
            let first = words.next()?;
            let last = words
                .rfind(|token| !matches!(token.role, Role::Request | Role::Polite))
                .unwrap_or(first);
            let mut span = first.span.start..last.span.end;
            // Quotes round a part of the note stay, and so come in pairs.
            let quotes = || note.iter().filter(|token| token.is_double_quote());
            if quotes().any(|quote| span.contains(&quote.span.start)) {
                span.start = span.start.min(quotes().next()?.span.start);
                span.end = span.end.max(quotes().next_back()?.span.end);
            }
            Some(&text[span])
        });
        Some(written.collect::<Vec<_>>().join(", ")).filter(|note| !note.is_empty())
    }

    /// Whether the token is the first word of a note, as "coffee" is in "5 coffee".
    pub fn starts_note(&self, token: &Token) -> bool {
        let mut firsts = self.notes.iter().filter_map(|note| note.first());
        firsts.any(|first| first.span == token.span)
    }

    fn has(&self, wanted: impl Fn(Role) -> bool) -> bool {
        self.request.iter().any(|token| wanted(token.role))
    }

    fn has_amount(&self) -> bool {
        self.has(|role| role == Role::Number)
    }

    fn note_at(&self, tokens: &[Token], index: usize) -> Result<Option<Range<usize>>, IntentError> {
        let token = &tokens[index];
        let next = tokens.get(index + 1);
        let after_amount = self.has_amount();
        let start = match token.role {
            Role::For if next.is_some_and(|next| matches!(next.text, ":" | "：")) => index + 2,
            Role::For if means_when(tokens, index, after_amount) => {
                return Err(Cause::Conditional.at(token.text));
            }
            Role::For | Role::Because => index + 1,
            Role::Deed => return deed(tokens, index).map(Some),
            Role::Purpose if after_amount => index,
            Role::Purpose => {
                let words = tokens[index..].iter().take_while(|word| word.role == Role::Purpose);
                return Ok(Some(index..index + words.count()));
            }
            Role::Document
                if is_numbered(tokens, index) && (after_amount || is_paid(tokens, index)) =>
            {
                index
            }
            Role::Document if is_paid(tokens, index) => return Ok(Some(index..index + 1)),
            Role::Document => return Err(Cause::Incoming.at(token.text)),
            _ => return Ok(None),
        };
        // "Pay ada for 5 SOL" buys it, unlike "send it to ada for 5 SOL".
        if !after_amount
            && role_at(tokens, start).is_money()
            && ends_note(tokens, start)
            && !self.has(|role| matches!(role, Role::To | Role::For))
        {
            return Err(Cause::NotAnAmount.at(token.text));
        }
        let (end, unquoted) = self.extent(tokens, index, start);
        if !after_amount {
            free_text::check_leading(&unquoted)?;
        }
        let form = if token.role == Role::Because { Form::Clause } else { Form::Phrase };
        free_text::check(&unquoted, form)?;
        if !(after_amount && start == index + 2 && token.has_word(LABELS)) {
            harmless::check(&unquoted)?;
        }
        Ok(Some(start..end))
    }

    /// Where the note that `marker` opens ends, and its words outside quotes.
    fn extent<'a>(
        &self,
        tokens: &[Token<'a>],
        marker: usize,
        start: usize,
    ) -> (usize, Vec<Token<'a>>) {
        let (mut end, mut unquoted) = (start, Vec::new());
        while let Some(token) = tokens.get(end) {
            if end > marker && (ends_note(tokens, end) || self.resumes_request(tokens, end)) {
                break;
            }
            unquoted.push(token.clone());
            end = closing_quote(tokens, end).filter(|_| self.has_amount()).unwrap_or(end) + 1;
        }
        (end, unquoted)
    }

    /// Refuses a thing to pay for that stands beside the payment and is not its purpose:
    /// "send ada 5 SOL and pay the rent", 给ada转5元，顺便交一下水费.
    fn check_errands(&self) -> Result<(), IntentError> {
        let tokens = &self.request;
        let has_verb = |words: &[Token]| words.iter().any(|word| word.role == Role::Pay);
        let parts_clauses = |token: &Token| matches!(token.role, Role::Stop | Role::And);
        for (at, thing) in tokens.iter().enumerate().filter(|(_, token)| self.starts_note(token)) {
            let start = tokens[..at].iter().rposition(parts_clauses).unwrap_or(0);
            let length = tokens[at..].iter().position(parts_clauses);
            let end = length.map_or(tokens.len(), |length| at + length);
            let clause = &tokens[start..end];
            let is_joined = |word: &Token| word.role != Role::Minus && harmless::is_joining(word);
            let is_errand =
                match tokens[start..at].iter().rposition(|word| word.role == Role::Number) {
                    Some(amount) => tokens[start + amount..at].iter().any(is_joined),
                    None if clause.iter().any(|word| word.role == Role::Number) => false,
                    None => {
                        let has_other_verb = has_verb(&tokens[..start]) || has_verb(&tokens[end..]);
                        tokens[start..at].iter().any(is_joined)
                            || has_verb(clause)
                                && (has_other_verb || role_at(tokens, end) == Role::And)
                    }
                };
            if is_errand {
                return Err(Cause::UnclearNote.at(thing.text));
            }
        }
        Ok(())
    }

    /// Whether the token supplies something that the request still lacks.
    fn resumes_request(&self, tokens: &[Token], at: usize) -> bool {
        match tokens[at].role {
            Role::Pay | Role::Want | Role::Request | Role::Me => !self.has_amount(),
            Role::To => !self.has(Role::is_person) && leads_to(tokens, at, Role::is_person),
            _ => false,
        }
    }
}

/// A clause about what its subject did. It must be whole, and hold no money: "ada made me send 5".
fn deed(tokens: &[Token], verb: usize) -> Result<Range<usize>, IntentError> {
    let end = (verb + 1..tokens.len()).find(|&at| ends_note(tokens, at)).unwrap_or(tokens.len());
    if role_at(tokens, end) != Role::Stop && !tokens[end].is_one_of(&["so"]) {
        return Err(Cause::Reported.at(tokens[verb].text));
    }
    free_text::check_deed(&tokens[verb..end])?;
    harmless::check(&tokens[verb..end])?;
    Ok(verb - 1..end)
}

/// Where the quotation ends, if one opens at `at`.
fn closing_quote(tokens: &[Token], at: usize) -> Option<usize> {
    let earlier = tokens[..at].iter().filter(|token| token.is_double_quote());
    if !tokens[at].is_double_quote() || !earlier.count().is_multiple_of(2) {
        return None;
    }
    (at + 1..tokens.len()).find(|&later| tokens[later].is_double_quote())
}

/// "As a gift" is a note, and "as needed" is not. Nor is 当 at the start of a sentence.
pub(super) fn means_when(tokens: &[Token], marker: usize, after_amount: bool) -> bool {
    use Role::*;
    let names_a_thing = matches!(
        role_at(tokens, marker + 1),
        Article | Purpose | Polite | Filler | Asset | Pay | My | Their
    );
    tokens[marker].is_one_of(&["as", "当"]) && !(after_amount && names_a_thing)
}

/// "Pay invoice 7", as against "send invoice 7".
fn is_paid(tokens: &[Token], document: usize) -> bool {
    let verb = tokens[..document].iter().rfind(|token| {
        !token.role.is_person() && !matches!(token.role, Role::Article | Role::Mark)
    });
    verb.is_some_and(|verb| verb.is_one_of(&["pay", "支付"]))
}

fn is_numbered(tokens: &[Token], document: usize) -> bool {
    let words = tokens[document + 1..].iter().take(2);
    let mut words = words.take_while(|token| !matches!(token.role, Role::Of | Role::For));
    words.any(|token| token.text.contains(|c: char| c.is_ascii_digit()))
}

/// Whether a token with a wanted role is governed by the one at `at`.
fn leads_to(tokens: &[Token], at: usize, wanted: impl Fn(Role) -> bool) -> bool {
    let after = &tokens[at + 1..];
    let mut governed = after.iter().take(modifiers(after) + 1);
    governed.any(|token| wanted(token.role))
}

/// A note stops at its clause's end, and wherever a second payment could be starting.
fn ends_note(tokens: &[Token], at: usize) -> bool {
    let is_name = |role| matches!(role, Role::Name(_));
    let (previous, next) = (role_before(tokens, at), role_at(tokens, at + 1));
    match tokens[at].role {
        Role::Stop | Role::Question => true,
        Role::Asset => next == Role::Number,
        Role::Number => {
            next == Role::Asset || next == Role::Measure && role_at(tokens, at + 2) == Role::Asset
        }
        Role::And => {
            let mut clause = tokens[at..].iter().take_while(|token| token.role != Role::Stop);
            clause.any(|token| token.role == Role::Number)
                || matches!(next, Role::Pay | Role::To | Role::Request | Role::Sum)
                || leads_to(tokens, at, is_name) && !previous.is_person()
        }
        Role::To if previous == Role::Number => leads_to(tokens, at, Role::is_person),
        Role::To if next == Role::Stranger => {
            matches!(role_at(tokens, at + 2), Role::Number | Role::Pay | Role::Asset)
        }
        Role::To | Role::Pay => leads_to(tokens, at, is_name),
        Role::From => leads_to(tokens, at, |role| is_name(role) || role == Role::Account),
        _ => false,
    }
}
