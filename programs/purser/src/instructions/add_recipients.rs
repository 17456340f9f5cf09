use super::ExtendPolicy;
use crate::errors::ensure;
use crate::events::RecipientAdded;
use crate::state::{PolicyAccountMut, Recipient};
use anchor_lang::prelude::*;

#[derive(AnchorSerialize, AnchorDeserialize, Clone, Debug, PartialEq, Eq)]
pub struct NewRecipient {
    pub address: Pubkey,
    pub name: String,
}

/// Additions check the revision but leave it as it is, so that many can be in flight at once. No
/// older edit can undo one: it could only remove an address that has been removed since.
pub fn handle(
    ctx: Context<ExtendPolicy>,
    revision: u64,
    recipients: Vec<NewRecipient>,
) -> Result<()> {
    ctx.accounts.extend(recipients.len() * size_of::<Recipient>())?;
    let account: &AccountInfo = ctx.accounts.edit.policy.as_ref();
    let mut data = account.try_borrow_mut_data()?;
    let mut policy = PolicyAccountMut::new(&mut data);
    ensure!(revision == policy.header.revision, StaleRevision);

    for (vacant, NewRecipient { address, name }) in (1..=recipients.len()).rev().zip(recipients) {
        ensure!(!policy.header.is_own_account(account.key, &address), OwnAccount);
        policy.insert(Recipient::new(address, &name)?, vacant)?;
        emit!(RecipientAdded { policy: *account.key, address, name });
    }
    Ok(())
}
