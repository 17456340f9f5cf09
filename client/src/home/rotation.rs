//! Replacing the agent's key file, so that no crash or second process loses a key.
//!
//! Each attempt saves a new key before the chain hears of it. A saved key is installed only once
//! the chain names it, and is never offered again: it may have served and been retired since.

use super::{Home, create_private_folder, keys};
use crate::{Error, Keypair, Pubkey, Result, Signer};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// How the names of keys that wait for the chain begin.
const WAITING: &str = "agent.next";

/// The sole right to replace a profile's key, for as long as it is held.
pub struct Rotation<'a> {
    home: &'a Home,
    _lock: File,
}

impl Home {
    /// Fails while another process is rotating this profile's key.
    pub fn rotation(&self) -> Result<Rotation<'_>> {
        create_private_folder(&self.folder)?;
        let path = self.folder.join("agent.lock");
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let lock = options
            .append(true)
            .create(true)
            .open(&path)
            .map_err(|error| Error::file("create", &path, error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Rotation { home: self, _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(Error::failed(
                "ROTATION_RUNNING",
                "Another process is replacing this profile's key, so this one did nothing",
            )
            .hint("wait for it to finish")),
            Err(TryLockError::Error(error)) => Err(Error::file("lock", &path, error)),
        }
    }
}

impl Rotation<'_> {
    /// Keeps a key until the chain names it.
    pub fn save(&self, key: &Keypair) -> Result<()> {
        keys::save(&self.home.folder.join(format!("{WAITING}-{}.json", key.pubkey())), key)
    }

    /// Whether this key was saved and is not installed yet.
    pub fn is_waiting(&self, agent: &Pubkey) -> Result<bool> {
        Ok(self.file_of(agent)?.is_some())
    }

    /// Makes a saved key the agent's, and says where the old one went. No key is deleted.
    pub fn install(&self, agent: &Pubkey) -> Result<Option<PathBuf>> {
        let saved = self.file_of(agent)?.ok_or_else(|| {
            Error::failed("KEY_INVALID", format!("This profile has no saved key for {agent}"))
        })?;
        let current = self.home.agent_key_path();
        let retired = current.exists().then(|| self.retired_path());
        // The old key gains a second name first, so that the profile is never without a key.
        if let Some(retired) = &retired {
            fs::hard_link(&current, retired)
                .or_else(|_| fs::copy(&current, retired).map(drop))
                .map_err(|error| Error::file("keep", &current, error))?;
        }
        rename(&saved, &current)?;
        // The chain's revision has moved on, so no earlier attempt can land any more.
        self.waiting()?.iter().try_for_each(|unused| rename(unused, &self.retired_path()))?;
        Ok(retired)
    }

    fn file_of(&self, agent: &Pubkey) -> Result<Option<PathBuf>> {
        let holds_it = |path: &PathBuf| keys::read(path).is_ok_and(|key| key.pubkey() == *agent);
        Ok(self.waiting()?.into_iter().find(holds_it))
    }

    fn waiting(&self) -> Result<Vec<PathBuf>> {
        let folder = &self.home.folder;
        let entries = fs::read_dir(folder).map_err(|error| Error::file("read", folder, error))?;
        let is_waiting =
            |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(WAITING);
        Ok(entries.flatten().filter(is_waiting).map(|entry| entry.path()).collect())
    }

    fn retired_path(&self) -> PathBuf {
        self.home.folder.join(format!("agent.retired-{:016x}.json", rand::random::<u64>()))
    }
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|error| Error::file("move", from, error))
}
