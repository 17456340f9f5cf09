//! The balances at which the books must arrive.

use super::entry::Place;
use crate::admin::Fleet;
use crate::chain::Chain;
use crate::{Pubkey, Result};
use purser::rules::assets;
use std::collections::BTreeMap;

/// What the vault and its token accounts held at one slot.
pub(super) struct Observed {
    pub vault: Pubkey,
    pub at: Place,
    /// The mint and the amount, by account.
    pub balances: BTreeMap<Pubkey, (Option<Pubkey>, u64)>,
}

impl Observed {
    pub async fn read(
        chain: &Chain,
        vault: Pubkey,
        fleet: &Fleet,
        token_accounts: &[Pubkey],
    ) -> Result<Self> {
        // Read again, because the call that found them takes an answer from any slot.
        let accounts = match token_accounts {
            [] => &fleet.accounts,
            _ => &chain.read(&[&[vault], token_accounts].concat()).await?,
        };
        let tokens = token_accounts.iter().filter_map(|address| {
            let account = assets::base(accounts.get(address)?.data())?;
            Some((*address, (Some(account.mint), account.amount.into())))
        });
        Ok(Self {
            vault,
            at: Place {
                slot: accounts.slot,
                time: accounts.moment.unix_timestamp,
                signature: None,
            },
            balances: tokens.chain([(vault, (None, accounts.lamports(&vault)))]).collect(),
        })
    }
}
