//! What the program announces to live listeners. Event numbers are permanent.
//!
//! A noisy transaction can cut logs off, so history is built from instructions instead.

use crate::state::{OrderTerms, PaymentId, Role, Settings};
use anchor_lang::prelude::*;

/// A payment. `sequence` counts a policy's payments from 1.
#[event(discriminator = 1)]
pub struct Spent {
    pub policy: Pubkey,
    pub sequence: u64,
    pub id: PaymentId,
    pub recipient: Pubkey,
    pub amount: u64,
}

#[event(discriminator = 2)]
pub struct VaultCreated {
    pub vault: Pubkey,
    pub owner: Pubkey,
}

/// `mint` is absent for SOL.
#[event(discriminator = 3)]
pub struct PolicyCreated {
    pub vault: Pubkey,
    pub policy: Pubkey,
    pub agent: Pubkey,
    pub mint: Option<Pubkey>,
    pub settings: Settings,
}

#[event(discriminator = 4)]
pub struct PolicySet {
    pub policy: Pubkey,
    pub settings: Settings,
}

#[event(discriminator = 5)]
pub struct PolicyGrown {
    pub policy: Pubkey,
    pub capacity: u16,
}

#[event(discriminator = 6)]
pub struct PolicyClosed {
    pub policy: Pubkey,
}

#[event(discriminator = 7)]
pub struct RecipientAdded {
    pub policy: Pubkey,
    pub address: Pubkey,
    pub name: String,
}

#[event(discriminator = 8)]
pub struct RecipientRemoved {
    pub policy: Pubkey,
    pub address: Pubkey,
}

#[event(discriminator = 9)]
pub struct AgentSet {
    pub policy: Pubkey,
    pub agent: Pubkey,
}

/// `account` is a vault or a policy.
#[event(discriminator = 10)]
pub struct Paused {
    pub account: Pubkey,
    pub by: Pubkey,
}

/// `account` is a vault or a policy.
#[event(discriminator = 11)]
pub struct Resumed {
    pub account: Pubkey,
}

#[event(discriminator = 12)]
pub struct RoleAdded {
    pub vault: Pubkey,
    pub role: Role,
    pub key: Pubkey,
}

#[event(discriminator = 13)]
pub struct RoleRemoved {
    pub vault: Pubkey,
    pub role: Role,
    pub key: Pubkey,
}

#[event(discriminator = 14)]
pub struct OwnerChanged {
    pub vault: Pubkey,
    pub owner: Pubkey,
}

/// `mint` is absent for SOL.
#[event(discriminator = 15)]
pub struct Withdrawn {
    pub vault: Pubkey,
    pub mint: Option<Pubkey>,
    pub destination: Pubkey,
    pub amount: u64,
}

#[event(discriminator = 16)]
pub struct TokenAccountClosed {
    pub vault: Pubkey,
    pub account: Pubkey,
}

#[event(discriminator = 17)]
pub struct Approved {
    pub policy: Pubkey,
    pub id: PaymentId,
    pub approver: Pubkey,
    pub ticket_hash: [u8; 32],
}

#[event(discriminator = 18)]
pub struct Revoked {
    pub policy: Pubkey,
    pub id: PaymentId,
    pub by: Pubkey,
}

#[event(discriminator = 19)]
pub struct OrderRecorded {
    pub vault: Pubkey,
    pub id: PaymentId,
    pub terms: OrderTerms,
}

#[event(discriminator = 20)]
pub struct OrderClosed {
    pub vault: Pubkey,
    pub id: PaymentId,
}
