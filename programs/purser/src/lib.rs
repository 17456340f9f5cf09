//! A vault that pays for an AI agent only within the rules that its owner set.
//!
//! Whether money can move is answered in two files: `instructions/spend.rs` and `rules/mod.rs`.
//! Instruction numbers are permanent.

use anchor_lang::prelude::*;

pub mod errors;
pub mod events;
pub mod instructions;
mod keys;
pub mod rules;
pub mod state;

use instructions::*;
use rules::Request;
use state::{OrderTerms, PaymentId, Role, Settings};

declare_id!("Purser3mxS3mi4KKvCmom9mkoG58LczwvWW9KD3mxS3");

#[cfg(feature = "no-entrypoint")]
use solana_security_txt as _;
#[cfg(not(feature = "no-entrypoint"))]
solana_security_txt::security_txt! {
    name: "Purser",
    project_url: "unpublished",
    contacts: "other:see SECURITY.md in the source",
    policy: "Report faults privately, as SECURITY.md describes. There is no bounty.",
    preferred_languages: "en,zh",
    auditors: "None"
}

#[program]
pub mod purser {
    use super::*;

    /// Pays one request, if every rule allows it. The agent's only instruction.
    #[instruction(discriminator = 1)]
    pub fn spend<'info>(ctx: Context<'info, Spend<'info>>, request: Request) -> Result<()> {
        spend::handle(ctx, request)
    }

    /// Creates the signer's vault.
    #[instruction(discriminator = 2)]
    pub fn create_vault(ctx: Context<CreateVault>) -> Result<()> {
        create_vault::handle(ctx)
    }

    /// Gives one agent a budget in one asset.
    #[instruction(discriminator = 3)]
    pub fn create_policy(ctx: Context<CreatePolicy>, policy: NewPolicy) -> Result<()> {
        create_policy::handle(ctx, policy)
    }

    /// Replaces a policy's limits and other settings.
    #[instruction(discriminator = 4)]
    pub fn set_policy(ctx: Context<EditPolicy>, revision: u64, settings: Settings) -> Result<()> {
        set_policy::handle(ctx, revision, settings)
    }

    /// Makes room in the ledger, by at most 128 payments a call.
    #[instruction(discriminator = 5)]
    pub fn grow_policy(ctx: Context<ExtendPolicy>, capacity: u16) -> Result<()> {
        grow_policy::handle(ctx, capacity)
    }

    /// Ends a policy for good and credits its rent to the vault.
    #[instruction(discriminator = 6)]
    pub fn close_policy(ctx: Context<ClosePolicy>, revision: u64) -> Result<()> {
        close_policy::handle(ctx, revision)
    }

    /// Approves recipients under public names.
    #[instruction(discriminator = 7)]
    pub fn add_recipients(
        ctx: Context<ExtendPolicy>,
        revision: u64,
        recipients: Vec<NewRecipient>,
    ) -> Result<()> {
        add_recipients::handle(ctx, revision, recipients)
    }

    /// Takes a recipient off the list. What it was paid still counts.
    #[instruction(discriminator = 8)]
    pub fn remove_recipient(
        ctx: Context<EditPolicy>,
        revision: u64,
        address: Pubkey,
    ) -> Result<()> {
        remove_recipient::handle(ctx, revision, address)
    }

    /// Replaces the agent's key. What the old key spent still counts.
    #[instruction(discriminator = 9)]
    pub fn set_agent(ctx: Context<EditPolicy>, revision: u64, agent: Pubkey) -> Result<()> {
        set_agent::handle(ctx, revision, agent)
    }

    /// Stops one policy, or the whole vault when no policy is given.
    #[instruction(discriminator = 10)]
    pub fn pause(ctx: Context<Switch>) -> Result<()> {
        pause::handle(ctx)
    }

    /// Undoes `pause`. The revision is that of the policy, or else of the vault.
    #[instruction(discriminator = 11)]
    pub fn resume(ctx: Context<Switch>, revision: u64) -> Result<()> {
        resume::handle(ctx, revision)
    }

    /// Names a guardian, approver or attester, or offers the vault to a new owner.
    #[instruction(discriminator = 12)]
    pub fn add_role(ctx: Context<EditVault>, revision: u64, role: Role, key: Pubkey) -> Result<()> {
        add_role::handle(ctx, revision, role, key)
    }

    /// Undoes `add_role`.
    #[instruction(discriminator = 13)]
    pub fn remove_role(
        ctx: Context<EditVault>,
        revision: u64,
        role: Role,
        key: Pubkey,
    ) -> Result<()> {
        remove_role::handle(ctx, revision, role, key)
    }

    /// Makes the pending owner the owner.
    #[instruction(discriminator = 14)]
    pub fn accept_ownership(ctx: Context<AcceptOwnership>) -> Result<()> {
        accept_ownership::handle(ctx)
    }

    /// Takes SOL out of the vault, paused or not.
    #[instruction(discriminator = 15)]
    pub fn withdraw(ctx: Context<Withdraw>, amount: u64) -> Result<()> {
        withdraw::handle(ctx, amount)
    }

    /// Takes tokens out of any account that the vault owns. A hook's accounts follow the named ones.
    #[instruction(discriminator = 16)]
    pub fn withdraw_tokens<'info>(
        ctx: Context<'info, WithdrawTokens<'info>>,
        amount: u64,
    ) -> Result<()> {
        withdraw_tokens::handle(ctx, amount)
    }

    /// Closes an empty token account of the vault and credits its rent to the vault.
    #[instruction(discriminator = 17)]
    pub fn close_token_account(ctx: Context<CloseTokenAccount>) -> Result<()> {
        close_token_account::handle(ctx)
    }

    /// Approves one exact payment, once.
    #[instruction(discriminator = 18)]
    pub fn approve(ctx: Context<Approve>, approval: NewApproval) -> Result<()> {
        approve::handle(ctx, approval)
    }

    /// Closes an approval, live or dead, and credits its rent to the vault.
    #[instruction(discriminator = 19)]
    pub fn revoke(ctx: Context<Revoke>) -> Result<()> {
        revoke::handle(ctx)
    }

    /// Records an order, or overwrites one that is not refunded, whatever it holds. See `set_order`.
    #[instruction(discriminator = 20)]
    pub fn record_order(ctx: Context<RecordOrder>, id: PaymentId, terms: OrderTerms) -> Result<()> {
        record_order::handle(ctx, id, terms)
    }

    /// Closes an order that is not refunded and credits its rent to the vault.
    #[instruction(discriminator = 21)]
    pub fn close_order(ctx: Context<CloseOrder>) -> Result<()> {
        close_order::handle(ctx)
    }

    /// Records or corrects an order only if it still holds `expected`, which is absent for a new one.
    #[instruction(discriminator = 22)]
    pub fn set_order(
        ctx: Context<RecordOrder>,
        id: PaymentId,
        expected: Option<OrderTerms>,
        terms: OrderTerms,
    ) -> Result<()> {
        set_order::handle(ctx, id, expected, terms)
    }
}
