//! A policy and all that surrounds it at one slot, and the program's own `decide` run on that.

use super::{Account, Accounts, Asset, Chain, PolicyData, TOKEN_PROGRAMS};
use crate::{Error, Pubkey, Result};
use anchor_lang::prelude::AccountInfo;
use anchor_spl::associated_token::get_associated_token_address_with_program_id;
use anchor_spl::token_2022::spl_token_2022::pod::PodAccount;
use purser::errors::Ruling;
use purser::rules::{self, Moment, Payment, Request, View};
use purser::state::{Approval, Ledger, Order, PaymentId, PolicyAccount, PolicyAccountMut, Vault};

/// A policy's address. Its vault and mint, if they are known, let one call read all that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub policy: Pubkey,
    pub vault: Option<Pubkey>,
    pub mint: Option<Pubkey>,
}

/// Everything that a spend depends on.
#[derive(Clone)]
pub struct Snapshot {
    pub policy: PolicyData,
    pub vault: Vault,
    pub asset: Asset,
    pub accounts: Accounts,
    program: Pubkey,
}

/// What a policy may still pay at one moment, in base units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Paid in the last 24 hours.
    pub spent: u64,
    /// What the 24-hour and lifetime limits leave.
    pub remaining: u64,
    pub payments_made: u64,
    pub payments_left: u64,
    /// When the oldest payment stops counting, unless that frees nothing.
    pub frees_at: Option<i64>,
}

impl Target {
    pub fn new(policy: Pubkey) -> Self {
        Self { policy, vault: None, mint: None }
    }

    fn guesses(&self) -> Vec<Pubkey> {
        let sources = self.vault.zip(self.mint).into_iter().flat_map(|(vault, mint)| {
            TOKEN_PROGRAMS.map(|program| {
                get_associated_token_address_with_program_id(&vault, &mint, &program)
            })
        });
        [self.policy].into_iter().chain(self.vault).chain(self.mint).chain(sources).collect()
    }
}

impl Budget {
    pub fn of(policy: PolicyAccount, clock: i64) -> Self {
        let (limits, window) =
            (&policy.header.limits, policy.ledger.window(policy.ledger.now(clock)));
        let usage = window.usage();
        let for_life = limits.total.saturating_sub(policy.header.ring.spent);
        let remaining = limits.daily.saturating_sub(usage.amount).min(for_life);
        let payments_left = limits.daily_count.saturating_sub(usage.count);
        let can_grow = remaining < for_life || (payments_left == 0 && for_life > 0);
        let oldest = window.iter().next().map(|entry| entry.expires_at());
        Self {
            spent: usage.amount,
            remaining,
            payments_made: usage.count,
            payments_left,
            frees_at: oldest.filter(|&at| can_grow && at < limits.expires_at),
        }
    }
}

impl Chain {
    /// Reads a policy, its vault and its asset, and `extra` accounts.
    pub async fn snapshot(&self, target: &Target, extra: &[Pubkey]) -> Result<Snapshot> {
        let mut target = *target;
        loop {
            let accounts = self.read(&[&target.guesses(), extra].concat()).await?;
            let Some(policy) = accounts.policy(&target.policy)? else {
                self.check_program().await?;
                let message =
                    format!("There is no policy at {} on {}", target.policy, self.node.url);
                return Err(Error::failed("POLICY_NOT_FOUND", message).hint(
                    "it may have been closed; `purser policy list` shows a vault's policies",
                ));
            };
            target.vault.map_or(Ok(()), |vault| policy.require_vault(&vault))?;
            let header = policy.header();
            let whole = Target { vault: Some(header.vault), mint: header.mint(), ..target };
            if whole.guesses().iter().all(|address| accounts.was_read(address)) {
                let vault = self.vault(&accounts, &header.vault).await?;
                return Ok(Snapshot {
                    asset: policy.asset(),
                    vault,
                    policy,
                    accounts,
                    program: self.program_id(),
                });
            }
            target = whole;
        }
    }
}

impl Snapshot {
    /// The policy's time.
    pub fn now(&self) -> i64 {
        self.policy.read().ledger.now(self.accounts.moment.unix_timestamp)
    }

    /// The payments of the last 24 hours.
    pub fn window(&self) -> Ledger<'_> {
        self.policy.read().ledger.window(self.now())
    }

    pub fn budget(&self) -> Budget {
        Budget::of(self.policy.read(), self.now())
    }

    /// What the vault can pay out of this asset.
    pub fn funds(&self) -> u64 {
        self.accounts.funds(self.policy.header())
    }

    pub fn order_address(&self, id: &PaymentId) -> Pubkey {
        Order::address(&self.program, &self.policy.header().vault, id)
    }

    pub fn approval_address(&self, id: &PaymentId) -> Pubkey {
        Approval::address(&self.program, &self.policy.address, id)
    }

    /// Runs `judge` on the view that the program would have at time `at`.
    pub fn view<T>(
        &self,
        spend: &purser::accounts::Spend,
        at: i64,
        judge: impl FnOnce(&View) -> T,
    ) -> T {
        let addresses =
            [Some(spend.destination), spend.source, spend.mint, spend.order, spend.approval];
        let mut copies = addresses.map(|address| {
            let account = self.accounts.get(&address?).cloned().unwrap_or_default();
            Some((address?, account.owner, account.lamports, account))
        });
        let [destination, source, mint, order, approval] = copies.each_mut().map(|copy| {
            let (address, owner, lamports, account) = copy.as_mut()?;
            Some(AccountInfo::new(
                address,
                false,
                false,
                lamports,
                account.data_mut(),
                owner,
                false,
            ))
        });
        judge(&View {
            program: &self.program,
            signer: &spend.agent,
            vault: &self.vault,
            vault_lamports: self.accounts.lamports(&spend.vault),
            policy_address: &self.policy.address,
            policy: self.policy.read(),
            destination: destination.as_ref().expect("the first address is always given"),
            source: source.as_ref(),
            mint: mint.as_ref(),
            order: order.as_ref(),
            approval: approval.as_ref(),
            moment: Moment { unix_timestamp: at, ..self.accounts.moment },
        })
    }

    /// What the program would say at time `at`, to a request whose id is known to be unpaid.
    pub fn decide(&self, spend: &purser::accounts::Spend, request: &Request, at: i64) -> Ruling {
        let request = Request { checked_through: self.policy.header().ring.count, ..*request };
        self.view(spend, at, |view| rules::decide(view, &request).map(drop))
    }

    /// Counts a payment that has not landed as if it had, so that later dry runs leave room for it.
    pub fn assume(&mut self, id: PaymentId, recipient: Pubkey, amount: u64) {
        let amount = amount.min(u64::MAX - self.policy.header().ring.spent);
        let request = Request { id, recipient, amount, checked_through: 0, destination_bump: 0 };
        let received = self.window().received(&recipient);
        let payment =
            Payment { request: &request, at: self.now(), received, consumes_approval: false };
        PolicyAccountMut::new(self.policy.account.data_mut()).record(&payment);

        match self.asset.token {
            None => {
                let vault = self.accounts.get_mut(&self.policy.header().vault);
                vault.lamports = vault.lamports.saturating_sub(amount);
            }
            Some(token) => debit(self.accounts.get_mut(&token.source), amount),
        }
    }
}

fn debit(token_account: &mut Account, amount: u64) {
    let left = token_account.token_amount().saturating_sub(amount);
    if let Some(base) = token_account.data_mut().get_mut(..size_of::<PodAccount>()) {
        bytemuck::from_bytes_mut::<PodAccount>(base).amount = left.into();
    }
}
