//! The only holder of the agent's key. It signs one `spend` with the terms that were shown, and
//! nothing else.

use super::{Proposal, reference};
use crate::chain::{Action, Asset, Call, Chain, Quote};
use crate::{Error, Keypair, Pubkey, Result, Signer};
use anchor_client::{Hash, Instruction, Transaction};
use anchor_lang::{AnchorDeserialize, prelude::AccountMeta};
use purser::rules::Request;
use purser::state::{Approval, Order};
use solana_compute_budget_interface::ComputeBudgetInstruction as Budget;
use solana_message::Message;

/// The accounts that every spend under one policy uses.
#[derive(Clone, Copy)]
pub struct Route<'a> {
    pub chain: &'a Chain,
    pub agent: Pubkey,
    pub vault: Pubkey,
    pub policy: Pubkey,
    pub asset: &'a Asset,
}

/// All that can vary between two spends on one [`Route`], but for the blockhash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spend {
    pub request: Request,
    /// Whether it names the order whose id it has.
    pub refund: bool,
    /// Whether it names its id's approval.
    pub approved: bool,
    pub compute_units: u32,
    /// In micro-lamports for each compute unit.
    pub price: u64,
}

pub(super) struct Guard(Keypair);

impl Spend {
    /// A spend before anything is known of approvals or fees.
    pub fn new(request: Request, refund: bool) -> Self {
        Self { request, refund, approved: false, compute_units: 0, price: 0 }
    }

    /// What the agent pays for the transaction, in lamports.
    pub fn fee(&self) -> u64 {
        Quote::priority_fee(self.price, self.compute_units).saturating_add(Quote::BASE_FEE)
    }
}

impl Route<'_> {
    /// The accounts of a `spend`. The destination is where the recipient holds the asset.
    pub fn accounts(&self, spend: &Spend, destination: Pubkey) -> purser::accounts::Spend {
        let (program, id, token) = (self.chain.program_id(), &spend.request.id, self.asset.token);
        purser::accounts::Spend {
            agent: self.agent,
            vault: self.vault,
            policy: self.policy,
            destination,
            source: token.map(|token| token.source),
            mint: token.map(|token| token.mint),
            token_program: token.map(|token| token.program),
            order: spend.refund.then(|| Order::address(&program, &self.vault, id)),
            approval: spend.approved.then(|| Approval::address(&program, &self.policy, id)),
        }
    }

    /// The bare `spend` instruction.
    pub fn instruction(&self, spend: &Spend) -> Instruction {
        let (destination, destination_bump) = self.asset.account_of(&spend.request.recipient);
        let request = Request { destination_bump, ..spend.request };
        self.chain
            .instruction(self.accounts(spend, destination), purser::instruction::Spend { request })
    }

    pub fn message(&self, spend: &Spend, blockhash: &Hash) -> Message {
        // The reference rides on an instruction that ignores its accounts, where it costs no units.
        let mut limit = Budget::set_compute_unit_limit(spend.compute_units);
        limit
            .accounts
            .push(AccountMeta::new_readonly(reference(&self.policy, &spend.request.id), false));
        let instructions =
            [limit, Budget::set_compute_unit_price(spend.price), self.instruction(spend)];
        Message::new_with_blockhash(&instructions, Some(&self.agent), blockhash)
    }

    /// Reads a message back. It must be byte for byte what its own arguments make on this route, so
    /// no account, flag or instruction can differ unseen.
    pub fn decode(&self, message: &Message) -> Result<Spend> {
        let read = || {
            let [limit, price, call] =
                &Call::all(&message.account_keys, &message.instructions)?[..]
            else {
                return None;
            };
            let (
                Ok(Budget::SetComputeUnitLimit(compute_units)),
                Ok(Budget::SetComputeUnitPrice(price)),
            ) = (Budget::try_from_slice(&limit.data), Budget::try_from_slice(&price.data))
            else {
                return None;
            };
            let Action::Spend { request, order, approval, .. } =
                call.action(&self.chain.program_id())?
            else {
                return None;
            };
            Some(Spend {
                request,
                refund: order.is_some(),
                approved: approval.is_some(),
                compute_units,
                price,
            })
        };
        let spend =
            read().filter(|spend| self.message(spend, &message.recent_blockhash) == *message);
        spend.ok_or_else(|| refuse("it is not one plain spend under this policy"))
    }

    /// The terms that a spend on this route has.
    pub fn terms(&self, spend: &Spend) -> Proposal {
        let Request { id, recipient, amount, .. } = spend.request;
        Proposal { policy: self.policy, id, recipient, amount, refund: spend.refund }
    }
}

impl Guard {
    pub fn new(key: Keypair) -> Self {
        Self(key)
    }

    pub fn address(&self) -> Pubkey {
        self.0.pubkey()
    }

    /// Signs the message if it has the terms shown and claims no more of its id than was proved.
    pub fn sign(
        &self,
        route: &Route,
        message: Message,
        shown: &Proposal,
        checked_through: u64,
    ) -> Result<Transaction> {
        let spend = route.decode(&message)?;
        if route.terms(&spend) != *shown || spend.request.checked_through != checked_through {
            return Err(refuse("its terms are not the ones that were shown"));
        }
        if Quote::priority_fee(spend.price, spend.compute_units)
            > route.chain.node().max_priority_fee
        {
            return Err(refuse("its priority fee is over the ceiling"));
        }
        let blockhash = message.recent_blockhash;
        let mut transaction = Transaction::new_unsigned(message);
        transaction.try_sign(&[&self.0], blockhash).map_err(|_| refuse("it is another agent's"))?;
        Ok(transaction)
    }
}

fn refuse(why: &str) -> Error {
    Error::failed("GUARD", format!("The transaction was not signed, because {why}"))
}

#[cfg(test)]
mod tests;
