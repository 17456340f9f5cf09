//! Instructions in words, from their bytes and the chain alone.

use super::role_name;
use super::settings::{SETTINGS, blank};
use crate::chain::{Accounts, Action, Asset, Call, Chain, PolicyData, timestamp};
use crate::payment::order_status;
use crate::{Pubkey, Result};
use purser::state::{Role, Settings};
use std::collections::HashMap;

/// What it takes to put amounts in whole units and addresses as names.
pub struct Describer {
    pub(super) program: Pubkey,
    pub(super) accounts: Accounts,
    policies: HashMap<Pubkey, PolicyData>,
    /// By the address of a mint, or of a policy.
    pub(super) assets: HashMap<Pubkey, Asset>,
}

impl Describer {
    /// Reads the vaults, policies and mints that the calls name. `usual` lends its symbol to its mint.
    pub async fn read(chain: &Chain, calls: &[Call], usual: Option<&Asset>) -> Result<Self> {
        Self::read_with(chain, calls, usual, |_| None).await
    }

    /// The same, with one more account for each action.
    pub(super) async fn read_with(
        chain: &Chain,
        calls: &[Call],
        usual: Option<&Asset>,
        extra: fn(&Action) -> Option<Pubkey>,
    ) -> Result<Self> {
        let program = chain.program_id();
        let actions: Vec<_> =
            calls.iter().filter_map(|call| Some((call.vault()?, call.action(&program)?))).collect();
        let addresses: Vec<_> = actions
            .iter()
            .flat_map(|(vault, action)| [Some(*vault), action.policy(), extra(action)])
            .flatten()
            .collect();
        let accounts = chain.read(&addresses).await?;
        let mut this = Self { program, accounts, policies: HashMap::new(), assets: HashMap::new() };

        this.assets.extend(usual.and_then(|asset| Some((asset.mint()?, asset.clone()))));
        for address in addresses {
            if !this.policies.contains_key(&address)
                && let Some(policy) = this.accounts.policy(&address)?
            {
                // Any owner can call any mint anything, so a stranger's policy lends no symbol.
                let is_own = actions.iter().all(|(vault, _)| *vault == policy.header().vault);
                let keys = policy.header().mint().filter(|_| is_own).into_iter().chain([address]);
                this.assets.extend(keys.map(|key| (key, policy.asset())));
                this.policies.insert(address, policy);
            }
        }
        for (vault, action) in actions {
            if let Some(mint) = action.mint().filter(|mint| !this.assets.contains_key(mint)) {
                match chain.asset(Some(mint), &vault, None).await {
                    Err(error) if error.code == "MINT_NOT_FOUND" => {}
                    asset => drop(this.assets.insert(mint, asset?)),
                }
            }
            if let Action::CreatePolicy { policy, new, mint } = action {
                let token = mint.map(|mint| Asset { symbol: new.symbol, ..this.asset(Some(mint)) });
                this.assets.entry(policy).or_insert(token.unwrap_or_else(Asset::sol));
            }
        }
        Ok(this)
    }

    /// The asset of a policy or mint, or SOL for none. One that is not known is counted in base units.
    pub fn asset(&self, of: Option<Pubkey>) -> Asset {
        let unknown = || Asset { symbol: "base units".into(), decimals: 0, ..Asset::sol() };
        of.map_or_else(Asset::sol, |address| {
            self.assets.get(&address).cloned().unwrap_or_else(unknown)
        })
    }

    /// A policy as it stands now, unless it is closed.
    pub fn policy(&self, address: &Pubkey) -> Option<&PolicyData> {
        self.policies.get(address)
    }

    /// What an action does, as an order such as "pause the whole vault".
    pub fn words(&self, action: &Action) -> String {
        let policy = action.policy().and_then(|policy| self.policy(&policy));
        let name = policy.zip(action.payee()).and_then(|(policy, payee)| policy.name_of(&payee));
        Self::words_with(action, &self.asset(action.policy().or(action.mint())), name)
    }

    /// The same in a given asset, and with a given name for its [payee](Action::payee).
    pub(crate) fn words_with(action: &Action, asset: &Asset, name: Option<&str>) -> String {
        let who = |address: &Pubkey| {
            name.map_or_else(|| address.to_string(), |name| format!("{name} ({address})"))
        };
        match action {
            Action::Spend { request, .. } => {
                format!("pay {} to {}", asset.show(request.amount), who(&request.recipient))
            }
            Action::CreateVault => "create it".into(),
            Action::CreatePolicy { new, mint, .. } => {
                let mint = mint.map(|mint| format!(" (mint {mint})")).unwrap_or_default();
                format!(
                    "let the agent {} pay in {}{mint}: {}",
                    new.agent,
                    asset.symbol,
                    summary(&new.settings, asset)
                )
            }
            Action::SetPolicy { settings, .. } => format!("set {}", summary(settings, asset)),
            Action::GrowPolicy { capacity, .. } => {
                format!("grow the ledger to {capacity} payments")
            }
            Action::ClosePolicy { .. } => {
                "close it for good, and credit its rent to the vault".into()
            }
            Action::AddRecipients { recipients, .. } => {
                let each: Vec<_> = recipients
                    .iter()
                    .map(|new| format!("{} ({})", new.name, new.address))
                    .collect();
                format!("approve the recipient {}", each.join(", "))
            }
            Action::RemoveRecipient { address, .. } => {
                format!("remove the recipient {}", who(address))
            }
            Action::SetAgent { agent, .. } => format!("make {agent} the agent"),
            Action::Pause { policy: None } => "pause every policy".into(),
            Action::Pause { .. } => "pause it".into(),
            Action::Resume { .. } => "resume it".into(),
            Action::AddRole { role: Role::PendingOwner, key, .. } => {
                format!("offer the vault and all in it to {key}")
            }
            Action::AddRole { role, key, .. } => format!("add the {} {key}", role_name(*role)),
            Action::RemoveRole { role, key, .. } => {
                format!("remove the {} {key}", role_name(*role))
            }
            Action::AcceptOwnership => "become its owner".into(),
            Action::Withdraw { destination, amount } => {
                format!("withdraw {} to {destination}", asset.show(*amount))
            }
            Action::WithdrawTokens { destination, amount, mint, .. } => {
                let amount = asset.show(*amount);
                format!("withdraw {amount} (mint {mint}) to the token account {destination}")
            }
            Action::CloseTokenAccount { account } => {
                format!("close the empty token account {account}")
            }
            Action::Approve { approval, .. } => format!(
                "approve one {} of {} to {}, until {}",
                if approval.order.is_some() { "refund" } else { "payment" },
                asset.show(approval.amount),
                who(&approval.recipient),
                timestamp(approval.expires_at),
            ),
            Action::Revoke { approval } => format!("revoke the approval {approval}"),
            Action::RecordOrder { terms, .. } => {
                format!(
                    "record an order of {} by {} as {}",
                    asset.show(terms.paid),
                    terms.customer,
                    order_status(terms.status)
                )
            }
            Action::CloseOrder { order } => format!("close the order {order}"),
        }
    }
}

/// The settings that are in force. Those left out are not set.
fn summary(settings: &Settings, asset: &Asset) -> String {
    let unset = blank();
    let each = SETTINGS.iter().filter_map(|setting| {
        let value = (setting.value)(settings, asset);
        let is_set = setting.name == "daily-count" || value != (setting.value)(&unset, asset);
        is_set.then(|| format!("{} {value}", setting.name))
    });
    each.collect::<Vec<_>>().join(", ")
}
