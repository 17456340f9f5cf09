//! What stands between this profile and a safe payment, and how to fix each thing.

mod cluster;
mod files;

use crate::home::Home;
use crate::{Error, Pubkey};
use serde::Serialize;
use std::path::PathBuf;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Ok,
    /// Payments work, and something deserves attention.
    Warning,
    /// Payments cannot work, or the rules can be got round.
    Problem,
}

/// The outcome of one check. Its text may quote files and the chain.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// A stable name for what was checked.
    pub check: &'static str,
    pub level: Level,
    pub message: String,
    /// Given with every warning and problem.
    pub fix: Option<String>,
}

/// A key that no agent should be able to read.
struct Power {
    key: Pubkey,
    /// As in "the owner's key".
    holder: &'static str,
}

#[derive(Default)]
struct Findings(Vec<Finding>);

/// Checks all that can be checked, whatever fails. It sends nothing.
///
/// `key_places` are files and folders, besides the profile's own, in which to look for keys that an
/// agent should not have.
pub async fn examine(home: &Home, key_places: &[PathBuf]) -> Vec<Finding> {
    let mut findings = Findings::default();
    let setup = findings.attempt("profile", home.setup());
    let agent = setup.and_then(|setup| findings.profile(home, &setup));
    let powers = match home.config() {
        Ok(_) => findings.chain(home, setup, agent).await,
        Err(_) => Vec::new(),
    };
    findings.permissions(home);
    findings.stray_keys(home, key_places, &powers, agent);
    if setup.is_some() {
        findings.journal(home);
    }
    findings.0
}

impl Findings {
    fn ok(&mut self, check: &'static str, message: impl Into<String>) {
        self.0.push(Finding { check, level: Level::Ok, message: message.into(), fix: None });
    }

    fn add(
        &mut self,
        level: Level,
        check: &'static str,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.0.push(Finding { check, level, message: message.into(), fix: Some(fix.into()) });
    }

    /// Makes a problem of an error.
    fn attempt<T>(&mut self, check: &'static str, result: Result<T, Error>) -> Option<T> {
        let problem = |Error { code, message, hint, .. }| {
            let fix =
                hint.unwrap_or_else(|| "remove that cause, and run `purser doctor` again".into());
            self.add(Level::Problem, check, format!("{message} ({code})"), fix);
        };
        result.map_err(problem).ok()
    }
}
