//! The folder that holds one profile: its config, its journal and the agent's key.

mod config;
pub mod keys;
mod rotation;

pub use config::{Config, ModelConfig, Overrides, Setup};
pub use rotation::Rotation;

use crate::chain::{Chain, Node};
use crate::payment::{Agent, Journal};
use crate::{Error, Keypair, Result};
use std::fs::DirBuilder;
use std::io::Write;
use std::path::{Path, PathBuf};

/// One profile's folder.
#[derive(Clone, Debug)]
pub struct Home {
    root: PathBuf,
    profile: Option<String>,
    folder: PathBuf,
    overrides: Overrides,
}

impl Home {
    /// The default profile in this folder.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        Self { folder: root.clone(), root, profile: None, overrides: Overrides::default() }
    }

    /// The default profile in `PURSER_HOME`, or else in the platform's folder for local data.
    pub fn from_env() -> Result<Self> {
        let named =
            std::env::var_os("PURSER_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = named.or_else(|| Some(dirs::data_local_dir()?.join("purser")));
        root.map(Self::at).ok_or_else(|| {
            Error::failed("CONFIG", "This user has no home folder").hint("set PURSER_HOME")
        })
    }

    /// Another profile beside the default one.
    pub fn profile(self, name: &str) -> Result<Self> {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            return Err(Error::usage(format!("\"{name}\" cannot name a profile"))
                .hint("use letters, digits, - and _"));
        }
        Ok(match name {
            "default" => Self { folder: self.root.clone(), profile: None, ..self },
            _ => Self {
                folder: self.root.join("profiles").join(name),
                profile: Some(name.into()),
                ..self
            },
        })
    }

    /// Settings that take the place of the config's for now.
    #[must_use]
    pub fn with(self, overrides: Overrides) -> Self {
        Self { overrides, ..self }
    }

    /// What `PURSER_HOME` names.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn profile_name(&self) -> Option<&str> {
        self.profile.as_deref()
    }

    /// This profile's own folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn agent_key_path(&self) -> PathBuf {
        self.folder.join("agent.json")
    }

    pub fn journal_path(&self) -> PathBuf {
        self.folder.join("journal.sqlite")
    }

    pub fn config_path(&self) -> PathBuf {
        self.folder.join("config.toml")
    }

    /// The agent's key. No other key ever stands in for it.
    pub fn agent_key(&self) -> Result<Keypair> {
        let path = self.agent_key_path();
        if !path.exists() {
            return Err(Error::failed(
                "NOT_SET_UP",
                format!("There is no agent key at {}", path.display()),
            )
            .hint("run `purser init`, or on an agent's own host `purser init --policy ADDRESS`"));
        }
        keys::read(&path)
    }

    /// The cluster that this profile uses.
    pub fn chain(&self) -> Result<Chain> {
        Chain::new(self.node(&self.config()?)?)
    }

    /// The same, whichever cluster the URL now leads to. For starting on a new one.
    pub fn chain_afresh(&self) -> Result<Chain> {
        Chain::new(Node { genesis: None, ..self.node(&self.config()?)? })
    }

    /// This profile's journal, which needs neither a key nor the network.
    pub fn journal(&self) -> Result<Journal> {
        Journal::open(&self.journal_path(), self.setup()?)
    }

    /// The agent that `purser init` set up here.
    pub fn agent(&self) -> Result<Agent> {
        let journal = self.journal()?;
        Agent::new(self.chain()?, self.agent_key()?, journal)
    }
}

/// Creates a folder, and those above it, for its user alone.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|error| Error::file("create", path, error))
}

/// Writes a file beside `path` that only its user can read, so that it can be moved there whole.
fn stage(path: &Path, contents: &str) -> Result<tempfile::NamedTempFile> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    create_private_folder(folder)?;
    let write = || -> std::io::Result<_> {
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(contents.as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file)
    };
    write().map_err(|error| Error::file("write", path, error))
}

/// Reads a file of settings or a request, whatever editor saved it. Nothing like that is large.
pub fn read_text(source: impl std::io::Read) -> std::io::Result<String> {
    use std::io::Read;
    const LIMIT: u64 = 1 << 20;
    let mut bytes = Vec::new();
    if source.take(LIMIT + 1).read_to_end(&mut bytes)? as u64 > LIMIT {
        return Err(std::io::Error::other("it is over 1 MiB"));
    }
    crate::text::decode(&bytes).map_err(std::io::Error::other)
}
