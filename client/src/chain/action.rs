//! The program's instructions, read back from their bytes.

use crate::Pubkey;
use anchor_client::Instruction;
use anchor_lang::{AnchorDeserialize, Discriminator};
use purser::instruction as args;
use purser::instructions::{NewApproval, NewPolicy, NewRecipient};
use purser::rules::Request;
use purser::state::{OrderTerms, PaymentId, Role, Settings};
use serde::{Deserialize, Serialize};
use solana_message::compiled_instruction::CompiledInstruction;

/// One instruction of any program, with its accounts by address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub program: Pubkey,
    pub accounts: Vec<Pubkey>,
    pub data: Vec<u8>,
}

/// What one of Purser's instructions does. Each names its signer first and its vault second.
#[derive(Clone, Debug)]
pub enum Action {
    Spend {
        policy: Pubkey,
        request: Request,
        /// Like `mint`, it means nothing under a policy in SOL, which ignores both.
        source: Option<Pubkey>,
        mint: Option<Pubkey>,
        order: Option<Pubkey>,
        approval: Option<Pubkey>,
    },
    CreateVault,
    CreatePolicy {
        policy: Pubkey,
        new: NewPolicy,
        mint: Option<Pubkey>,
    },
    SetPolicy {
        policy: Pubkey,
        revision: u64,
        settings: Settings,
    },
    GrowPolicy {
        policy: Pubkey,
        capacity: u16,
    },
    ClosePolicy {
        policy: Pubkey,
        revision: u64,
    },
    AddRecipients {
        policy: Pubkey,
        revision: u64,
        recipients: Vec<NewRecipient>,
    },
    RemoveRecipient {
        policy: Pubkey,
        revision: u64,
        address: Pubkey,
    },
    SetAgent {
        policy: Pubkey,
        revision: u64,
        agent: Pubkey,
    },
    /// Without a policy, the whole vault.
    Pause {
        policy: Option<Pubkey>,
    },
    Resume {
        policy: Option<Pubkey>,
        revision: u64,
    },
    AddRole {
        revision: u64,
        role: Role,
        key: Pubkey,
    },
    RemoveRole {
        revision: u64,
        role: Role,
        key: Pubkey,
    },
    AcceptOwnership,
    Withdraw {
        destination: Pubkey,
        amount: u64,
    },
    WithdrawTokens {
        source: Pubkey,
        mint: Pubkey,
        destination: Pubkey,
        amount: u64,
    },
    CloseTokenAccount {
        account: Pubkey,
    },
    Approve {
        policy: Pubkey,
        account: Pubkey,
        approval: NewApproval,
    },
    Revoke {
        approval: Pubkey,
    },
    RecordOrder {
        order: Pubkey,
        id: PaymentId,
        terms: OrderTerms,
        basis: OrderBasis,
    },
    CloseOrder {
        order: Pubkey,
    },
}

/// What an order must hold for a write of it to land.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderBasis {
    /// `record_order` overwrites whatever it finds.
    Any,
    /// `None` if the order must not exist.
    Exactly(Option<OrderTerms>),
}

impl Action {
    /// The policy that it concerns, unless it concerns the vault as a whole.
    pub fn policy(&self) -> Option<Pubkey> {
        match self {
            Self::Spend { policy, .. }
            | Self::CreatePolicy { policy, .. }
            | Self::SetPolicy { policy, .. }
            | Self::GrowPolicy { policy, .. }
            | Self::ClosePolicy { policy, .. }
            | Self::AddRecipients { policy, .. }
            | Self::RemoveRecipient { policy, .. }
            | Self::SetAgent { policy, .. }
            | Self::Approve { policy, .. } => Some(*policy),
            Self::Pause { policy } | Self::Resume { policy, .. } => *policy,
            _ => None,
        }
    }

    /// The one address that it pays, or whose payments it concerns.
    pub fn payee(&self) -> Option<Pubkey> {
        match self {
            Self::Spend { request, .. } => Some(request.recipient),
            Self::Approve { approval, .. } => Some(approval.recipient),
            Self::RecordOrder { terms, .. } => Some(terms.customer),
            Self::RemoveRecipient { address, .. }
            | Self::Withdraw { destination: address, .. }
            | Self::WithdrawTokens { destination: address, .. } => Some(*address),
            _ => None,
        }
    }

    /// The mint that it names.
    pub fn mint(&self) -> Option<Pubkey> {
        match self {
            Self::Spend { mint, .. } | Self::CreatePolicy { mint, .. } => *mint,
            Self::WithdrawTokens { mint, .. } => Some(*mint),
            Self::RecordOrder { terms, .. } => terms.mint,
            _ => None,
        }
    }

    /// The revision of the policy, or else of the vault, that an edit was made against.
    pub fn revision(&self) -> Option<u64> {
        match self {
            Self::SetPolicy { revision, .. }
            | Self::ClosePolicy { revision, .. }
            | Self::AddRecipients { revision, .. }
            | Self::RemoveRecipient { revision, .. }
            | Self::SetAgent { revision, .. }
            | Self::Resume { revision, .. }
            | Self::AddRole { revision, .. }
            | Self::RemoveRole { revision, .. } => Some(*revision),
            _ => None,
        }
    }
}

impl From<&Instruction> for Call {
    fn from(instruction: &Instruction) -> Self {
        let accounts = instruction.accounts.iter().map(|meta| meta.pubkey).collect();
        Self { program: instruction.program_id, accounts, data: instruction.data.clone() }
    }
}

impl Call {
    /// The instructions of a message, or `None` if one names an account that it does not list.
    pub fn all(keys: &[Pubkey], instructions: &[CompiledInstruction]) -> Option<Vec<Self>> {
        let call = |compiled: &CompiledInstruction| {
            let accounts = compiled.accounts.iter().map(|&index| index.into());
            Self::from_indices(
                keys,
                compiled.program_id_index.into(),
                accounts,
                compiled.data.clone(),
            )
        };
        instructions.iter().map(call).collect()
    }

    pub(super) fn from_indices(
        keys: &[Pubkey],
        program: usize,
        accounts: impl Iterator<Item = usize>,
        data: Vec<u8>,
    ) -> Option<Self> {
        let accounts = accounts.map(|index| keys.get(index).copied()).collect::<Option<_>>()?;
        Some(Self { program: *keys.get(program)?, accounts, data })
    }

    /// The key that authorises an [`Action`].
    pub fn signer(&self) -> Option<Pubkey> {
        self.at(0)
    }

    /// The vault that an [`Action`] concerns.
    pub fn vault(&self) -> Option<Pubkey> {
        self.at(1)
    }

    /// What this does, if it is an instruction of the Purser deployed at `program`.
    pub fn action(&self, program: &Pubkey) -> Option<Action> {
        (self.program == *program && self.accounts.len() >= 2).then(|| self.decode())?
    }

    fn decode(&self) -> Option<Action> {
        let third = self.at(2);
        Some(if let Some(args::Spend { request }) = self.args() {
            let (mint, order, approval) = (self.optional(5), self.optional(7), self.optional(8));
            Action::Spend {
                policy: third?,
                request,
                source: self.optional(4),
                mint,
                order,
                approval,
            }
        } else if let Some(args::CreateVault) = self.args() {
            Action::CreateVault
        } else if let Some(args::CreatePolicy { policy: new }) = self.args() {
            Action::CreatePolicy { policy: third?, new, mint: self.optional(5) }
        } else if let Some(args::SetPolicy { revision, settings }) = self.args() {
            Action::SetPolicy { policy: third?, revision, settings }
        } else if let Some(args::GrowPolicy { capacity }) = self.args() {
            Action::GrowPolicy { policy: third?, capacity }
        } else if let Some(args::ClosePolicy { revision }) = self.args() {
            Action::ClosePolicy { policy: third?, revision }
        } else if let Some(args::AddRecipients { revision, recipients }) = self.args() {
            Action::AddRecipients { policy: third?, revision, recipients }
        } else if let Some(args::RemoveRecipient { revision, address }) = self.args() {
            Action::RemoveRecipient { policy: third?, revision, address }
        } else if let Some(args::SetAgent { revision, agent }) = self.args() {
            Action::SetAgent { policy: third?, revision, agent }
        } else if let Some(args::Pause) = self.args() {
            Action::Pause { policy: self.optional(2) }
        } else if let Some(args::Resume { revision }) = self.args() {
            Action::Resume { policy: self.optional(2), revision }
        } else if let Some(args::AddRole { revision, role, key }) = self.args() {
            Action::AddRole { revision, role, key }
        } else if let Some(args::RemoveRole { revision, role, key }) = self.args() {
            Action::RemoveRole { revision, role, key }
        } else if let Some(args::AcceptOwnership) = self.args() {
            Action::AcceptOwnership
        } else if let Some(args::Withdraw { amount }) = self.args() {
            Action::Withdraw { destination: third?, amount }
        } else if let Some(args::WithdrawTokens { amount }) = self.args() {
            Action::WithdrawTokens {
                source: third?,
                mint: self.at(3)?,
                destination: self.at(4)?,
                amount,
            }
        } else if let Some(args::CloseTokenAccount) = self.args() {
            Action::CloseTokenAccount { account: third? }
        } else if let Some(args::Approve { approval }) = self.args() {
            Action::Approve { policy: third?, account: self.at(3)?, approval }
        } else if let Some(args::Revoke) = self.args() {
            Action::Revoke { approval: third? }
        } else if let Some(args::RecordOrder { id, terms }) = self.args() {
            Action::RecordOrder { order: third?, id, terms, basis: OrderBasis::Any }
        } else if let Some(args::SetOrder { id, expected, terms }) = self.args() {
            Action::RecordOrder { order: third?, id, terms, basis: OrderBasis::Exactly(expected) }
        } else {
            let args::CloseOrder = self.args()?;
            Action::CloseOrder { order: third? }
        })
    }

    /// As on chain, bytes after the arguments are ignored.
    fn args<T: AnchorDeserialize + Discriminator>(&self) -> Option<T> {
        T::deserialize(&mut self.data.strip_prefix(T::DISCRIMINATOR)?).ok()
    }

    fn at(&self, index: usize) -> Option<Pubkey> {
        self.accounts.get(index).copied()
    }

    fn optional(&self, index: usize) -> Option<Pubkey> {
        self.at(index).filter(|address| *address != self.program)
    }
}
