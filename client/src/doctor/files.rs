//! Checks of this machine: the profile, who can read it, keys that lie about, and the journal.

use super::Level::{Problem, Warning};
use super::{Findings, Power};
use crate::home::{Home, Setup, keys};
use crate::payment::Receipt;
use crate::{Pubkey, Signer};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A key file with a number on each line is still far smaller.
const MAX_KEY_FILE_BYTES: u64 = 2048;
const IDS_SHOWN: usize = 5;

impl Findings {
    /// Gives the agent's address.
    pub(super) fn profile(&mut self, home: &Home, setup: &Setup) -> Option<Pubkey> {
        let agent = self.attempt("profile", home.agent_key())?.pubkey();
        let (folder, vault) = (home.folder().display(), setup.vault);
        self.ok("profile", format!("{folder} holds the agent {agent} of the vault {vault}"));
        Some(agent)
    }

    /// The config counts, since a URL may hold a key.
    pub(super) fn permissions(&mut self, home: &Home) {
        let keys = files_in(home.folder()).filter(|path| key_in(path).is_some());
        let keys = keys.map(|path| (path, Problem));
        let others = [home.config_path(), home.journal_path()].map(|path| (path, Warning));
        let open: Vec<_> = keys.chain(others).filter(|(path, _)| is_open_to_others(path)).collect();
        if open.is_empty() && cfg!(unix) && home.folder().exists() {
            self.ok("permissions", "only this user can read the profile's files");
        }
        for (path, level) in open {
            let path = path.display();
            let message = format!("{path} is open to other users");
            self.add(level, "permissions", message, format!("`chmod 600 '{path}'`"));
        }
    }

    /// An agent runs as this user, so it can read whatever this process can.
    pub(super) fn stray_keys(
        &mut self,
        home: &Home,
        places: &[PathBuf],
        powers: &[Power],
        agent: Option<Pubkey>,
    ) {
        if powers.is_empty() {
            return;
        }
        let own = [home.root(), home.folder()].map(PathBuf::from);
        let files =
            own.iter().chain(places).flat_map(|place| files_in(place).chain([place.clone()]));
        let files: BTreeSet<_> = files.filter_map(|path| path.canonicalize().ok()).collect();
        let mut found = BTreeMap::new();
        for (path, key) in files.iter().filter_map(|path| Some((path, key_in(path)?))) {
            for power in powers.iter().filter(|power| power.key == key) {
                found.entry(path).or_insert((key, Vec::new())).1.push(power.holder);
            }
        }
        if found.is_empty() {
            self.ok("keys", "no key with power over the vault is in the usual places");
        }
        for (path, (key, holders)) in found {
            let holders = holders.join("'s and the ");
            let mut message =
                format!("the agent's user can read the {holders}'s key, at {}", path.display());
            if is_open_to_others(path) {
                message += ", and so can other users";
            }
            let level = if Some(key) == agent { Problem } else { Warning };
            let fix =
                "move it to another machine or user, or hand its role to a Ledger or a multisig";
            self.add(level, "keys", message, fix);
        }
    }

    pub(super) fn journal(&mut self, home: &Home) {
        let read = || {
            let journal = home.journal_path().exists().then(|| home.journal()).transpose()?;
            let lists = journal.map(|journal| Ok((journal.unresolved()?, journal.proposals()?)));
            lists.unwrap_or(Ok(Default::default()))
        };
        let Some((unresolved, waiting)) = self.attempt("payments", read()) else { return };
        if unresolved.is_empty() && waiting.is_empty() {
            self.ok("payments", "none is unresolved or waits for approval");
        }
        if !unresolved.is_empty() {
            let message = format!("sent and not settled: {}", ids(&unresolved));
            self.add(Warning, "payments", message, "`purser reconcile`");
        }
        if !waiting.is_empty() {
            let fix = "give an approver the lines from `purser proposals`, or `purser cancel ID`";
            self.add(Warning, "payments", format!("waiting for approval: {}", ids(&waiting)), fix);
        }
    }
}

fn ids(receipts: &[Receipt]) -> String {
    let shown: Vec<_> = receipts.iter().take(IDS_SHOWN).map(|receipt| &*receipt.id).collect();
    match receipts.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The JSON files directly in a folder.
fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "json"))
}

fn key_in(path: &Path) -> Option<Pubkey> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_KEY_FILE_BYTES)?;
    Some(keys::read(path).ok()?.pubkey())
}

#[cfg(unix)]
fn is_open_to_others(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata().is_ok_and(|file| file.mode() & 0o066 != 0)
}

#[cfg(not(unix))]
fn is_open_to_others(_: &Path) -> bool {
    false
}
