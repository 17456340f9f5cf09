use super::{text, Ring};
use crate::errors::{ensure, Ruling};
use crate::keys::same;
use anchor_lang::prelude::*;
use bytemuck::{Pod, Zeroable};

/// The highest count limit, and so the largest ledger.
pub const MAX_DAILY_COUNT: u16 = 1024;

/// One agent's budget in one asset. In the account, the ledger's slots follow this header, and the
/// recipients follow those: see `PolicyAccount`.
#[account(zero_copy)]
pub struct Policy {
    pub version: u8,
    pub paused: u8,
    refunds: u8,
    /// 0 for SOL, 1 for the token below.
    asset_kind: u8,
    pub index: u32,
    pub vault: Pubkey,
    pub agent: Pubkey,
    /// Rises with each edit that a stale one could undo.
    pub revision: u64,
    /// How far back a node's history must reach to hold every payment.
    pub created_slot: u64,
    pub limits: Limits,
    pub ring: Ring,
    token: Token,
    symbol: [u8; 15],
    pub decimals: u8,
    aliases: [u8; 64],
}

/// Amounts are in base units. A limit that is not wanted is set to the largest number, never to zero.
#[repr(C)]
#[derive(AnchorSerialize, AnchorDeserialize, Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub struct Limits {
    pub per_tx: u64,
    /// Over any 24 hours, like the next two.
    pub daily: u64,
    pub daily_count: u64,
    pub per_recipient: u64,
    /// Over the policy's life.
    pub total: u64,
    /// A payment that takes its recipient's 24-hour total above this needs an approval.
    pub approval_above: u64,
    /// Every amount is a multiple of this.
    pub step: u64,
    /// The first Unix second at which the policy no longer pays.
    pub expires_at: i64,
}

/// What the owner can change with `set_policy`.
#[derive(AnchorSerialize, AnchorDeserialize, Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub limits: Limits,
    /// Whether the agent may refund the vault's orders.
    pub refunds: bool,
    /// Other words for the asset, separated by commas. Only clients read them.
    pub aliases: String,
}

#[zero_copy]
#[derive(Debug, PartialEq, Eq)]
pub struct Token {
    pub mint: Pubkey,
    pub program: Pubkey,
    /// The vault's associated token account, from which the policy pays.
    pub source: Pubkey,
}

impl Limits {
    /// The value of an optional amount limit that is not set.
    pub const NONE: u64 = u64::MAX;
    /// The `expires_at` of a policy that does not expire.
    pub const NEVER: i64 = i64::MAX;
    pub const DEFAULT_DAILY_COUNT: u64 = 64;

    /// The two limits that every policy needs, and the defaults for the rest.
    pub fn new(per_tx: u64, daily: u64) -> Self {
        Self {
            per_tx,
            daily,
            daily_count: Self::DEFAULT_DAILY_COUNT,
            per_recipient: Self::NONE,
            total: Self::NONE,
            approval_above: Self::NONE,
            step: 1,
            expires_at: Self::NEVER,
        }
    }

    pub fn check(&self) -> Ruling {
        let limits = [self.per_tx, self.daily, self.daily_count, self.per_recipient, self.total];
        ensure!(!limits.contains(&0) && self.step != 0, LimitsInvalid);
        ensure!(self.daily_count <= MAX_DAILY_COUNT.into(), LimitsInvalid);
        Ok(())
    }
}

impl Policy {
    pub const SEED: &'static [u8] = b"policy";

    pub fn address(program: &Pubkey, vault: &Pubkey, index: u32) -> Pubkey {
        Pubkey::find_program_address(&[Self::SEED, vault.as_ref(), &index.to_le_bytes()], program).0
    }

    pub fn is_paused(&self) -> bool {
        self.paused != 0
    }

    pub fn allows_refunds(&self) -> bool {
        self.refunds != 0
    }

    /// The token that the policy pays in, or `None` for SOL.
    pub fn token(&self) -> Option<&Token> {
        (self.asset_kind != 0).then_some(&self.token)
    }

    pub fn mint(&self) -> Option<Pubkey> {
        self.token().map(|token| token.mint)
    }

    pub fn symbol(&self) -> &str {
        text::unpack(&self.symbol)
    }

    pub fn settings(&self) -> Settings {
        Settings {
            limits: self.limits,
            refunds: self.allows_refunds(),
            aliases: text::unpack(&self.aliases).to_owned(),
        }
    }

    /// Whether `key` is the vault, its token account or this policy, which lives at `address`.
    #[inline(always)]
    pub fn is_own_account(&self, address: &Pubkey, key: &Pubkey) -> bool {
        same(key, &self.vault)
            || same(key, address)
            || self.token().is_some_and(|token| same(key, &token.source))
    }

    /// Starts an edit that was made against `revision`, unless a newer one has landed.
    pub fn revise(&mut self, revision: u64) -> Ruling {
        ensure!(revision == self.revision, StaleRevision);
        self.revision += 1;
        Ok(())
    }

    pub fn set_asset(&mut self, token: Option<Token>, symbol: &str, decimals: u8) -> Ruling {
        ensure!(!symbol.is_empty(), NameInvalid);
        self.symbol = text::pack(symbol)?;
        self.decimals = decimals;
        self.asset_kind = token.is_some().into();
        self.token = token.unwrap_or_else(Token::zeroed);
        Ok(())
    }

    pub fn apply(&mut self, settings: &Settings) -> Ruling {
        settings.limits.check()?;
        // Or a payment could be overwritten while it still counts.
        ensure!(settings.limits.daily_count <= self.ring.capacity().into(), LedgerTooSmall);
        self.aliases = text::pack(&settings.aliases)?;
        self.limits = settings.limits;
        self.refunds = settings.refunds.into();
        Ok(())
    }
}
