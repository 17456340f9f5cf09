//! Instructions that have not run, set against the chain as it stands: what a signer must know.

use super::{Describer, orders, settings};
use crate::chain::{Action, Asset, Call, Chain, OrderBasis, Quote, TOKEN_PROGRAMS};
use crate::{Pubkey, Result};
use anchor_lang::AnchorDeserialize;
use anchor_spl::token_2022::spl_token_2022::instruction::TokenInstruction;
use purser::state::{Order, Vault};
use serde::Serialize;
use solana_compute_budget_interface::ComputeBudgetInstruction as Budget;
use solana_system_interface::instruction::SystemInstruction;
use std::cmp::Ordering::{Equal, Greater, Less};
use std::collections::HashMap;

/// The most compute units that a transaction can ask for.
const MAX_UNITS: u32 = 1_400_000;
const STALE: &str = "this is stale: there has been a newer edit, so it will be refused";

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

/// What changing one value means for its signer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Routine,
    /// Money can go where it could not.
    Loosens,
    /// An order returns to an earlier stage, as an old export would make it.
    GoesBack,
}

/// Each call in words, with its effects. `usual` lends its symbol to its mint.
pub async fn review(
    chain: &Chain,
    calls: &[Call],
    usual: Option<&Asset>,
) -> Result<Vec<Description>> {
    let affected = |action: &Action| match action {
        Action::WithdrawTokens { destination, .. } => Some(*destination),
        Action::RecordOrder { order, .. } => Some(*order),
        _ => None,
    };
    let describer = Describer::read_with(chain, calls, usual, affected).await?;
    let mut edits = HashMap::new();
    let describe = |call: &Call| match call.vault().zip(call.action(&describer.program)) {
        Some((vault, action)) => {
            let mut description = describer.own(vault, &action);
            let edits = edits.entry(action.policy().unwrap_or(vault)).or_default();
            description.warnings.extend(describer.untimely(vault, &action, edits).map(Into::into));
            description
        }
        None => describer.foreign(call),
    };
    Ok(calls.iter().map(describe).collect())
}

impl Describer {
    fn own(&self, vault: Pubkey, action: &Action) -> Description {
        let mut text = self.words(action);
        let differences = match action {
            Action::SetPolicy { policy, settings, .. } => self.policy(policy).map(|policy| {
                text = "change the settings".into();
                settings::differences(policy.header(), settings)
            }),
            Action::RecordOrder { order, terms, .. } => {
                let old = self.accounts.decode::<Order>(order).ok().flatten();
                old.map(|old| orders::differences(&old.terms, terms, &self.asset(terms.mint)))
            }
            Action::WithdrawTokens { destination, .. } => {
                let holder = self.accounts.token_owner(destination);
                text.extend(holder.map(|holder| format!(" of {holder}")));
                None
            }
            _ => None,
        };
        let subject = match action.policy() {
            Some(policy) => format!("policy {policy}"),
            None => format!("vault {vault}"),
        };
        let mut description = Description { subject: Some(subject), ..Description::of(text) };
        for (change, effect) in differences.unwrap_or_default() {
            description.warnings.extend(match effect {
                Effect::Routine => None,
                Effect::Loosens => Some(format!("this loosens {change}")),
                Effect::GoesBack => Some(format!("this goes back to an earlier {change}")),
            });
            description.changes.push(change);
        }
        description
    }

    /// What is wrong with the state that an edit was made against. `edits` counts those before it
    /// on the same account.
    fn untimely(&self, vault: Pubkey, action: &Action, edits: &mut u64) -> Option<&'static str> {
        if let Action::RecordOrder { order, basis, .. } = action {
            let current = self.accounts.decode::<Order>(order).ok()?.map(|order| order.terms);
            return match basis {
                OrderBasis::Any => Some("this overwrites the order, even if it changes meanwhile"),
                OrderBasis::Exactly(expected) => (*expected != current).then_some(STALE),
            };
        }
        let made_against = action.revision()?;
        let current = match action.policy() {
            Some(policy) => self.policy(&policy)?.header().revision,
            None => self.accounts.decode::<Vault>(&vault).ok()??.revision,
        } + *edits;
        *edits += u64::from(!matches!(action, Action::AddRecipients { .. }));
        match made_against.cmp(&current) {
            Less => Some(STALE),
            Equal => None,
            Greater => Some("this can run only after an edit that is yet to come, and may undo it"),
        }
    }

    /// The few instructions of other programs that plans hold. Any other gets a warning.
    fn foreign(&self, call: &Call) -> Description {
        let is_token = TOKEN_PROGRAMS.contains(&call.program);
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
        } else if call.program == solana_compute_budget_interface::ID {
            match Budget::try_from_slice(&call.data) {
                Ok(Budget::SetComputeUnitPrice(price)) => {
                    let fee = Asset::sol().show(Quote::priority_fee(price, MAX_UNITS));
                    Description::of(format!("pay a priority fee of up to {fee}"))
                }
                _ => Description::of("set the transaction's compute budget".into()),
            }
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
