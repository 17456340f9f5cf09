use super::EditPolicy;
use crate::events::PolicySet;
use crate::state::Settings;
use anchor_lang::prelude::*;

pub fn handle(ctx: Context<EditPolicy>, revision: u64, settings: Settings) -> Result<()> {
    let mut policy = ctx.accounts.policy.load_mut()?;
    policy.revise(revision)?;
    policy.apply(&settings)?;
    emit!(PolicySet { policy: ctx.accounts.policy.key(), settings });
    Ok(())
}
