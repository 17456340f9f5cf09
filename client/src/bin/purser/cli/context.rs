//! The options that every command takes, and what follows from them.

use super::output::{self, Format, Line};
use clap::Args;
use purser_client::admin::Admin;
use purser_client::chain::{Asset, Chain, ClusterUrl, Target};
use purser_client::home::{Home, Overrides};
use purser_client::payment::Agent;
use purser_client::{Error, Pubkey, Result};
use std::io::IsTerminal;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Globals {
    /// The node's URL, or devnet, testnet, mainnet-beta or localhost (or d, t, m, l) [default: as at `init`, else devnet]
    #[arg(short, long, global = true)]
    url: Option<String>,
    /// Where the program is deployed [default: as at `init`, else the built-in id]
    #[arg(long, global = true, value_name = "ADDRESS", value_parser = address)]
    program_id: Option<Pubkey>,
    /// Use another config, journal and agent key on this machine
    #[arg(long, global = true, env = "PURSER_PROFILE", value_name = "NAME")]
    profile: Option<String>,
    /// The key of the owner or another role: a file, prompt:// or usb://ledger [default: the Solana CLI's]
    #[arg(short, long, global = true, value_name = "SIGNER")]
    pub keypair: Option<String>,
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t, value_name = "FORMAT")]
    pub output: Format,
    /// Do not ask for confirmation
    #[arg(short, long, global = true)]
    pub yes: bool,
    /// The most that a transaction pays on top of the base fee [default: 10000]
    #[arg(long, global = true, value_name = "LAMPORTS")]
    max_priority_fee: Option<u64>,
    /// Work on mainnet, although Purser has not been audited
    #[arg(long, global = true)]
    pub allow_mainnet: bool,
}

/// A vault and policy other than the profile's own.
#[derive(Args, Clone, Copy, Default)]
pub struct Place {
    /// The policy [default: this profile's]
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    pub policy: Option<Pubkey>,
    /// The vault [default: the policy's]
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    pub vault: Option<Pubkey>,
}

pub struct Context {
    pub home: Home,
    pub globals: Globals,
}

impl Globals {
    /// The options that say what a command acts on. A URL that may hold a key is left to the reader.
    fn to_repeat(&self, url: Option<&ClusterUrl>) -> Vec<(&'static str, String)> {
        let url = url.map(|url| match url.to_string() {
            origin if url.expose() == format!("{origin}/") && !origin.contains('[') => origin,
            _ => "URL".into(),
        });
        let options = [
            ("--profile", self.profile.clone()),
            ("--url", url),
            ("--program-id", self.program_id.map(|id| id.to_string())),
            ("--allow-mainnet", self.allow_mainnet.then(String::new)),
        ];
        options.into_iter().filter_map(|(flag, value)| Some((flag, value?))).collect()
    }
}

impl Context {
    pub fn new(globals: Globals) -> Result<Self> {
        // Parsed here, because clap would quote a bad URL, key and all.
        let url = globals.url.as_deref().map(str::parse).transpose()?;
        let Globals { program_id, max_priority_fee, allow_mainnet, .. } = globals;
        let home = Home::from_env()?.profile(globals.profile.as_deref().unwrap_or("default"))?;
        super::advice::carry(globals.to_repeat(url.as_ref()));
        Ok(Self {
            home: home.with(Overrides { url, program_id, max_priority_fee, allow_mainnet }),
            globals,
        })
    }

    /// The agent, for a command that may sign. Such a command takes no other key.
    pub fn paying_agent(&self) -> Result<Agent> {
        if self.globals.keypair.is_some() {
            return Err(Error::usage(
                "This command signs only with the agent's key, so it takes no --keypair",
            )
            .hint("leave it out; --profile chooses another agent"));
        }
        self.home.agent()
    }

    /// The vault of the key that was given, for a command that only reads.
    pub fn own_vault(&self, chain: &Chain) -> Result<Option<Pubkey>> {
        let Some(source) = self.globals.keypair.as_deref().filter(|_| self.home.setup().is_err())
        else {
            return Ok(None);
        };
        Ok(Some(Admin::new(chain, super::authority::signer(source)?.pubkey()).own_vault()))
    }

    /// Waits for a yes. Without a terminal, only `--yes` is one.
    pub fn confirm(&self, question: &str) -> bool {
        self.globals.yes
            || ask_a_person(question).unwrap_or_else(|| {
                output::say([Line::hint("there is no terminal to ask at; pass --yes to go ahead")]);
                false
            })
    }
}

/// Waits for a yes that `--yes` does not give. `None` if there is no terminal to ask at.
pub fn ask_a_person(question: &str) -> Option<bool> {
    std::io::stdin().is_terminal().then(|| {
        anstream::eprint!("{question} [y/N] ");
        let mut answer = String::new();
        std::io::stdin().read_line(&mut answer).is_ok()
            && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
    })
}

impl Place {
    pub fn target(&self, context: &Context) -> Result<Target> {
        match (self.policy, self.vault) {
            (Some(policy), vault) => Ok(Target { policy, vault, mint: None }),
            (None, None) => Ok(context.home.setup()?.target()),
            (None, Some(vault)) => {
                let own = context.home.config()?.setup.filter(|setup| setup.vault == vault);
                own.map(|setup| setup.target()).ok_or_else(|| {
                    Error::usage("This command concerns one policy")
                        .hint("pass --policy ADDRESS; `purser policy list` shows them")
                })
            }
        }
    }

    /// The vault that is named, or the policy's, or the profile's, or else `fallback`.
    pub async fn vault(
        &self,
        context: &Context,
        chain: &Chain,
        fallback: Option<Pubkey>,
    ) -> Result<Pubkey> {
        match (self.vault, self.policy, fallback) {
            (Some(vault), ..) => Ok(vault),
            (None, Some(policy), _) => {
                Ok(chain.snapshot(&Target::new(policy), &[]).await?.policy.header().vault)
            }
            (None, None, Some(fallback)) if context.home.config()?.setup.is_none() => Ok(fallback),
            (None, None, _) => Ok(context.home.setup()?.vault),
        }
    }

    /// The asset that `--mint` names, or else the policy's, or else SOL.
    pub async fn asset(
        &self,
        context: &Context,
        chain: &Chain,
        vault: &Pubkey,
        mint: Option<&str>,
    ) -> Result<Asset> {
        let own = context.home.config()?.setup.filter(|setup| setup.vault == *vault);
        let policy = match self.policy.or(own.map(|setup| setup.policy)) {
            Some(address) => chain.read(&[address]).await?.policy(&address)?,
            None => None,
        };
        let usual = policy.map(|policy| policy.require_vault(vault).map(|()| policy.asset()));
        match (mint, usual.transpose()?) {
            (Some(name), _) if Asset::sol().answers_to(name) => Ok(Asset::sol()),
            (Some(name), Some(usual)) if usual.answers_to(name) => Ok(usual),
            (Some(name), _) => Ok(chain.mint(name).await?.asset(vault)),
            (None, Some(usual)) => Ok(usual),
            // The profile's policy may be closed while its money is still in the vault.
            (None, None) => {
                match own.filter(|own| self.policy.is_none_or(|policy| policy == own.policy)) {
                    Some(own) => chain.asset(own.mint, vault, None).await,
                    None => only_asset(chain, vault).await,
                }
            }
        }
    }
}

/// With no policy to go by, the one asset that the vault's policies use. A guess could move the wrong one.
async fn only_asset(chain: &Chain, vault: &Pubkey) -> Result<Asset> {
    let mut assets: Vec<Asset> =
        chain.policies(vault).await?.iter().map(|policy| policy.asset()).collect();
    assets.dedup_by_key(|asset| asset.mint());
    match assets.pop() {
        Some(asset) if assets.is_empty() => Ok(asset),
        None if chain.token_accounts(vault).await?.is_empty() => Ok(Asset::sol()),
        _ => Err(Error::usage("This vault has more than one asset, or tokens and no policy")
            .hint("pass --mint or --policy")),
    }
}

/// For clap, which wants the whole reason in one message.
pub fn address(text: &str) -> Result<Pubkey, &'static str> {
    purser_client::chain::parse_address(text)
        .map_err(|_| "a Solana address is 32 to 44 letters and digits, without 0, O, I or l")
}
