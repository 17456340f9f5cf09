//! One file for each instruction: its arguments, its accounts and its handler.

pub mod accept_ownership;
pub mod add_recipients;
pub mod add_role;
pub mod approve;
pub mod close_order;
pub mod close_policy;
pub mod close_token_account;
mod contexts;
pub mod create_policy;
pub mod create_vault;
pub mod grow_policy;
pub mod pause;
pub mod record_order;
pub mod remove_recipient;
pub mod remove_role;
pub mod resume;
pub mod revoke;
pub mod set_agent;
pub mod set_order;
pub mod set_policy;
pub mod spend;
mod transfer;
pub mod withdraw;
pub mod withdraw_tokens;

// Anchor generates hidden modules beside each accounts struct, which only a glob carries along.
// Every file has its own `handle`, always called by its path.
#[allow(ambiguous_glob_reexports)]
pub use {
    accept_ownership::*, add_recipients::*, approve::*, close_order::*, close_policy::*,
    close_token_account::*, contexts::*, create_policy::*, create_vault::*, record_order::*,
    revoke::*, spend::*, withdraw::*, withdraw_tokens::*,
};
