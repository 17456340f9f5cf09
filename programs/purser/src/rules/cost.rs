//! What a `spend` can cost, for a transaction's compute-unit limit.

use super::View;

/// An upper bound on the program's compute units for any `spend` on these accounts.
pub fn compute_units(view: &View) -> u32 {
    let policy = view.policy.header;
    let transfer = if policy.token().is_some() { 20_000 } else { 0 };
    15_000 + 30 * u32::from(policy.ring.capacity()) + transfer
}
