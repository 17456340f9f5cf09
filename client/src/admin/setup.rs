//! Setting up a vault and a policy. Run again, it plans only what is still missing.

use super::agents::listing;
use super::settings::{blank, differences};
use super::{Admin, Changes, Plan, role_overlap};
use crate::amount::Amount;
use crate::chain::{Accounts, Asset, MintInfo, PolicyData, describe_fault};
use crate::home::Setup;
use crate::{Error, Pubkey, Result};
use anchor_lang::system_program;
use purser::errors::PurserError;
use purser::instructions::{NewPolicy, NewRecipient};
use purser::rules::assets::MintFault;
use purser::state::{FIRST_CAPACITY, Limits, Policy, Settings, Vault};

/// An agent's first SOL for fees, in lamports: over a thousand payments at the highest default fee.
pub const DEFAULT_FLOAT: u64 = 20_000_000;
const SYMBOL_BYTES: usize = 15;

/// One agent's policy, and what goes with it.
#[derive(Clone, Debug)]
pub struct PolicySetup {
    pub agent: Pubkey,
    /// `per_tx` and `daily` must be given.
    pub settings: Changes,
    /// An address or a well-known symbol. `None` for SOL.
    pub mint: Option<String>,
    pub symbol: Option<String>,
    pub recipients: Vec<NewRecipient>,
    /// Made together with the policy, and so never twice.
    pub deposit: Option<Amount>,
    /// The lamports that the agent is topped up to when the policy is made.
    pub float: u64,
}

impl PolicySetup {
    /// A policy in SOL with only the two limits that it must have.
    pub fn new(agent: Pubkey, per_tx: Amount, daily: Amount) -> Self {
        let settings = Changes { per_tx: Some(per_tx), daily: Some(daily), ..Changes::default() };
        Self {
            agent,
            settings,
            mint: None,
            symbol: None,
            recipients: Vec::new(),
            deposit: None,
            float: DEFAULT_FLOAT,
        }
    }
}

impl Admin<'_> {
    /// Plans whatever is missing of the vault and of this agent's policy, and says where they will be.
    pub async fn set_up(&self, vault: &Pubkey, setup: &PolicySetup) -> Result<(Plan, Setup)> {
        let addresses = [*vault, setup.agent];
        let (accounts, ()) =
            futures::try_join!(self.chain.read(&addresses), self.chain.check_program())?;
        let existing = match accounts.decode::<Vault>(vault)? {
            None if *vault == self.own_vault() => None,
            _ => Some(self.chain.vault(&accounts, vault).await?),
        };
        existing.as_ref().map_or(Ok(()), |vault| self.require_owner(vault))?;
        if setup.agent == self.authority
            || existing.is_some_and(|vault| vault.has_any_role(&setup.agent))
        {
            return Err(role_overlap(&setup.agent));
        }

        let (asset, notes) = self.asset_for(vault, setup).await?;
        let settings = setup.settings.apply(blank(), &asset, accounts.moment.unix_timestamp)?;
        let index = existing.map_or(0, |vault| vault.policies_created);
        // A policy that was missed would be made, and funded, again.
        let policies = self.chain.fresh_policies(vault, index).await?;
        let newest = policies.into_iter().rfind(|policy| policy.header().agent == setup.agent);
        let (mut plan, policy) = match newest {
            Some(policy) => (self.finish(&policy, &asset, setup, &accounts).await?, policy.address),
            None => {
                self.require_wallet(&accounts, &setup.agent)?;
                let policy = Policy::address(&self.chain.program_id(), vault, index);
                let mut first = Vec::from_iter(existing.is_none().then(|| self.create_vault()));
                first.extend(
                    self.create_policy(vault, &policy, &asset, &settings, setup, &accounts).await?,
                );
                let plan = self.start(first, vault, &policy, &asset, settings, setup).await?;
                // Only in a vault that exists is there money that the new agent could reach.
                (plan.creating().weighty_if(existing.is_some()), policy)
            }
        };
        plan.notes.extend(notes);
        let setup = Setup {
            genesis: self.chain.genesis().await?,
            vault: *vault,
            policy,
            mint: asset.mint(),
        };
        Ok((plan.in_asset(&asset), setup))
    }

    async fn asset_for(&self, vault: &Pubkey, setup: &PolicySetup) -> Result<(Asset, Vec<String>)> {
        let Some(name) = setup.mint.as_deref().filter(|name| !name.eq_ignore_ascii_case("SOL"))
        else {
            if setup.symbol.as_ref().is_some_and(|symbol| !symbol.eq_ignore_ascii_case("SOL")) {
                return Err(Error::usage("--symbol names a token, so it needs --mint"));
            }
            return Ok((Asset::sol(), Vec::new()));
        };
        let mint = self.chain.mint(name).await?;
        let symbol = setup.symbol.as_deref().map(str::trim).or(mint.symbol);
        let symbol = symbol.ok_or_else(|| {
            Error::usage("This token needs a name").hint("pass --symbol, such as USDC")
        })?;
        let is_visible = !symbol.is_empty() && crate::text::printable(symbol) == symbol;
        if !is_visible || symbol.len() > SYMBOL_BYTES || Asset::sol().answers_to(symbol) {
            return Err(Error::usage(format!(
                "A token's symbol is 1 to {SYMBOL_BYTES} bytes of visible text, and not SOL"
            )));
        }
        Ok((Asset { symbol: symbol.into(), ..mint.asset(vault) }, issuer_notes(&mint, symbol)?))
    }

    fn create_vault(&self) -> anchor_client::Instruction {
        let accounts = purser::accounts::CreateVault {
            creator: self.authority,
            vault: self.own_vault(),
            payer: self.payer,
            system_program: system_program::ID,
        };
        self.chain.instruction(accounts, purser::instruction::CreateVault {})
    }

    /// The policy with its float and deposit, which must land together.
    async fn create_policy(
        &self,
        vault: &Pubkey,
        policy: &Pubkey,
        asset: &Asset,
        settings: &Settings,
        setup: &PolicySetup,
        accounts: &Accounts,
    ) -> Result<Vec<anchor_client::Instruction>> {
        let create = purser::accounts::CreatePolicy {
            owner: self.authority,
            vault: *vault,
            policy: *policy,
            payer: self.payer,
            system_program: system_program::ID,
            mint: asset.mint(),
        };
        let new = NewPolicy {
            agent: setup.agent,
            symbol: asset.symbol.clone(),
            settings: at_creation(settings),
        };
        let create = listing(&create, &[setup.agent]);
        let mut group =
            vec![self.chain.instruction(create, purser::instruction::CreatePolicy { policy: new })];
        group.extend(self.top_up(&setup.agent, accounts, setup.float));
        match &setup.deposit {
            Some(amount) if asset.base_units(amount)? > 0 => {
                group.extend(self.pay_in(vault, asset, amount).await?)
            }
            _ => group.extend(self.token_account(vault, asset)),
        }
        Ok(group)
    }

    async fn start(
        &self,
        first: Vec<anchor_client::Instruction>,
        vault: &Pubkey,
        policy: &Pubkey,
        asset: &Asset,
        settings: Settings,
        setup: &PolicySetup,
    ) -> Result<Plan> {
        let edit =
            purser::accounts::EditPolicy { owner: self.authority, vault: *vault, policy: *policy };
        let additions = self.additions(&edit, 0, asset, &[], &setup.recipients).await?;
        let created = at_creation(&settings);
        // Under a multisig, a message can grow an account by only 10 KiB in all.
        let plan = if created.limits.daily_count <= Limits::DEFAULT_DAILY_COUNT {
            self.plan().then_all([first].into_iter().chain(additions))
        } else {
            self.plan().then(first).then_all(additions)
        };
        Ok(if created == settings {
            plan
        } else {
            self.resettle(plan, &edit, *FIRST_CAPACITY.end(), 0, settings)
        })
    }

    /// What an earlier run left undone. Limits that differ are an error, never quietly ignored or undone.
    async fn finish(
        &self,
        policy: &PolicyData,
        asset: &Asset,
        setup: &PolicySetup,
        accounts: &Accounts,
    ) -> Result<Plan> {
        let header = policy.header();
        let exists = |what: String| {
            Error::failed(
                "POLICY_EXISTS",
                format!("This agent already has the policy {}, {what}", policy.address),
            )
            .hint(format!("change it with `purser policy set --policy {}`, or give another agent its own --profile", policy.address))
        };
        if header.mint() != asset.mint() {
            return Err(exists(format!("which pays in {}", header.symbol())));
        }
        // A span such as 30d means another moment each time that it is given.
        let has_expiry = header.limits.expires_at != Limits::NEVER;
        let expires = setup
            .settings
            .expires
            .filter(|expiry| !(has_expiry && matches!(expiry, super::Expiry::In(_))));
        let changes = Changes { expires, ..setup.settings.clone() };
        let wanted = changes.apply(header.settings(), asset, accounts.moment.unix_timestamp)?;
        let is_half_grown = header.revision == 0 && header.settings() == at_creation(&wanted);
        let differing: Vec<_> =
            differences(header, &wanted).into_iter().map(|(difference, _)| difference).collect();
        if !differing.is_empty() && !is_half_grown {
            return Err(exists(format!("with other settings ({})", differing.join(", "))));
        }

        let is_dry = accounts.lamports(&setup.agent) == 0;
        let mut plan = self
            .extend_list(policy, asset, &setup.recipients)
            .await?
            .then(self.top_up(&setup.agent, accounts, setup.float).filter(|_| is_dry));
        if !differing.is_empty() {
            let (edit, capacity) = (self.edit(policy), header.ring.capacity());
            plan = self.resettle(plan, &edit, capacity, header.revision, wanted).weighty_if(true);
        }
        Ok(match setup.deposit {
            Some(_) => plan.note(
                format!("Nothing is deposited, because the policy exists. `purser deposit AMOUNT --policy {}` adds more.", policy.address),
            ),
            None => plan,
        })
    }
}

/// The settings that a policy can start with, before its ledger has grown.
fn at_creation(settings: &Settings) -> Settings {
    let daily_count = settings.limits.daily_count.min((*FIRST_CAPACITY.end()).into());
    Settings { limits: Limits { daily_count, ..settings.limits }, ..settings.clone() }
}

fn issuer_notes(mint: &MintInfo, symbol: &str) -> Result<Vec<String>> {
    let wrapped = [
        anchor_spl::token::spl_token::native_mint::ID,
        anchor_spl::token_2022::spl_token_2022::native_mint::ID,
    ];
    let unsupported = |why| {
        Error::ruled(
            PurserError::AssetUnsupported,
            format!("A policy cannot pay in {symbol}: {why}"),
        )
    };
    if wrapped.contains(&mint.address) {
        return Err(unsupported("it is wrapped SOL").hint("leave --mint out to pay in SOL"));
    }
    if mint.has_unknown_extension {
        let why = "its mint has an extension that this release does not know, which could let its issuer do anything";
        return Err(unsupported(why).hint("upgrade purser, or use another token"));
    }
    let mut notes = match mint.fault {
        Some(fault @ (MintFault::Scaled | MintFault::NonTransferable)) => {
            return Err(unsupported(describe_fault(fault)));
        }
        Some(fault) => {
            vec![format!("For now an agent cannot pay in {symbol}: {}.", describe_fault(fault))]
        }
        None => Vec::new(),
    };
    notes.extend(
        mint.issuer_powers.iter().map(|power| format!("The issuer of {symbol} can {power}.")),
    );
    if mint.issuer_powers.is_empty() {
        notes.push(format!("The issuer of {symbol} has no power over the vault's tokens."));
    }
    Ok(notes)
}
