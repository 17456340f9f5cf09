//! A policy's recent payments: one ring that gives the 24-hour window and remembers ids.
//!
//! The entries stay in order, oldest first: when the ring is full they all move down a slot, which
//! the runtime does for one unit per 250 bytes, less than it costs to read around a seam.
//!
//! Each entry carries the totals that came before it. They are history, which no edit touches, so
//! the sum of any stretch of payments is one subtraction. None can exceed `Ring::spent`, whose
//! addition is checked, so theirs need not be.

use super::search;
use crate::keys::{same, same_bytes};
use crate::rules::Payment;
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
    /// The entries held: the last `len` of `count`. After growth this is below the capacity.
    len: u16,
    padding: u32,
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

/// Consecutive payments, oldest first.
#[derive(Clone, Copy)]
pub struct Ledger<'a>(&'a [Entry]);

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
        Ledger(&slots[..self.len.into()])
    }

    /// Adds a payment, in place of the oldest if the ring is full, and returns its sequence number.
    #[inline(always)]
    pub fn push(&mut self, slots: &mut [Entry], payment: &Payment) -> u64 {
        if self.len == self.capacity {
            slots.copy_within(1.., 0);
        } else {
            self.len += 1;
        }
        let entry = &mut slots[usize::from(self.len) - 1];
        entry.id = payment.request.id;
        entry.recipient = payment.request.recipient;
        entry.amount = payment.request.amount;
        entry.paid_at = payment.at;
        entry.spent_before = self.spent;
        entry.received_before = payment.received.running_total;
        self.spent += payment.request.amount;
        self.count += 1;
        self.count
    }

    pub fn grow(&mut self, capacity: u16) {
        self.capacity = capacity;
    }
}

impl<'a> Ledger<'a> {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'a Entry> {
        self.0.iter()
    }

    /// The policy's time, which never runs backwards even if the cluster's does.
    #[inline(always)]
    pub fn now(self, clock: i64) -> i64 {
        self.0.last().map_or(clock, |entry| entry.paid_at.max(clock))
    }

    #[inline(never)]
    pub fn find(self, id: &PaymentId) -> Option<&'a Entry> {
        search::first(self.0, |entry| same_bytes(&entry.id.0, &id.0))
    }

    /// The payments that still count at `now`.
    #[inline(always)]
    pub fn window(self, now: i64) -> Self {
        let mut live = self.0;
        for stride in [8, 1] {
            while live.get(stride - 1).is_some_and(|entry| entry.expires_at() <= now) {
                live = &live[stride..];
            }
        }
        Self(live)
    }

    #[inline(always)]
    pub fn usage(self) -> Usage {
        let (Some(oldest), Some(newest)) = (self.0.first(), self.0.last()) else {
            return Usage::default();
        };
        let spent = newest.spent_before.wrapping_add(newest.amount);
        Usage { count: self.0.len() as u64, amount: spent.wrapping_sub(oldest.spent_before) }
    }

    /// What these payments gave one recipient. They must be a `window`.
    #[inline(never)]
    pub fn received(self, recipient: &Pubkey) -> Received {
        let paid_them = |entry: &Entry| same(&entry.recipient, recipient);
        let Some(oldest) = search::first(self.0, paid_them) else {
            return Received::default();
        };
        let newest = search::last(self.0, paid_them).unwrap_or(oldest);
        let running_total = newest.received_before.wrapping_add(newest.amount);
        Received { amount: running_total.wrapping_sub(oldest.received_before), running_total }
    }
}
