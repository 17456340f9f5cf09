use super::EditPolicy;
use crate::errors::ensure;
use crate::events::AgentSet;
use anchor_lang::prelude::*;

pub fn handle(ctx: Context<EditPolicy>, revision: u64, agent: Pubkey) -> Result<()> {
    ensure!(!ctx.accounts.vault.load()?.has_any_role(&agent), RoleOverlap);
    let mut policy = ctx.accounts.policy.load_mut()?;
    policy.revise(revision)?;
    policy.agent = agent;
    emit!(AgentSet { policy: ctx.accounts.policy.key(), agent });
    Ok(())
}
