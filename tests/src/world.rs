//! One funded vault with one policy, from which most tests start.

use crate::{Bank, Caller, Chain, Cluster, Mint, SOL, Spend, id, key};
use anchor_spl::token_2022::spl_token_2022::extension::ExtensionType;
use purser::errors::Ruling;
use purser::state::*;
use solana_program::pubkey::Pubkey;
use std::ops::{Deref, DerefMut};

pub const OWNER: Pubkey = key("owner");
pub const AGENT: Pubkey = key("agent");
pub const ADA: Pubkey = key("ada");
pub const BOB: Pubkey = key("bob");
/// Has an account, but no role and no place on the list.
pub const STRANGER: Pubkey = key("stranger");
/// What the vault starts with, in base units, beyond its rent.
pub const DEPOSIT: u64 = 100 * SOL;
pub const DAY: i64 = 86_400;

/// Limits that stop nothing but the 65th payment of a day.
pub fn loose() -> Limits {
    Limits::new(u64::MAX, u64::MAX)
}

pub fn settings(limits: Limits) -> Settings {
    Settings { limits, refunds: true, aliases: String::new() }
}

pub struct World {
    chain: Chain,
    pub owner: Caller,
    ids_used: u64,
}

impl Deref for World {
    type Target = Chain;

    fn deref(&self) -> &Chain {
        &self.chain
    }
}

impl DerefMut for World {
    fn deref_mut(&mut self) -> &mut Chain {
        &mut self.chain
    }
}

impl World {
    /// A policy in SOL that lists Ada and Bob.
    pub fn new(limits: Limits) -> Self {
        Self::on(Bank::start(), None, &[], limits)
    }

    pub fn with_token(mint: Mint, extensions: &[ExtensionType]) -> Self {
        Self::on(Bank::start(), Some(mint), extensions, loose())
    }

    pub fn on(
        cluster: impl Cluster + 'static,
        mint: Option<Mint>,
        extensions: &[ExtensionType],
        limits: Limits,
    ) -> Self {
        let owner = Caller::creator(OWNER, mint);
        let mut world = Self { chain: Chain::new(cluster), owner, ids_used: 0 };
        if let Some(mint) = mint {
            world.create_mint(mint, extensions);
        }
        for wallet in [ADA, BOB, STRANGER] {
            world.open(wallet);
        }
        world.create_vault(owner, limits);
        world
    }

    /// Creates and funds a vault whose first policy lists Ada and Bob.
    pub fn create_vault(&mut self, owner: Caller, limits: Limits) {
        self.run(owner.create_vault());
        self.create_policy(owner, limits);
        match owner.mint {
            None => self.credit(&owner.vault, DEPOSIT),
            Some(mint) => {
                let source = self.open_account(mint, &owner.vault);
                self.mint_to(mint, &source, DEPOSIT);
            }
        }
    }

    pub fn create_policy(&mut self, owner: Caller, limits: Limits) {
        self.run(owner.create_policy(AGENT, "USD", settings(limits)));
        self.run(owner.add_recipients(0, &[(ADA, "ada"), (BOB, "bob")]));
    }

    /// Makes a wallet able to receive any amount of the policy's asset.
    pub fn open(&mut self, wallet: Pubkey) {
        match self.owner.mint {
            None => self.credit(&wallet, SOL),
            Some(mint) => _ = self.open_account(mint, &wallet),
        }
    }

    pub fn vault(&self) -> Vault {
        self.read(&self.owner.vault)
    }

    pub fn policy(&self) -> Policy {
        *PolicyAccount::new(&self.account(&self.owner.policy).data).header
    }

    pub fn set_limits(&mut self, limits: Limits) {
        let edit = self.owner.set_policy(self.policy().revision, settings(limits));
        self.run(edit);
    }

    /// Grows the ledger in as many steps as it takes.
    pub fn grow(&mut self, capacity: u16) {
        while let held = self.policy().ring.capacity()
            && held < capacity
        {
            self.chain.run(self.owner.grow_policy(capacity.min(held + GROWTH_STEP)));
        }
    }

    pub fn add_recipients(&mut self, wallets: &[Pubkey]) {
        let revision = self.policy().revision;
        for batch in wallets.chunks(12) {
            let named: Vec<_> = batch.iter().map(|wallet| (*wallet, wallet.to_string())).collect();
            self.chain.run(self.owner.add_recipients(revision, &named));
        }
    }

    pub fn add_role(&mut self, role: Role, key: Pubkey) {
        self.chain.run(self.owner.add_role(self.vault().revision, role, key));
    }

    pub fn remove_role(&mut self, role: Role, key: Pubkey) {
        self.chain.run(self.owner.remove_role(self.vault().revision, role, key));
    }

    /// The agent's request under a new id.
    pub fn request(&mut self, recipient: Pubkey, amount: u64) -> Spend {
        self.ids_used += 1;
        let checked_through = self.policy().ring.count;
        self.owner.signed_by(AGENT).spend(id(self.ids_used), recipient, amount, checked_through)
    }

    /// Has the owner approve exactly this payment, for a day.
    pub fn approve(&mut self, spend: Spend) -> Spend {
        self.chain.run(self.owner.approve(spend.terms(self.now() + DAY)));
        spend.with_approval()
    }

    /// Records a delivered order, and returns the request for its full refund.
    pub fn sell(&mut self, customer: Pubkey, paid: u64) -> Spend {
        let refund = self.request(customer, paid).with_order();
        self.set_status(refund, OrderStatus::Delivered);
        refund
    }

    /// Records the order that this request would refund in full.
    pub fn set_status(&mut self, refund: Spend, status: OrderStatus) {
        let (request, mint) = (refund.request, refund.mint);
        let terms = OrderTerms { customer: request.recipient, paid: request.amount, status, mint };
        self.chain.run(self.owner.record_order(request.id, terms));
    }

    #[track_caller]
    pub fn spend(&mut self, recipient: Pubkey, amount: u64) -> Ruling {
        let spend = self.request(recipient, amount);
        self.submit(spend)
    }
}
