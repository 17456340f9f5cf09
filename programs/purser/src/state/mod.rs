//! The accounts. Each starts with Anchor's discriminator and a version byte.

mod approval;
mod ledger;
mod order;
mod policy;
mod policy_account;
mod recipient;
mod search;
mod text;
mod vault;

pub use approval::*;
pub use ledger::*;
pub use order::*;
pub use policy::*;
pub use policy_account::*;
pub use recipient::*;
pub use vault::*;

/// The layout version of every account that this program writes.
pub const VERSION: u8 = 1;
