//! Gives each stretch of the text its role.

use std::ops::Range;

use super::{
    lexer::{self, Atom, Shape},
    lexicon::{LEXICON, Phrases, Role},
    numbers::{self, is_han_numeral},
    refusal::Cause,
    spelling,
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

    /// Whether it is a phrase that holds one of `words`.
    pub fn has_word(&self, words: &[&str]) -> bool {
        let mut own = self.text.split(|c: char| !c.is_alphanumeric());
        own.any(|own| words.iter().any(|word| own.eq_ignore_ascii_case(word)))
    }

    pub fn is_double_quote(&self) -> bool {
        self.is_one_of(&["\"", "＂", "“", "”", "「", "」"])
    }

    /// Whether it is written like a name.
    pub fn is_titled(&self) -> bool {
        is_titled(self.text)
    }

    /// Whether it is written like a ticker.
    pub fn is_capitals(&self) -> bool {
        self.text.len() > 1 && self.text.bytes().all(|byte| byte.is_ascii_uppercase())
    }
}

fn is_titled(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase)
}

/// The role of the token at `index`. Past the end is the end of a clause.
pub(super) fn role_at(tokens: &[Token], index: usize) -> Role {
    tokens.get(index).map_or(Role::Stop, |token| token.role)
}

/// The role of the token before `index`. Before the start is the end of a clause.
pub(super) fn role_before(tokens: &[Token], index: usize) -> Role {
    (index.checked_sub(1)).map_or(Role::Stop, |index| role_at(tokens, index))
}

/// How many tokens lead up to a name: five, in "the account of my friend ada".
pub(super) fn modifiers(tokens: &[Token]) -> usize {
    use Role::*;
    let is_modifier = |token: &&Token| {
        matches!(token.role, Article | Title | Relation | My | Mark | Account | Of)
    };
    tokens.iter().take_while(is_modifier).count()
}

/// The role that governs whatever follows `before`: "to", in "to the account of my friend".
pub(super) fn governor(before: &[Token]) -> Role {
    let mut in_account = false;
    for (index, token) in before.iter().enumerate().rev() {
        let previous = role_before(before, index);
        match token.role {
            Role::Article | Role::Title | Role::Relation | Role::My | Role::Mark => {}
            Role::Of if matches!(previous, Role::Account | Role::Stop) => in_account = true,
            Role::Account if in_account || matches!(previous, Role::To | Role::Article) => {}
            Role::Is if matches!(previous, Role::Payee | Role::Relation) => {}
            Role::Stop if previous == Role::Relation && matches!(token.text, "," | "，") => {}
            Role::Stop if previous == Role::Account && role_at(before, index + 1) == Role::Of => {}
            Role::Stop if matches!(token.text, ":" | "：") => {}
            role => return role,
        }
    }
    Role::Stop
}

/// Whether whatever follows `before` is the one being paid.
pub(super) fn expects_recipient(before: &[Token]) -> bool {
    matches!(governor(before), Role::To | Role::Pay | Role::Participle | Role::Payee | Role::Whom)
}

/// How many atoms answer something earlier: "no," or "not quite,", but not "no send".
fn reply(atoms: &[Atom]) -> Option<usize> {
    let words: Vec<&str> = atoms.iter().take(3).map(|atom| atom.folded.as_str()).collect();
    match words[..] {
        ["no" | "nope" | "nah", "," | "." | "!" | "i" | "make" | "change" | "actually", ..] => {
            Some(1)
        }
        ["not", "quite" | "exactly", "," | "."] | ["不", "对" | "對", ","] => Some(2),
        _ => None,
    }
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
        if let Some(length) = reply(atoms).filter(|_| self.tokens.is_empty()) {
            return Some((length, Role::Preamble));
        }
        let known = LEXICON.longest_at(atoms).into_iter();
        let (length, role) = (known.chain(self.assets.longest_at(atoms))).max_by_key(|m| m.0)?;
        let previous = role_before(&self.tokens, self.tokens.len());
        let after_want = (self.tokens.iter().rev())
            .find(|token| !matches!(token.role, Role::Me | Role::Request | Role::Polite))
            .is_some_and(|token| token.role == Role::Want);
        let role = match role {
            // With no name before it, "should be paid" is a shorter phrase and one more word.
            Role::Gets if !previous.is_person() => return self.word(&atoms[..length - 1]),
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
        if crate::text::is_address(&self.text[first.span.clone()]) {
            return (1, Role::Stranger);
        }
        if let Some(role) = spelling::intended(&first.folded) {
            return (1, role);
        }
        if let Some(length) = self.charge(atoms) {
            return (length, Role::Purpose);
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

    /// The length of a Chinese compound that names a charge, as 设计费 does.
    fn charge(&self, atoms: &[Atom]) -> Option<usize> {
        let previous = role_before(&self.tokens, self.tokens.len());
        let is_free = |at: usize| {
            atoms[at].shape == Shape::Han
                && self.word(&atoms[at..]).is_none()
                && self.names.longest_at(&atoms[at..]).is_none()
        };
        let stem = (0..MAX_NAME_ATOMS.min(atoms.len())).take_while(|&at| is_free(at)).count();
        let last =
            atoms.iter().take(stem + 1).position(|atom| "费費款钱錢".contains(&atom.folded))?;
        // After 给 or a name, the stem may be a person: 给小明妈饭钱.
        (last > 0 && previous != Role::To && !previous.is_person()).then_some(last + 1)
    }

    fn continues_name(&self, first: &Atom, rest: &[Atom]) -> bool {
        let is_free = self.word(rest).is_none() && self.names.longest_at(rest).is_none();
        let capitalised = |atom: &Atom| is_titled(&self.text[atom.span.clone()]);
        match (first.shape, rest[0].shape) {
            (Shape::Word, Shape::Word) => {
                (is_free || matches!(self.word(rest), Some((1, Role::Purpose))))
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
