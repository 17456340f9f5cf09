//! What a `spend` can cost, for a transaction's compute-unit limit.

use super::View;
use anchor_spl::token::spl_token::state::Mint;
use solana_program::program_pack::Pack;

// The program's own units. The base covers a refusal, whose message costs more than paying does.
const BASE: u32 = 3_400;
const PER_LEDGER_SLOT: u32 = 6;
const ORDER: u32 = 1_500;
const APPROVAL: u32 = 1_400;
const TOKEN_CHECKS: u32 = 1_000;
const EXTENSION_CHECKS: u32 = 2_000;

// The call to the token program. The original SPL Token needs this much; p-token, a sixth of it.
const TRANSFER: u32 = 8_000;
const EXTENSION_TRANSFER: u32 = 4_000;

/// An upper bound on the compute units of a `spend` on these accounts, paid or refused. The
/// program's share is raised by half, for a binary from another compiler.
pub fn compute_units(view: &View) -> u32 {
    let policy = view.policy.header;
    let token = policy.token().is_some();
    let extensions = view.mint.is_some_and(|mint| mint.data_len() > Mint::LEN);
    let units = |applies: bool, units: u32| if applies { units } else { 0 };

    let own = BASE
        + PER_LEDGER_SLOT * u32::from(policy.ring.capacity())
        + units(view.order.is_some(), ORDER)
        + units(view.approval.is_some(), APPROVAL)
        + units(token, TOKEN_CHECKS)
        + units(extensions, EXTENSION_CHECKS);
    own + own / 2 + units(token, TRANSFER) + units(extensions, EXTENSION_TRANSFER)
}
