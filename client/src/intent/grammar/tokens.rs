//! Gives each stretch of the text its role.

use std::ops::Range;

use super::{
    lexer::{self, Atom, Shape},
    lexicon::{LEXICON, Phrases, Role},
    numbers::{self, is_han_numeral},
    refusal::Cause,
};
use crate::{
    amount::Amount,
    intent::{IntentError, Vocabulary},
};

const MAX_NAME_ATOMS: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub role: Role,
    pub text: &'a str,
    pub span: Range<usize>,
    /// A number's value, unless it is malformed.
    pub value: Option<Amount>,
}

impl Token<'_> {
    /// Whether it is one of `words`, in any letter case.
    pub fn is_one_of(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }

    /// Whether it is written like a ticker.
    pub fn is_capitals(&self) -> bool {
        self.text.len() > 1 && self.text.bytes().all(|byte| byte.is_ascii_uppercase())
    }
}

/// The role of the token at `index`. Past the end is the end of a clause.
pub(super) fn role_at(tokens: &[Token], index: usize) -> Role {
    tokens.get(index).map_or(Role::Stop, |token| token.role)
}

/// The role of the token before `index`. Before the start is the end of a clause.
pub(super) fn role_before(tokens: &[Token], index: usize) -> Role {
    (index.checked_sub(1)).map_or(Role::Stop, |index| role_at(tokens, index))
}

/// The role that governs whatever follows `before`: "to", in "to the account of my friend".
pub(super) fn governor(before: &[Token]) -> Role {
    let mut in_account = false;
    for (index, token) in before.iter().enumerate().rev() {
        let previous = role_before(before, index);
        match token.role {
            Role::Article | Role::Title | Role::Relation | Role::My | Role::Mark => {}
            Role::Of if previous == Role::Account => in_account = true,
            Role::Account if in_account || matches!(previous, Role::To | Role::Article) => {}
            Role::Is if matches!(previous, Role::Payee | Role::Relation) => {}
            Role::Stop if previous == Role::Relation && matches!(token.text, "," | "，") => {}
            Role::Stop if matches!(token.text, ":" | "：") => {}
            role => return role,
        }
    }
    Role::Stop
}

/// Whether whatever follows `before` is the one being paid.
pub(super) fn expects_recipient(before: &[Token]) -> bool {
    matches!(governor(before), Role::To | Role::Pay | Role::Payee)
}

fn opens_a_reply(atoms: &[Atom]) -> bool {
    matches!(atoms, [no, next, ..] if ["no", "nope"].contains(&no.folded.as_str())
        && [",", "make"].contains(&next.folded.as_str()))
}

fn is_deposit(verb: &Token) -> bool {
    verb.is_one_of(&["put", "deposit"])
}

struct Tokenizer<'a> {
    text: &'a str,
    names: Phrases<usize>,
    assets: Phrases<Role>,
    tokens: Vec<Token<'a>>,
}

pub(super) fn tokenize<'a>(
    text: &'a str,
    vocabulary: &Vocabulary,
) -> Result<Vec<Token<'a>>, IntentError> {
    let mut tokenizer = Tokenizer {
        text,
        names: Phrases::default(),
        assets: Phrases::default(),
        tokens: Vec::new(),
    };
    let mut twins = Vec::new();
    for (index, name) in vocabulary.names.iter().enumerate() {
        let twin = tokenizer.names.insert(name, index);
        twins.extend(twin.filter(|&twin| vocabulary.names[twin] != *name).map(|_| index));
    }
    for asset in &vocabulary.assets {
        tokenizer.assets.insert(asset, Role::Asset);
    }
    let atoms = lexer::atoms(text);
    let mut rest = atoms.as_slice();
    while !rest.is_empty() {
        let (length, token) = tokenizer.next(rest);
        if let Role::Name(index) = token.role
            && (twins.contains(&index) || tokenizer.may_hold_the_amount(rest, length))
        {
            return Err(Cause::UnclearRecipient.at(token.text));
        }
        tokenizer.tokens.push(token);
        rest = &rest[length..];
    }
    Ok(tokenizer.tokens)
}

impl<'a> Tokenizer<'a> {
    fn next(&self, atoms: &[Atom]) -> (usize, Token<'a>) {
        let (mut length, mut role) = self.word(atoms).unwrap_or((0, Role::Unknown));
        let mut value = None;
        if let Some(number) = numbers::number(atoms).filter(|number| number.atoms > length) {
            (length, role, value) = (number.atoms, Role::Number, number.value);
        }
        if let Some((name_length, index)) = self.names.longest_at(atoms)
            && (name_length > length
                || name_length == length && self.reads_as_name(role, &atoms[length..]))
        {
            (length, role) = (name_length, Role::Name(index));
        }
        if length == 0 {
            (length, role) = self.unknown(atoms);
        }
        let span = atoms[0].span.start..atoms[length - 1].span.end;
        let token = Token { role, text: &self.text[span.clone()], span, value };
        (length, token)
    }

    fn word(&self, atoms: &[Atom]) -> Option<(usize, Role)> {
        let known = LEXICON.longest_at(atoms).into_iter();
        let (length, role) = (known.chain(self.assets.longest_at(atoms))).max_by_key(|m| m.0)?;
        let previous = role_before(&self.tokens, self.tokens.len());
        let after_want = (self.tokens.iter().rev())
            .find(|token| !matches!(token.role, Role::Me | Role::Request))
            .is_some_and(|token| token.role == Role::Want);
        let role = match role {
            // "No, send it" answers something earlier. "No send" does not.
            Role::Never(Cause::Negated) if self.tokens.is_empty() && opens_a_reply(atoms) => {
                Role::Preamble
            }
            Role::Gets if !previous.is_person() && atoms[0].folded == "to" => Role::Want,
            Role::In if atoms[0].folded == "in" && self.tokens.iter().any(is_deposit) => Role::To,
            // The "to" of "I want to" names nobody.
            Role::To if after_want && atoms[0].folded == "to" => Role::Want,
            // 转个 5 SOL: a measure word with no number is only a lead-in.
            Role::Measure if previous != Role::Number => Role::Sum,
            role => role,
        };
        Some((length, role))
    }

    /// Settles a name that is also a word, such as Will or Sol.
    fn reads_as_name(&self, role: Role, after: &[Atom]) -> bool {
        let count = self.tokens.len();
        let previous = role_before(&self.tokens, count);
        let in_list = previous == Role::And && role_before(&self.tokens, count - 1).is_person();
        if expects_recipient(&self.tokens) || in_list {
            return true;
        }
        match role {
            Role::Asset => {
                !matches!(previous, Role::Number | Role::Measure | Role::In)
                    && after.first().is_none_or(|atom| atom.shape != Shape::Digits)
            }
            Role::Pay | Role::To | Role::For | Role::Number | Role::Document => false,
            Role::Never(_) | Role::OnlyInNote(_) => false,
            _ => true,
        }
    }

    /// With both 张 and 张三 known, 给张三十 is 30 to one or 10 to the other.
    fn may_hold_the_amount(&self, atoms: &[Atom], length: usize) -> bool {
        self.names.longest_at(&atoms[..length - 1]).is_some_and(|(shorter, _)| {
            numbers::number(&atoms[shorter..]).is_some_and(|number| shorter + number.atoms > length)
        })
    }

    fn unknown(&self, atoms: &[Atom]) -> (usize, Role) {
        let first = &atoms[0];
        if lexer::is_address(&self.text[first.span.clone()]) {
            return (1, Role::Stranger);
        }
        let gets = matches!(LEXICON.longest_at(&atoms[1..]), Some((_, Role::Gets)))
            && self.text[first.span.clone()].starts_with(char::is_uppercase);
        if first.shape == Shape::Symbol || !(gets || expects_recipient(&self.tokens)) {
            return (1, Role::Unknown);
        }
        let limit = MAX_NAME_ATOMS.min(atoms.len());
        let more = (1..limit).take_while(|&index| self.continues_name(first, &atoms[index..]));
        (1 + more.count(), Role::Stranger)
    }

    fn continues_name(&self, first: &Atom, rest: &[Atom]) -> bool {
        let is_free = self.word(rest).is_none() && self.names.longest_at(rest).is_none();
        let capitalised = |atom: &Atom| {
            let word = &self.text[atom.span.clone()];
            word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
        };
        match (first.shape, rest[0].shape) {
            (Shape::Word, Shape::Word) => {
                is_free
                    && capitalised(first)
                    && capitalised(&rest[0])
                    && numbers::number(rest).is_none()
            }
            // The 三 of 给张三转 is part of a name because no asset can follow it.
            (Shape::Han, Shape::Han) if is_han_numeral(&rest[0]) => {
                let next = self.word(&rest[1..]).map(|(_, role)| role);
                is_free && matches!(next, Some(Role::Pay | Role::Possessive))
                    || rest[0].span.start == first.span.end
            }
            (Shape::Han, Shape::Han) => is_free && numbers::number(rest).is_none(),
            _ => false,
        }
    }
}
