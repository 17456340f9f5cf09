//! Instructions in words, from their bytes and the chain alone.

use super::role_name;
use super::settings::{SETTINGS, blank, differences};
use crate::chain::{Accounts, Action, Asset, Call, Chain, PolicyData, timestamp};
use crate::payment::order_status;
use crate::{Pubkey, Result};
use anchor_spl::token_2022::spl_token_2022::instruction::TokenInstruction;
use purser::state::{Role, Settings, Vault};
use serde::Serialize;
use solana_system_interface::instruction::SystemInstruction;
use std::collections::HashMap;

/// One instruction in words. Names in it are other people's text.
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    /// The vault or policy that it concerns, if any.
    pub subject: Option<String>,
    pub text: String,
    /// Each setting that it changes, as `name: before -> after`.
    pub changes: Vec<String>,
    /// What the signer must not overlook.
    pub warnings: Vec<String>,
}

/// What it takes to put amounts in whole units and addresses as names.
pub struct Describer {
    program: Pubkey,
    accounts: Accounts,
    policies: HashMap<Pubkey, PolicyData>,
    /// By the address of a mint, or of a policy.
    assets: HashMap<Pubkey, Asset>,
}

impl Describer {
    /// Reads the vaults, policies and mints that the calls name. `usual` lends its symbol to its mint.
    pub async fn read(chain: &Chain, calls: &[Call], usual: Option<&Asset>) -> Result<Self> {
        let program = chain.program_id();
        let actions: Vec<_> =
            calls.iter().filter_map(|call| Some((call.vault()?, call.action(&program)?))).collect();
        let addresses: Vec<_> = actions
            .iter()
            .flat_map(|(vault, action)| [*vault].into_iter().chain(action.policy()))
            .collect();
        let accounts = chain.read(&addresses).await?;
        let mut this = Self { program, accounts, policies: HashMap::new(), assets: HashMap::new() };

        this.assets.extend(usual.and_then(|asset| Some((asset.mint()?, asset.clone()))));
        for address in addresses {
            if !this.policies.contains_key(&address)
                && let Some(policy) = this.accounts.policy(&address)?
            {
                this.assets.extend(
                    policy
                        .header()
                        .mint()
                        .into_iter()
                        .chain([address])
                        .map(|key| (key, policy.asset())),
                );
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

    /// Calls that have not run, set against the chain as it stands.
    pub fn proposed(&self, calls: &[Call]) -> Vec<Description> {
        let describe = |call: &Call| {
            let Some((vault, action)) = call.vault().zip(call.action(&self.program)) else {
                return self.foreign(call);
            };
            let subject = action
                .policy()
                .map_or_else(|| format!("vault {vault}"), |policy| format!("policy {policy}"));
            let mut description =
                Description { subject: Some(subject), ..Description::of(self.words(&action)) };
            let policy =
                action.policy().and_then(|policy| self.policy(&policy)).map(PolicyData::header);
            if let (Action::SetPolicy { settings, .. }, Some(policy)) = (&action, policy) {
                description.text = "change the settings".into();
                for (change, loosens) in differences(policy, settings) {
                    description.warnings.extend(loosens.then(|| format!("this loosens {change}")));
                    description.changes.push(change);
                }
            }
            let current = match action.policy() {
                Some(_) => policy.map(|policy| policy.revision),
                None => {
                    self.accounts.decode::<Vault>(&vault).ok().flatten().map(|vault| vault.revision)
                }
            };
            if action
                .revision()
                .zip(current)
                .is_some_and(|(made_against, current)| made_against < current)
            {
                description.warnings.push(
                    "this is stale: there has been a newer edit, so it will be refused".into(),
                );
            }
            description
        };
        calls
            .iter()
            .filter(|call| call.program != solana_compute_budget_interface::ID)
            .map(describe)
            .collect()
    }

    /// What an action does, as an order such as "pause the whole vault".
    pub fn words(&self, action: &Action) -> String {
        let asset = self.asset(action.policy().or(action.mint()));
        let who = |address: &Pubkey| {
            let name = action.policy().and_then(|policy| self.policy(&policy)?.name_of(address));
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
                    summary(&new.settings, &asset)
                )
            }
            Action::SetPolicy { settings, .. } => format!("set {}", summary(settings, &asset)),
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
            Action::WithdrawTokens { destination, amount, .. } => {
                format!("withdraw {} to the token account {destination}", asset.show(*amount))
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

    /// The few instructions of other programs that plans hold. Any other gets a warning.
    fn foreign(&self, call: &Call) -> Description {
        let is_token = [anchor_spl::token::ID, anchor_spl::token_2022::ID].contains(&call.program);
        if call.program == anchor_lang::system_program::ID
            && let (Ok(SystemInstruction::Transfer { lamports }), [from, to, ..]) =
                (bincode::deserialize(&call.data), &call.accounts[..])
        {
            Description::of(format!("send {} from {from} to {to}", Asset::sol().show(lamports)))
        } else if call.program == anchor_spl::associated_token::ID
            && let ([1], [_, account, wallet, ..]) = (&call.data[..], &call.accounts[..])
        {
            Description::of(format!("open the token account {account} for {wallet}"))
        } else if is_token
            && let (
                Ok(TokenInstruction::TransferChecked { amount, decimals }),
                [_, mint, to, from, ..],
            ) = (TokenInstruction::unpack(&call.data), &call.accounts[..])
        {
            let symbol = self
                .assets
                .get(mint)
                .map_or_else(|| format!("of the token {mint}"), |asset| asset.symbol.clone());
            let amount = Asset { symbol, decimals, ..Asset::sol() }.show(amount);
            Description::of(format!("send {amount} from {from} to the token account {to}"))
        } else {
            let warnings = vec![
                "Purser cannot tell what this does, and it can do anything that its signers can"
                    .into(),
            ];
            Description {
                warnings,
                ..Description::of(format!("call the program {}", call.program))
            }
        }
    }
}

impl Description {
    fn of(text: String) -> Self {
        Self { subject: None, text, changes: Vec::new(), warnings: Vec::new() }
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
