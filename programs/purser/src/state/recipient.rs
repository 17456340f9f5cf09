use super::{search, text};
use crate::errors::{ensure, Ruling};
use crate::keys::{same, same_bytes};
use anchor_lang::prelude::*;

pub const MAX_RECIPIENTS: usize = 1024;
pub const MAX_NAME_BYTES: usize = 48;

/// An approved wallet. Its name is on chain, so that no local file can point it elsewhere.
#[zero_copy]
pub struct Recipient {
    pub address: Pubkey,
    name: [u8; 48],
}

impl Recipient {
    pub fn new(address: Pubkey, name: &str) -> Ruling<Self> {
        ensure!(!name.is_empty(), NameInvalid);
        Ok(Self { address, name: text::pack::<MAX_NAME_BYTES>(name)? })
    }

    pub fn name(&self) -> &str {
        text::unpack(&self.name)
    }

    pub fn has_name_of(&self, other: &Self) -> bool {
        same_bytes(&self.name, &other.name)
    }

    /// Looks an address up in a list that is sorted by address.
    #[inline(never)]
    pub fn find<'a>(mut sorted: &'a [Self], address: &Pubkey) -> Option<&'a Self> {
        // Halving costs as much as scanning ten, so it stops early.
        while sorted.len() > 32 {
            let (before, after) = sorted.split_at(sorted.len() / 2);
            sorted = if *address < after[0].address { before } else { after };
        }
        search::first(sorted, |recipient| same(&recipient.address, address))
    }

    /// Where the address stands in such a list, or else where it would go.
    pub fn search(sorted: &[Self], address: &Pubkey) -> std::result::Result<usize, usize> {
        sorted.binary_search_by(|recipient| recipient.address.cmp(address))
    }
}
