//! `config.toml`: where the policy is. It grants nothing, since every rule is on chain.

use super::Home;
use crate::chain::{ClusterUrl, Node, Target};
use crate::intent::{ModelSettings, Reader};
use crate::{Error, Pubkey, Result};
use anchor_client::Hash;
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as};

const VERSION: u32 = 1;

/// A profile's config file.
#[serde_as]
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub url: Option<String>,
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub program_id: Option<Pubkey>,
    /// In lamports for one transaction.
    pub max_priority_fee: Option<u64>,
    pub setup: Option<Setup>,
    pub model: Option<ModelConfig>,
}

/// What `init` found or made.
#[serde_as]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    #[serde_as(as = "DisplayFromStr")]
    pub genesis: Hash,
    #[serde_as(as = "DisplayFromStr")]
    pub vault: Pubkey,
    #[serde_as(as = "DisplayFromStr")]
    pub policy: Pubkey,
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub mint: Option<Pubkey>,
}

/// The model that reads sentences. Its key comes only from `PURSER_LLM_API_KEY`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    pub base_url: String,
    pub model: String,
}

/// What a command's flags put in place of the config.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub url: Option<ClusterUrl>,
    pub program_id: Option<Pubkey>,
    pub max_priority_fee: Option<u64>,
    pub allow_mainnet: bool,
}

impl Setup {
    pub fn target(&self) -> Target {
        Target { policy: self.policy, vault: Some(self.vault), mint: self.mint }
    }
}

impl Home {
    /// The config, which is empty before `init`.
    pub fn config(&self) -> Result<Config> {
        let path = self.config_path();
        let text = match std::fs::File::open(&path).and_then(super::read_text) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Ok(Config::default());
            }
            text => text.map_err(|error| Error::file("read", &path, error))?,
        };
        // Only the message and the line's number are shown: the line itself may hold a URL's key.
        let invalid = |error: toml::de::Error| {
            let line = error
                .span()
                .map(|span| text.as_bytes()[..span.start].split(|&byte| byte == b'\n').count());
            let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
            Error::failed(
                "CONFIG",
                format!("The config {}{line}: {}", path.display(), error.message().trim()),
            )
            .hint("correct it, or move it away and run `purser init` again")
        };
        let mut table: toml::Table = text.parse().map_err(invalid)?;
        if table
            .remove("version")
            .is_some_and(|version| version.as_integer() != Some(VERSION.into()))
        {
            let message = format!("The config {} is not of version {VERSION}", path.display());
            return Err(Error::failed("VERSION", message).hint(format!(
                "upgrade purser, or if that line was edited, write `version = {VERSION}`"
            )));
        }
        table.try_into().map_err(invalid)
    }

    pub fn setup(&self) -> Result<Setup> {
        self.config()?.setup.ok_or_else(|| {
            Error::failed("NOT_SET_UP", format!("No policy is set up in {}", self.folder.display()))
                .hint("run `purser init`, or `purser init --policy ADDRESS`; an owner's commands also take --policy")
        })
    }

    /// Records where the policy is, keeping the config's other settings.
    pub fn remember(&self, node: &Node, setup: Setup) -> Result<()> {
        let config = Config {
            url: Some(node.url.expose().to_owned()),
            program_id: Some(node.program_id),
            setup: Some(setup),
            ..self.config()?
        };
        let path = self.config_path();
        let text = toml::to_string(&config).map_err(|error| Error::file("write", &path, error))?;
        let staged = super::stage(&path, &format!("version = {VERSION}\n{text}"))?;
        staged
            .persist(&path)
            .map(drop)
            .map_err(|failure| Error::file("write", &path, failure.error))
    }

    /// The overrides, then the config, then the defaults: the built-in program id on devnet.
    pub fn node(&self, config: &Config) -> Result<Node> {
        let url = match &self.overrides.url {
            Some(url) => url.clone(),
            None => config.url.as_deref().unwrap_or("devnet").parse().map_err(|error: Error| {
                Error { kind: crate::ErrorKind::Failed, code: "CONFIG".into(), ..error }
                    .at(self.config_path().display())
            })?,
        };
        let defaults = Node::new(url);
        Ok(Node {
            program_id: self
                .overrides
                .program_id
                .or(config.program_id)
                .unwrap_or(defaults.program_id),
            genesis: config.setup.map(|setup| setup.genesis),
            allow_mainnet: self.overrides.allow_mainnet,
            max_priority_fee: (self.overrides.max_priority_fee.or(config.max_priority_fee))
                .unwrap_or(defaults.max_priority_fee),
            ..defaults
        })
    }

    /// The model named by the environment or the config, or else the built-in grammar.
    pub fn reader(&self) -> Result<Reader> {
        let variable = |name| std::env::var(name).ok().filter(|value: &String| !value.is_empty());
        let (base_url, model) =
            self.config()?.model.map(|named| (named.base_url, named.model)).unzip();
        let settings = match (
            variable("PURSER_LLM_BASE_URL").or(base_url),
            variable("PURSER_LLM_MODEL").or(model),
        ) {
            (Some(base_url), Some(model)) => {
                Some(ModelSettings { base_url, model, api_key: variable("PURSER_LLM_API_KEY") })
            }
            (None, None) => None,
            _ => {
                return Err(Error::failed(
                    "MODEL",
                    "A model needs both PURSER_LLM_BASE_URL and PURSER_LLM_MODEL",
                )
                .hint("set both, or neither to use the built-in grammar"));
            }
        };
        Ok(Reader::new(settings)?)
    }
}
