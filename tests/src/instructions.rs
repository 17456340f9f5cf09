//! Builds each of Purser's instructions.

use crate::{Mint, PAYER};
use anchor_lang::{InstructionData, ToAccountMetas, system_program};
use purser::instructions::{NewApproval, NewPolicy, NewRecipient};
use purser::rules::Request;
use purser::state::{Approval, Order, OrderTerms, PaymentId, Policy, Role, Settings, Vault};
use purser::{accounts, instruction as args};
use solana_program::{instruction::Instruction, pubkey::Pubkey};

pub const TICKET: [u8; 32] = [7; 32];

/// Who signs, and for which vault and policy.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub signer: Pubkey,
    pub vault: Pubkey,
    pub policy: Pubkey,
    /// The policy's token, or `None` for SOL.
    pub mint: Option<Mint>,
}

/// A request and the accounts that go with it, any of which a test may replace.
#[derive(Clone, Copy, Debug)]
pub struct Spend {
    pub request: Request,
    pub agent: Pubkey,
    pub vault: Pubkey,
    pub policy: Pubkey,
    pub destination: Pubkey,
    pub source: Option<Pubkey>,
    pub mint: Option<Pubkey>,
    pub token_program: Option<Pubkey>,
    pub order: Option<Pubkey>,
    pub approval: Option<Pubkey>,
}

/// The `number`th of a series of payment ids that are spread like hashes.
pub fn id(number: u64) -> PaymentId {
    PaymentId(*crate::wallet(number).as_array().last_chunk().unwrap())
}

fn call(accounts: impl ToAccountMetas, args: impl InstructionData) -> Instruction {
    Instruction::new_with_bytes(purser::ID, &args.data(), accounts.to_account_metas(None))
}

impl Spend {
    /// Trailing accounts that are absent are left out, as the client leaves them out.
    pub fn instruction(&self) -> Instruction {
        let Self {
            agent,
            vault,
            policy,
            destination,
            source,
            mint,
            token_program,
            order,
            approval,
            request,
        } = *self;
        let accounts = accounts::Spend {
            agent,
            vault,
            policy,
            destination,
            source,
            mint,
            token_program,
            order,
            approval,
        };
        let mut instruction = call(accounts, args::Spend { request });
        while instruction.accounts.len() > 4
            && instruction.accounts.pop_if(|meta| meta.pubkey == purser::ID).is_some()
        {}
        instruction
    }

    pub fn with_approval(self) -> Self {
        Self {
            approval: Some(Approval::address(&purser::ID, &self.policy, &self.request.id)),
            ..self
        }
    }

    /// As the refund of the order that has this request's id.
    pub fn with_order(self) -> Self {
        Self { order: Some(Order::address(&purser::ID, &self.vault, &self.request.id)), ..self }
    }

    /// An approval of exactly this payment.
    pub fn terms(&self, expires_at: i64) -> NewApproval {
        let Request { id, recipient, amount, .. } = self.request;
        NewApproval { id, recipient, amount, order: self.order, ticket_hash: TICKET, expires_at }
    }
}

impl Caller {
    /// The creator of a vault, at its first policy.
    pub fn creator(signer: Pubkey, mint: Option<Mint>) -> Self {
        let vault = Vault::address(&purser::ID, &signer);
        Self { signer, vault, policy: Policy::address(&purser::ID, &vault, 0), mint }
    }

    pub fn signed_by(self, signer: Pubkey) -> Self {
        Self { signer, ..self }
    }

    pub fn at_policy(self, index: u32) -> Self {
        Self { policy: Policy::address(&purser::ID, &self.vault, index), ..self }
    }

    pub fn approval(&self, id: PaymentId) -> Pubkey {
        Approval::address(&purser::ID, &self.policy, &id)
    }

    pub fn order(&self, id: PaymentId) -> Pubkey {
        Order::address(&purser::ID, &self.vault, &id)
    }

    pub fn spend(
        &self,
        id: PaymentId,
        recipient: Pubkey,
        amount: u64,
        checked_through: u64,
    ) -> Spend {
        let (destination, destination_bump) =
            self.mint.map_or((recipient, 0), |mint| mint.find_account(&recipient));
        Spend {
            request: Request { id, recipient, amount, checked_through, destination_bump },
            agent: self.signer,
            vault: self.vault,
            policy: self.policy,
            destination,
            source: self.mint.map(|mint| mint.account(&self.vault)),
            mint: self.mint.map(|mint| mint.address),
            token_program: self.mint.map(|mint| mint.program),
            order: None,
            approval: None,
        }
    }

    pub fn create_vault(&self) -> Instruction {
        let accounts = accounts::CreateVault {
            creator: self.signer,
            vault: self.vault,
            payer: PAYER,
            system_program: system_program::ID,
        };
        call(accounts, args::CreateVault)
    }

    pub fn create_policy(&self, agent: Pubkey, symbol: &str, settings: Settings) -> Instruction {
        let accounts = accounts::CreatePolicy {
            owner: self.signer,
            vault: self.vault,
            policy: self.policy,
            payer: PAYER,
            system_program: system_program::ID,
            mint: self.mint.map(|mint| mint.address),
        };
        call(
            accounts,
            args::CreatePolicy { policy: NewPolicy { agent, symbol: symbol.into(), settings } },
        )
    }

    pub fn set_policy(&self, revision: u64, settings: Settings) -> Instruction {
        call(self.edit_policy(), args::SetPolicy { revision, settings })
    }

    pub fn grow_policy(&self, capacity: u16) -> Instruction {
        call(self.extend_policy(), args::GrowPolicy { capacity })
    }

    pub fn close_policy(&self, revision: u64) -> Instruction {
        let accounts =
            accounts::ClosePolicy { owner: self.signer, vault: self.vault, policy: self.policy };
        call(accounts, args::ClosePolicy { revision })
    }

    pub fn add_recipients(
        &self,
        revision: u64,
        recipients: &[(Pubkey, impl AsRef<str>)],
    ) -> Instruction {
        let recipients = recipients
            .iter()
            .map(|(address, name)| NewRecipient { address: *address, name: name.as_ref().into() });
        call(
            self.extend_policy(),
            args::AddRecipients { revision, recipients: recipients.collect() },
        )
    }

    pub fn remove_recipient(&self, revision: u64, address: Pubkey) -> Instruction {
        call(self.edit_policy(), args::RemoveRecipient { revision, address })
    }

    pub fn set_agent(&self, revision: u64, agent: Pubkey) -> Instruction {
        call(self.edit_policy(), args::SetAgent { revision, agent })
    }

    pub fn pause_vault(&self) -> Instruction {
        call(self.switch(None), args::Pause)
    }

    pub fn pause_policy(&self) -> Instruction {
        call(self.switch(Some(self.policy)), args::Pause)
    }

    pub fn resume_vault(&self, revision: u64) -> Instruction {
        call(self.switch(None), args::Resume { revision })
    }

    pub fn resume_policy(&self, revision: u64) -> Instruction {
        call(self.switch(Some(self.policy)), args::Resume { revision })
    }

    pub fn add_role(&self, revision: u64, role: Role, key: Pubkey) -> Instruction {
        call(self.edit_vault(), args::AddRole { revision, role, key })
    }

    pub fn remove_role(&self, revision: u64, role: Role, key: Pubkey) -> Instruction {
        call(self.edit_vault(), args::RemoveRole { revision, role, key })
    }

    pub fn accept_ownership(&self) -> Instruction {
        call(
            accounts::AcceptOwnership { new_owner: self.signer, vault: self.vault },
            args::AcceptOwnership,
        )
    }

    pub fn withdraw(&self, destination: Pubkey, amount: u64) -> Instruction {
        let accounts = accounts::Withdraw { owner: self.signer, vault: self.vault, destination };
        call(accounts, args::Withdraw { amount })
    }

    pub fn withdraw_tokens(
        &self,
        mint: Mint,
        source: Pubkey,
        destination: Pubkey,
        amount: u64,
    ) -> Instruction {
        let accounts = accounts::WithdrawTokens {
            owner: self.signer,
            vault: self.vault,
            source,
            mint: mint.address,
            destination,
            token_program: mint.program,
        };
        call(accounts, args::WithdrawTokens { amount })
    }

    pub fn close_token_account(&self, mint: Mint, account: Pubkey) -> Instruction {
        let accounts = accounts::CloseTokenAccount {
            owner: self.signer,
            vault: self.vault,
            account,
            token_program: mint.program,
        };
        call(accounts, args::CloseTokenAccount)
    }

    pub fn approve(&self, approval: NewApproval) -> Instruction {
        let accounts = accounts::Approve {
            approver: self.signer,
            vault: self.vault,
            policy: self.policy,
            approval: self.approval(approval.id),
            payer: PAYER,
            system_program: system_program::ID,
        };
        call(accounts, args::Approve { approval })
    }

    pub fn revoke(&self, approval: Pubkey) -> Instruction {
        call(accounts::Revoke { approver: self.signer, vault: self.vault, approval }, args::Revoke)
    }

    pub fn record_order(&self, id: PaymentId, terms: OrderTerms) -> Instruction {
        call(self.order_accounts(id), args::RecordOrder { id, terms })
    }

    pub fn set_order(
        &self,
        id: PaymentId,
        expected: Option<OrderTerms>,
        terms: OrderTerms,
    ) -> Instruction {
        call(self.order_accounts(id), args::SetOrder { id, expected, terms })
    }

    fn order_accounts(&self, id: PaymentId) -> accounts::RecordOrder {
        accounts::RecordOrder {
            attester: self.signer,
            vault: self.vault,
            order: self.order(id),
            payer: PAYER,
            system_program: system_program::ID,
        }
    }

    pub fn close_order(&self, order: Pubkey) -> Instruction {
        call(
            accounts::CloseOrder { attester: self.signer, vault: self.vault, order },
            args::CloseOrder,
        )
    }

    fn edit_vault(&self) -> accounts::EditVault {
        accounts::EditVault { owner: self.signer, vault: self.vault }
    }

    fn edit_policy(&self) -> accounts::EditPolicy {
        accounts::EditPolicy { owner: self.signer, vault: self.vault, policy: self.policy }
    }

    fn extend_policy(&self) -> accounts::ExtendPolicy {
        accounts::ExtendPolicy {
            edit: self.edit_policy(),
            payer: PAYER,
            system_program: system_program::ID,
        }
    }

    fn switch(&self, policy: Option<Pubkey>) -> accounts::Switch {
        accounts::Switch { authority: self.signer, vault: self.vault, policy }
    }
}
