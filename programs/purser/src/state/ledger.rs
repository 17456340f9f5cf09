//! A policy's recent payments: one ring that gives the 24-hour window and remembers ids.
//!
//! Each entry carries the totals that came before it. They are history, which no edit touches, so
//! the sum of any stretch of payments is one subtraction.

use crate::keys::{same, same_bytes};
use anchor_lang::prelude::*;
use bytemuck::{Pod, Zeroable};

/// A payment counts while `now < paid_at + WINDOW_SECONDS`.
pub const WINDOW_SECONDS: i64 = 86_400;

/// A payment's name within its policy: a hash of what the caller calls it.
#[repr(C)]
#[derive(
    AnchorSerialize,
    AnchorDeserialize,
    InitSpace,
    Pod,
    Zeroable,
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
)]
pub struct PaymentId(pub [u8; 16]);

#[zero_copy]
#[derive(Debug)]
pub struct Entry {
    pub id: PaymentId,
    pub recipient: Pubkey,
    pub amount: u64,
    pub paid_at: i64,
    /// What the policy had paid in all before this.
    spent_before: u64,
    /// What this recipient had received before this, since its last 24 hours without a payment.
    received_before: u64,
}

/// The ring's bookkeeping. Its slots lie after the policy's header.
#[zero_copy]
pub struct Ring {
    /// Payments ever made.
    pub count: u64,
    /// Their sum.
    pub spent: u64,
    capacity: u16,
    /// The slot of the oldest entry.
    start: u16,
    /// The entries held: the last `len` of `count`. After growth this is below the capacity.
    len: u16,
    padding: u16,
}

/// What the last 24 hours hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub count: u64,
    pub amount: u64,
}

/// What one recipient got in the last 24 hours.
#[derive(Clone, Copy, Debug, Default)]
pub struct Received {
    pub amount: u64,
    running_total: u64,
}

/// Consecutive payments, oldest first, in the two pieces that a ring leaves them in.
#[derive(Clone, Copy)]
pub struct Ledger<'a> {
    older: &'a [Entry],
    newer: &'a [Entry],
}

impl Entry {
    /// The first second at which the payment no longer counts.
    pub fn expires_at(&self) -> i64 {
        self.paid_at.wrapping_add(WINDOW_SECONDS)
    }
}

impl Ring {
    pub fn with_capacity(capacity: u16) -> Self {
        Self { capacity, ..Self::zeroed() }
    }

    pub fn capacity(&self) -> u16 {
        self.capacity
    }

    /// How many of the policy's first payments have been overwritten.
    pub fn forgotten(&self) -> u64 {
        self.count - u64::from(self.len)
    }

    #[inline(always)]
    pub fn ledger<'a>(&self, slots: &'a [Entry]) -> Ledger<'a> {
        let (front, back) = slots.split_at(self.start.into());
        let len = usize::from(self.len);
        let older = &back[..len.min(back.len())];
        Ledger { older, newer: &front[..len - older.len()] }
    }

    /// Writes a payment over the oldest, if the ring is full, and returns its sequence number.
    #[inline(always)]
    pub fn push(&mut self, slots: &mut [Entry], payment: &crate::rules::Payment) -> u64 {
        slots[usize::from((self.start + self.len) % self.capacity)] = Entry {
            id: payment.request.id,
            recipient: payment.request.recipient,
            amount: payment.request.amount,
            paid_at: payment.at,
            spent_before: self.spent,
            received_before: payment.received.running_total,
        };
        if self.len == self.capacity {
            self.start = (self.start + 1) % self.capacity;
        } else {
            self.len += 1;
        }
        self.spent += payment.request.amount;
        self.count += 1;
        self.count
    }

    /// Spreads the ring over `slots`, which is now longer, with the free ones after the newest entry.
    pub fn grow(&mut self, slots: &mut [Entry], capacity: u16) {
        if self.start > 0 {
            let start = self.start + (capacity - self.capacity);
            slots.copy_within(usize::from(self.start)..self.capacity.into(), start.into());
            self.start = start;
        }
        self.capacity = capacity;
    }
}

impl<'a> Ledger<'a> {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'a Entry> {
        self.older.iter().chain(self.newer)
    }

    /// The policy's time, which never runs backwards even if the cluster's does.
    #[inline(always)]
    pub fn now(self, clock: i64) -> i64 {
        self.newest().map_or(clock, |entry| entry.paid_at.max(clock))
    }

    #[inline(always)]
    pub fn find(self, id: &PaymentId) -> Option<&'a Entry> {
        self.first(|entry| same_bytes(&entry.id.0, &id.0))
    }

    /// The payments that still count at `now`.
    #[inline(always)]
    pub fn window(self, now: i64) -> Self {
        let expired = |entry: &Entry| entry.expires_at() <= now;
        let (mut older, mut newer) = (self.older, self.newer);
        if older.last().is_none_or(expired) {
            (older, newer) = (newer, &[]);
        }
        Self { older: &older[older.partition_point(expired)..], newer }
    }

    #[inline(always)]
    pub fn usage(self) -> Usage {
        let (Some(oldest), Some(newest)) = (self.older.first(), self.newest()) else {
            return Usage::default();
        };
        Usage {
            count: (self.older.len() + self.newer.len()) as u64,
            amount: newest.spent_before + newest.amount - oldest.spent_before,
        }
    }

    /// What these payments gave one recipient. They must be a `window`.
    #[inline(always)]
    pub fn received(self, recipient: &Pubkey) -> Received {
        let paid_them = |entry: &Entry| same(&entry.recipient, recipient);
        let Some(oldest) = self.first(paid_them) else {
            return Received::default();
        };
        let newest = self.last(paid_them).unwrap_or(oldest);
        let running_total = newest.received_before + newest.amount;
        Received { amount: running_total - oldest.received_before, running_total }
    }

    #[inline(always)]
    fn newest(self) -> Option<&'a Entry> {
        self.newer.last().or(self.older.last())
    }

    // These two go by fixed groups, which the compiler unrolls to two instructions an entry.
    #[inline(always)]
    fn first(self, wanted: impl Fn(&Entry) -> bool) -> Option<&'a Entry> {
        [self.older, self.newer].into_iter().find_map(|piece| {
            let (groups, rest) = piece.as_chunks::<8>();
            let found = groups.iter().find_map(|group| group.iter().find(|entry| wanted(entry)));
            found.or_else(|| rest.iter().find(|entry| wanted(entry)))
        })
    }

    #[inline(always)]
    fn last(self, wanted: impl Fn(&Entry) -> bool) -> Option<&'a Entry> {
        [self.newer, self.older].into_iter().find_map(|piece| {
            let (rest, groups) = piece.as_rchunks::<8>();
            let found =
                groups.iter().rev().find_map(|group| group.iter().rfind(|entry| wanted(entry)));
            found.or_else(|| rest.iter().rfind(|entry| wanted(entry)))
        })
    }
}
