//! A policy at its busiest, for measuring what `spend` costs.

use crate::{Cluster, DAY, Mint, SOL, Spend, World, wallet};
use anchor_spl::token_2022::spl_token_2022::extension::ExtensionType;
use purser::state::{Limits, Role};
use solana_program::pubkey::Pubkey;

/// Every limit is set, the ledger is full, and all but its oldest payment still count.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub mint: Option<Mint>,
    pub extensions: &'static [ExtensionType],
    pub capacity: u16,
    pub recipients: usize,
    /// Whether all of the vault's seats are taken.
    pub roles: bool,
    pub refund: bool,
    pub approval: bool,
}

/// Whom the ledger's payments went to, seen from the payment that is measured.
#[derive(Clone, Copy, Debug)]
pub enum History {
    SameRecipient,
    Spread,
    NewRecipient,
}

pub struct Measured {
    pub units: u32,
    /// What `rules::compute_units` allowed for it.
    pub limit: u32,
    pub spend: Spend,
}

/// Each of this many recipients is measured once, since its place on the list changes the cost.
const PAYEES: usize = 24;
/// How many payments have expired at the last measurement: the most that are skipped one by one.
const EXPIRED: usize = 7;
const AMOUNT: u64 = 1_000_000;

impl History {
    pub const ALL: [Self; 3] = [Self::SameRecipient, Self::Spread, Self::NewRecipient];
}

impl Load {
    pub const DEFAULT: Self = Self {
        mint: None,
        extensions: &[],
        capacity: Limits::DEFAULT_DAILY_COUNT as u16,
        recipients: 24,
        roles: false,
        refund: false,
        approval: false,
    };
    pub const MAXIMUM: Self =
        Self { capacity: 1024, recipients: 1024, roles: true, ..Self::DEFAULT };

    pub const DEAREST: Self = Self {
        mint: Some(Mint::TOKEN_2022),
        extensions: crate::LIKE_PYUSD,
        refund: true,
        approval: true,
        ..Self::MAXIMUM
    };

    /// The dearest of a run of payments on top of this history.
    pub fn measure(self, cluster: impl Cluster + 'static, history: History) -> Measured {
        let mut world = World::on(cluster, self.mint, self.extensions, crate::loose());
        let payees = self.set_up(&mut world);
        let capacity = usize::from(self.capacity);
        let payee = |turn: usize| match history {
            History::SameRecipient => payees[0],
            History::Spread => payees[turn % PAYEES],
            History::NewRecipient => payees[(turn + 1).saturating_sub(capacity) % PAYEES],
        };
        let start = world.now();
        let spends = (0..capacity + PAYEES).filter_map(|turn| {
            let late = if turn + 1 == capacity + PAYEES { EXPIRED - 1 } else { 0 };
            world.set_time(start + (turn + late) as i64 * DAY / capacity as i64);
            if turn >= capacity {
                return Some(self.pay(&mut world, payee(turn)));
            }
            let spend = world.request(payee(turn), AMOUNT);
            world.run(spend.instruction());
            None
        });
        spends.max_by_key(|measured| measured.units).unwrap()
    }

    /// Returns the recipients that get paid.
    fn set_up(self, world: &mut World) -> Vec<Pubkey> {
        let mut listed = vec![crate::ADA, crate::BOB];
        listed.extend((2..self.recipients as u64).map(wallet));
        world.add_recipients(&listed[2..]);
        world.grow(self.capacity);
        world.set_limits(self.limits(10 * SOL));
        if self.roles {
            let seats = Role::ALL.into_iter().flat_map(|role| vec![role; role.seats()]);
            seats.zip(10_000..).for_each(|(role, number)| world.add_role(role, wallet(number)));
        }
        listed.truncate(PAYEES);
        listed.iter().for_each(|payee| world.open(*payee));
        listed
    }

    fn limits(self, approval_above: u64) -> Limits {
        Limits {
            per_tx: SOL,
            daily: 20 * SOL,
            daily_count: self.capacity.into(),
            per_recipient: 15 * SOL,
            total: 50 * SOL,
            approval_above,
            step: 10_000,
            expires_at: crate::START + 30 * DAY,
        }
    }

    fn pay(self, world: &mut World, payee: Pubkey) -> Measured {
        let mut spend =
            if self.refund { world.sell(payee, AMOUNT) } else { world.request(payee, AMOUNT) };
        if self.approval {
            world.set_limits(self.limits(0));
            spend = world.approve(spend);
        }
        let limit = world.dry_run(&spend).unit_limit;
        world.run(spend.instruction());
        Measured { units: world.units(), limit, spend }
    }
}
