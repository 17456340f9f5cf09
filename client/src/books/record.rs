//! What one transaction means for one vault: its instructions, and what it did to the balances.

use crate::Pubkey;
use crate::chain::{Action, Call, Executed, TOKEN_PROGRAMS, TokenBalance};
use anchor_lang::{AnchorDeserialize, Discriminator, system_program};
use anchor_spl::token_2022::spl_token_2022::instruction::TokenInstruction;
use base64::prelude::{BASE64_STANDARD, Engine};
use purser::events::Spent;
use serde::{Deserialize, Serialize};
use solana_system_interface::instruction::SystemInstruction;
use std::collections::BTreeMap;

/// The part of a transaction that is kept.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub slot: u64,
    pub time: Option<i64>,
    /// Purser's instructions for this vault, each with the sequence number that it announced.
    pub calls: Vec<(Call, Option<u64>)>,
    pub changes: Vec<Change>,
    /// The lamports that came in as rent: the vault's own, and that of accounts that closed.
    pub rent: u64,
}

/// The balance of the vault, or of one of its token accounts, around a transaction.
#[derive(Serialize, Deserialize)]
pub(super) struct Change {
    pub account: Pubkey,
    /// `None` for SOL.
    pub mint: Option<Pubkey>,
    /// `None` if the node gives none, as for a token account that was not yet the vault's.
    pub before: Option<u64>,
    pub after: u64,
    /// Who sent money to it, if that is one key.
    pub sender: Option<Pubkey>,
}

impl Record {
    /// `transaction` must have succeeded.
    pub fn of(transaction: &Executed, program: &Pubkey, vault: &Pubkey) -> Self {
        let own = transaction.calls.iter().filter(|call| call.vault() == Some(*vault));
        let actions: Vec<_> = own.filter_map(|call| Some((call, call.action(program)?))).collect();
        let announced = announcements(&transaction.logs, program);
        let sequence = |action: &Action| {
            let Action::Spend { policy, request, .. } = action else { return None };
            let is_it = |spent: &&Spent| (spent.policy, spent.id) == (*policy, request.id);
            announced.iter().find(is_it).map(|spent| spent.sequence)
        };

        let mut changes = token_changes(transaction, vault, &actions);
        changes.extend(lamports(transaction, vault).map(|(before, after)| Change {
            account: *vault,
            mint: None,
            before: Some(before),
            after,
            sender: sender(transaction, vault),
        }));
        let returned = actions.iter().filter_map(|(_, action)| returned_rent(transaction, action));
        let paid = transaction.calls.iter().filter_map(|call| paid_rent(call, vault));
        Self {
            slot: transaction.slot,
            time: transaction.time,
            calls: actions
                .iter()
                .map(|(call, action)| ((*call).clone(), sequence(action)))
                .collect(),
            changes,
            rent: returned.chain(paid).fold(0, u64::saturating_add),
        }
    }
}

fn lamports(transaction: &Executed, account: &Pubkey) -> Option<(u64, u64)> {
    transaction.balances.get(transaction.keys.iter().position(|key| key == account)?).copied()
}

fn token_changes(
    transaction: &Executed,
    vault: &Pubkey,
    actions: &[(&Call, Action)],
) -> Vec<Change> {
    let is_own = |balance: &&TokenBalance| balance.owner == Some(*vault);
    let listed = transaction.tokens_before.iter().chain(&transaction.tokens_after).filter(is_own);
    // Surfpool can leave out an account that is emptied and closed in one transaction.
    let emptied = actions.iter().filter_map(|(_, action)| match action {
        Action::WithdrawTokens { source, mint, .. } => Some((*source, *mint)),
        _ => None,
    });
    let mints: BTreeMap<_, _> =
        listed.map(|balance| (balance.account, balance.mint)).chain(emptied).collect();
    let change = |(account, mint): (Pubkey, Pubkey)| {
        let amount = |balances: &[TokenBalance]| {
            let balance = balances.iter().filter(is_own).find(|each| each.account == account);
            balance.map(|balance| balance.amount)
        };
        let is_open = lamports(transaction, &account).is_some_and(|(_, after)| after > 0);
        Change {
            account,
            mint: Some(mint),
            before: amount(&transaction.tokens_before),
            after: amount(&transaction.tokens_after).filter(|_| is_open).unwrap_or(0),
            sender: sender(transaction, &account),
        }
    };
    mints.into_iter().map(change).collect()
}

fn sender(transaction: &Executed, account: &Pubkey) -> Option<Pubkey> {
    let transfers = transaction.calls.iter().filter_map(transfer);
    let mut senders = transfers.filter(|(_, to)| to == account).map(|(from, _)| from);
    let first = senders.next()?;
    senders.all(|other| other == first).then_some(first)
}

/// The signer and the destination of a plain transfer of SOL or tokens.
#[expect(deprecated, reason = "wallets still send the unchecked transfer")]
fn transfer(call: &Call) -> Option<(Pubkey, Pubkey)> {
    let (from, to) = if call.program == system_program::ID {
        let instruction = bincode::deserialize(&call.data).ok()?;
        matches!(instruction, SystemInstruction::Transfer { .. }).then_some((0, 1))?
    } else if TOKEN_PROGRAMS.contains(&call.program) {
        match TokenInstruction::unpack(&call.data).ok()? {
            TokenInstruction::Transfer { .. } => (2, 1),
            TokenInstruction::TransferChecked { .. } => (3, 2),
            _ => return None,
        }
    } else {
        return None;
    };
    Some((*call.accounts.get(from)?, *call.accounts.get(to)?))
}

fn paid_rent(call: &Call, vault: &Pubkey) -> Option<u64> {
    let is_for_vault = call.program == system_program::ID && call.accounts.get(1) == Some(vault);
    match is_for_vault.then(|| bincode::deserialize(&call.data))? {
        Ok(SystemInstruction::CreateAccount { lamports, .. }) => Some(lamports),
        _ => None,
    }
}

fn returned_rent(transaction: &Executed, action: &Action) -> Option<u64> {
    match action {
        Action::Spend { approval, .. } => {
            lamports(transaction, approval.as_ref()?).filter(|&(_, after)| after == 0)
        }
        Action::ClosePolicy { policy: closed, .. }
        | Action::CloseTokenAccount { account: closed }
        | Action::Revoke { approval: closed }
        | Action::CloseOrder { order: closed } => lamports(transaction, closed),
        _ => None,
    }
    .map(|(before, _)| before)
}

/// The `Spent` events that the program itself logged. They never make an entry: they only tell
/// which payments are the missing ones, when some are.
fn announcements(logs: &[String], program: &Pubkey) -> Vec<Spent> {
    let (program, mut running, mut events) = (program.to_string(), Vec::new(), Vec::new());
    // Shorter lines can follow the cut, so whose they are is no longer known.
    for line in logs.iter().take_while(|line| *line != "Log truncated") {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["Program", "data:", data] if running.last() == Some(&program.as_str()) => {
                events.extend(BASE64_STANDARD.decode(data).ok().and_then(|bytes| {
                    Spent::try_from_slice(bytes.strip_prefix(Spent::DISCRIMINATOR)?).ok()
                }));
            }
            // A program's own words come after `log:` or `data:`.
            ["Program", id, ..] if id.ends_with(':') => {}
            ["Program", id, "invoke", _] => running.push(id),
            ["Program", _, "success"] => running.truncate(running.len().saturating_sub(1)),
            _ => {}
        }
    }
    events
}
