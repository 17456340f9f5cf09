//! A policy's whole account, read in place: discriminator, header, ledger slots, recipients.
//!
//! Anchor, or the client, has checked that the bytes are a policy. They must be aligned to 8.

use super::{Entry, Ledger, Policy, Recipient, MAX_DAILY_COUNT, MAX_RECIPIENTS};
use crate::errors::{ensure, PurserError, Ruling};
use crate::rules::Payment;
use anchor_lang::prelude::Pubkey;
use bytemuck::{cast_slice, cast_slice_mut, from_bytes, from_bytes_mut};

const HEADER_END: usize = 8 + size_of::<Policy>();

/// The ledger's size at creation lies between these: enough to remember ids for a while, and no
/// more than one instruction can allocate.
pub const FIRST_CAPACITY: std::ops::RangeInclusive<u16> = 16..=120;
/// The slots that fit in the 10 KiB by which one instruction can grow an account.
pub const GROWTH_STEP: u16 = 128;

#[derive(Clone, Copy)]
pub struct PolicyAccount<'a> {
    pub header: &'a Policy,
    pub ledger: Ledger<'a>,
    /// Sorted by address.
    pub recipients: &'a [Recipient],
}

pub struct PolicyAccountMut<'a> {
    pub header: &'a mut Policy,
    body: &'a mut [u8],
}

impl<'a> PolicyAccount<'a> {
    pub const fn space(capacity: u16, recipients: usize) -> usize {
        HEADER_END + slot_bytes(capacity) + recipients * size_of::<Recipient>()
    }

    pub fn new(data: &'a [u8]) -> Self {
        Self::from_parts(from_bytes(&data[8..HEADER_END]), &data[HEADER_END..])
    }

    #[inline(always)]
    fn from_parts(header: &'a Policy, body: &'a [u8]) -> Self {
        let (slots, recipients) = body.split_at(slot_bytes(header.ring.capacity()));
        Self {
            header,
            ledger: header.ring.ledger(cast_slice(slots.as_chunks::<{ size_of::<Entry>() }>().0)),
            recipients: cast_slice(recipients.as_chunks::<{ size_of::<Recipient>() }>().0),
        }
    }

    #[inline(always)]
    pub fn recipient(&self, address: &Pubkey) -> Option<&'a Recipient> {
        Recipient::find(self.recipients, address)
    }
}

impl<'a> PolicyAccountMut<'a> {
    #[inline(always)]
    pub fn new(data: &'a mut [u8]) -> Self {
        let (header, body) = data.split_at_mut(HEADER_END);
        Self { header: from_bytes_mut(&mut header[8..]), body }
    }

    #[inline(always)]
    pub fn read(&self) -> PolicyAccount<'_> {
        PolicyAccount::from_parts(self.header, self.body)
    }

    /// Counts a payment and returns its sequence number.
    #[inline(always)]
    pub fn record(&mut self, payment: &Payment) -> u64 {
        let slots = &mut self.body[..slot_bytes(self.header.ring.capacity())];
        self.header.ring.push(cast_slice_mut(slots), payment)
    }

    /// How many bytes the account must gain before `grow`.
    pub fn growth(header: &Policy, capacity: u16) -> Ruling<usize> {
        let added = capacity.saturating_sub(header.ring.capacity());
        ensure!((1..=GROWTH_STEP).contains(&added) && capacity <= MAX_DAILY_COUNT, CapacityInvalid);
        Ok(slot_bytes(added))
    }

    /// Gives the bytes that the account just gained to the ledger.
    pub fn grow(&mut self, capacity: u16) {
        let (old_end, new_end) = (slot_bytes(self.header.ring.capacity()), slot_bytes(capacity));
        let recipient_bytes = self.body.len() - new_end;
        self.body.copy_within(old_end..old_end + recipient_bytes, new_end);
        self.header.ring.grow(capacity);
    }

    /// Sorts a recipient into the list, whose last `vacant` places the account has just gained.
    pub fn insert(&mut self, recipient: Recipient, vacant: usize) -> Ruling {
        let places = self.recipients();
        ensure!(places.len() <= MAX_RECIPIENTS, TooManyRecipients);
        let len = places.len() - vacant;
        ensure!(!places[..len].iter().any(|other| other.has_name_of(&recipient)), RecipientExists);
        let at = Recipient::search(&places[..len], &recipient.address).err();
        let at = at.ok_or(PurserError::RecipientExists)?;
        places.copy_within(at..len, at + 1);
        places[at] = recipient;
        Ok(())
    }

    /// Closes the list over a recipient. The account must then lose its last place.
    pub fn remove(&mut self, address: &Pubkey) -> Ruling {
        let places = self.recipients();
        let at = Recipient::search(places, address).map_err(|_| PurserError::RecipientNotFound)?;
        places.copy_within(at + 1.., at);
        Ok(())
    }

    fn recipients(&mut self) -> &mut [Recipient] {
        cast_slice_mut(&mut self.body[slot_bytes(self.header.ring.capacity())..])
    }
}

const fn slot_bytes(capacity: u16) -> usize {
    capacity as usize * size_of::<Entry>()
}
