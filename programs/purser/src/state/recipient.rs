use super::text;
use crate::errors::{ensure, Ruling};
use crate::keys::order;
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
        crate::keys::same_bytes(&self.name, &other.name)
    }

    /// Where the address stands in a list sorted by address, or else where it would go.
    #[inline(always)]
    pub fn search(sorted: &[Self], address: &Pubkey) -> std::result::Result<usize, usize> {
        sorted.binary_search_by(|recipient| order(&recipient.address, address))
    }
}
