//! The one error type: what happened, under which code, and what to do next.

use crate::{amount::AmountError, intent::IntentError, sheet::SheetError};
use purser::errors::PurserError;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something that stopped a command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    /// A stable name for scripts, such as `NODE_UNREACHABLE`.
    pub code: Cow<'static, str>,
    /// May quote users, models or the chain: pass it through [`crate::text::printable`].
    pub message: String,
    /// The next step.
    pub hint: Option<String>,
    /// What a script needs to act on it, by the names that JSON gives, such as `run`.
    pub facts: BTreeMap<&'static str, String>,
}

/// What an [`Error`] means for the money.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// Something did not work.
    Failed,
    /// The call itself was wrong.
    Usage,
    /// A rule said no.
    Refused,
    /// A transaction was sent, and may have landed or still may.
    Pending,
}

impl Error {
    pub fn new(kind: ErrorKind, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            kind,
            code: code.into(),
            message: message.into(),
            hint: None,
            facts: BTreeMap::new(),
        }
    }

    pub fn failed(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, code, message)
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, "USAGE", message)
    }

    pub fn refused(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, code, message)
    }

    /// One of the program's refusals, in words that fit the case.
    pub fn ruled(error: PurserError, message: impl Into<String>) -> Self {
        Self::refused(error.code(), message)
    }

    /// A file that could not be read or written.
    pub fn file(doing: &str, path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self::failed("FILE", format!("Could not {doing} {}: {cause}", path.display()))
    }

    /// Whether the URL leads to a cluster of which the journal says nothing.
    pub fn is_wrong_cluster(&self) -> bool {
        matches!(&*self.code, "CLUSTER_CHANGED" | "MAINNET")
    }

    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    #[must_use]
    pub fn fact(mut self, name: &'static str, value: impl ToString) -> Self {
        self.facts.insert(name, value.to_string());
        self
    }

    /// Says where in a file or list the error arose.
    #[must_use]
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<PurserError> for Error {
    fn from(error: PurserError) -> Self {
        Self::ruled(error, error.to_string())
    }
}

impl From<AmountError> for Error {
    fn from(error: AmountError) -> Self {
        match error {
            AmountError::Invalid(message) => Self::ruled(PurserError::AmountInvalid, message),
            AmountError::Precision(message) => Self::ruled(PurserError::AmountPrecision, message),
        }
    }
}

impl From<IntentError> for Error {
    fn from(error: IntentError) -> Self {
        match error {
            IntentError::NotUnderstood(message) => Self::refused("NOT_UNDERSTOOD", message)
                .hint("name one amount and one recipient, as in 'send 0.05 SOL to ada'"),
            IntentError::Amount(error) => error.into(),
            IntentError::Model(message) => Self::failed("MODEL", message)
                .hint("check the model's settings, or pay with --to and --amount"),
        }
    }
}

impl From<SheetError> for Error {
    fn from(error: SheetError) -> Self {
        Self::failed("FILE", error.to_string())
    }
}
