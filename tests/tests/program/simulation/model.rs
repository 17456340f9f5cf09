//! What the program should hold, kept naively: every payment in a list, and plain sets for the rest.
//! It takes only data types from the program, and none of its logic.

use purser::errors::PurserError;
use purser::instructions::NewApproval;
use purser::state::{Limits, OrderTerms, PaymentId, Role};
use purser_tests::Mint;
use solana_program::pubkey::Pubkey;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refused {
    By(PurserError),
    /// By Anchor or another program, as for an account that does not exist.
    Elsewhere,
}

pub type Verdict<T = ()> = Result<T, Refused>;

pub fn demand(holds: bool, refusal: PurserError) -> Verdict {
    if holds { Ok(()) } else { Err(Refused::By(refusal)) }
}

#[derive(Default)]
pub struct Model {
    pub clock: i64,
    /// What a wallet with no data must hold.
    pub wallet_rent: u64,
    pub vaults: BTreeMap<Pubkey, Vault>,
    pub policies: BTreeMap<Pubkey, Policy>,
    pub approvals: BTreeMap<Pubkey, Approval>,
    pub orders: BTreeMap<Pubkey, Order>,
    /// By wallet and mint. A token account that does not exist has no entry, and a vault's rent is left out.
    pub balances: BTreeMap<Holding, u64>,
    pub frozen: BTreeSet<Holding>,
}

pub type Holding = (Pubkey, Option<Mint>);

#[derive(Default)]
pub struct Vault {
    pub owner: Pubkey,
    pub roles: Vec<(Role, Pubkey)>,
    pub paused: bool,
    pub revision: u64,
    pub policies_created: u32,
}

pub struct Policy {
    pub vault: Pubkey,
    pub agent: Pubkey,
    pub mint: Option<Mint>,
    pub limits: Limits,
    pub refunds: bool,
    pub recipients: BTreeSet<Pubkey>,
    pub paused: bool,
    pub revision: u64,
    pub capacity: usize,
    pub payments: Vec<Payment>,
    /// How many of the first payments no longer fit in the ledger.
    pub forgotten: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Payment {
    pub id: PaymentId,
    pub recipient: Pubkey,
    pub amount: u64,
    pub at: i64,
}

pub struct Approval {
    pub vault: Pubkey,
    pub policy: Pubkey,
    pub terms: NewApproval,
    pub approver: Pubkey,
    /// Each turns false, for good, when the approver loses that standing.
    pub as_owner: bool,
    pub as_approver: bool,
}

pub struct Order {
    pub vault: Pubkey,
    pub id: PaymentId,
    pub terms: OrderTerms,
}

impl Vault {
    pub fn allows(&self, key: Pubkey, role: Role) -> bool {
        key == self.owner || self.roles.contains(&(role, key))
    }

    pub fn knows(&self, key: Pubkey) -> bool {
        key == self.owner || self.roles.iter().any(|(_, holder)| *holder == key)
    }
}

impl Model {
    pub fn balance(&self, holding: Holding) -> u64 {
        self.balances.get(&holding).copied().unwrap_or(0)
    }

    pub fn add(&mut self, holding: Holding, amount: u64) {
        *self.balances.entry(holding).or_default() += amount;
    }

    pub fn transfer(&mut self, from: Pubkey, to: Pubkey, mint: Option<Mint>, amount: u64) {
        *self.balances.get_mut(&(from, mint)).unwrap() -= amount;
        self.add((to, mint), amount);
    }
}
