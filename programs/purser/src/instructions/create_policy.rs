use crate::errors::{ensure, PurserError};
use crate::events::PolicyCreated;
use crate::rules::assets::{mint_fault, MintFault};
use crate::state::{Policy, PolicyAccount, Ring, Settings, Token, Vault, FIRST_CAPACITY, VERSION};
use anchor_lang::prelude::*;
use anchor_spl::associated_token::get_associated_token_address_with_program_id;
use anchor_spl::{token::spl_token, token_2022::spl_token_2022, token_interface::Mint};

#[derive(AnchorSerialize, AnchorDeserialize, Clone, Debug)]
pub struct NewPolicy {
    pub agent: Pubkey,
    /// What people call the token. A policy in SOL ignores it.
    pub symbol: String,
    /// For more than 120 payments a day, start lower, then `grow_policy` and `set_policy`.
    pub settings: Settings,
}

#[derive(Accounts)]
#[instruction(new: NewPolicy)]
pub struct CreatePolicy<'info> {
    pub owner: Signer<'info>,
    #[account(mut, has_one = owner @ PurserError::NotTheOwner)]
    pub vault: AccountLoader<'info, Vault>,
    #[account(
        init,
        payer = payer,
        space = PolicyAccount::space(new.capacity(), 0),
        seeds = [Policy::SEED, vault.key().as_ref(), &vault.load()?.policies_created.to_le_bytes()],
        bump,
    )]
    pub policy: AccountLoader<'info, Policy>,
    #[account(mut)]
    pub payer: Signer<'info>,
    pub system_program: Program<'info, System>,
    /// Absent for SOL.
    pub mint: Option<InterfaceAccount<'info, Mint>>,
}

impl NewPolicy {
    /// The size of the ledger that the policy starts with.
    pub fn capacity(&self) -> u16 {
        let wanted = u16::try_from(self.settings.limits.daily_count).unwrap_or(u16::MAX);
        wanted.clamp(*FIRST_CAPACITY.start(), *FIRST_CAPACITY.end())
    }
}

pub fn handle(ctx: Context<CreatePolicy>, new: NewPolicy) -> Result<()> {
    let accounts = &*ctx.accounts;
    let mut vault = accounts.vault.load_mut()?;
    ensure!(!vault.has_any_role(&new.agent), RoleOverlap);

    let mut policy = accounts.policy.load_init()?;
    policy.version = VERSION;
    policy.index = vault.policies_created;
    policy.vault = accounts.vault.key();
    policy.agent = new.agent;
    policy.created_slot = Clock::get()?.slot;
    policy.ring = Ring::with_capacity(new.capacity());
    policy.apply(&new.settings)?;
    match &accounts.mint {
        None => policy.set_asset(None, "SOL", 9)?,
        Some(mint) => {
            let token = token(mint.as_ref(), &policy.vault)?;
            policy.set_asset(Some(token), &new.symbol, mint.decimals)?;
        }
    }
    vault.policies_created += 1;

    emit!(PolicyCreated {
        vault: policy.vault,
        policy: accounts.policy.key(),
        agent: new.agent,
        mint: policy.mint(),
        settings: new.settings,
    });
    Ok(())
}

fn token(mint: &AccountInfo, vault: &Pubkey) -> Result<Token> {
    // Wrapped SOL would be a second budget for SOL under another name.
    let wrapped = [spl_token::native_mint::ID, spl_token_2022::native_mint::ID];
    ensure!(!wrapped.contains(mint.key), AssetUnsupported);
    let fault = mint_fault(&mint.try_borrow_data()?, Clock::get()?.epoch);
    ensure!(
        !matches!(fault, Some(MintFault::Scaled | MintFault::NonTransferable)),
        AssetUnsupported
    );
    Ok(Token {
        mint: *mint.key,
        program: *mint.owner,
        source: get_associated_token_address_with_program_id(vault, mint.key, mint.owner),
    })
}
