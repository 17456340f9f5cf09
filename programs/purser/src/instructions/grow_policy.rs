use super::ExtendPolicy;
use crate::events::PolicyGrown;
use crate::state::PolicyAccountMut;
use anchor_lang::prelude::*;

/// Growth permits nothing and undoes nothing, so it takes no revision.
pub fn handle(ctx: Context<ExtendPolicy>, capacity: u16) -> Result<()> {
    let policy = &ctx.accounts.edit.policy;
    let bytes = PolicyAccountMut::growth(&*policy.load()?, capacity)?;
    ctx.accounts.extend(bytes)?;
    PolicyAccountMut::new(&mut policy.as_ref().try_borrow_mut_data()?).grow(capacity);
    emit!(PolicyGrown { policy: policy.key(), capacity });
    Ok(())
}
