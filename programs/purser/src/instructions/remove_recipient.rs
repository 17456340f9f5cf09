use super::EditPolicy;
use crate::events::RecipientRemoved;
use crate::state::{PolicyAccountMut, Recipient};
use anchor_lang::prelude::*;

/// The freed rent stays in the policy, for the next recipient or until it closes.
pub fn handle(ctx: Context<EditPolicy>, revision: u64, address: Pubkey) -> Result<()> {
    ctx.accounts.policy.load_mut()?.revise(revision)?;
    let account: &AccountInfo = ctx.accounts.policy.as_ref();
    PolicyAccountMut::new(&mut account.try_borrow_mut_data()?).remove(&address)?;
    account.resize(account.data_len() - size_of::<Recipient>())?;
    emit!(RecipientRemoved { policy: *account.key, address });
    Ok(())
}
