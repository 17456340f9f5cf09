use crate::errors::{ensure, PurserError, Ruling};
use crate::keys::same;
use anchor_lang::prelude::*;

/// Holds SOL, owns token accounts and names who may do what. It is never closed.
#[account(zero_copy)]
pub struct Vault {
    pub version: u8,
    pub bump: u8,
    pub paused: u8,
    member_count: u8,
    /// The next policy's index. It only rises, so no policy's address is used twice.
    pub policies_created: u32,
    /// Rises with each change of owner, roles or pause.
    pub revision: u64,
    /// The seed of the vault's address. It confers nothing.
    pub creator: Pubkey,
    pub owner: Pubkey,
    /// The revision at which the owner took over.
    owner_since: u64,
    members: [Member; 17],
}

/// What a key other than the owner's may do.
#[derive(AnchorSerialize, AnchorDeserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Can pause.
    Guardian,
    /// Can approve or revoke one exact payment.
    Approver,
    /// Can record and close orders.
    Attester,
    /// Can accept the vault.
    PendingOwner,
}

#[zero_copy]
pub struct Member {
    key: Pubkey,
    /// The revision at which the key got the role.
    since: u64,
    role: u8,
    padding: [u8; 7],
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Guardian, Self::Approver, Self::Attester, Self::PendingOwner];

    /// How many keys may hold the role. Together they fill `Vault::members`.
    pub fn seats(self) -> usize {
        match self {
            Self::Guardian | Self::Attester => 4,
            Self::Approver => 8,
            Self::PendingOwner => 1,
        }
    }
}

impl Vault {
    pub const SEED: &'static [u8] = b"vault";
    pub const SPACE: usize = 8 + size_of::<Self>();

    pub fn address(program: &Pubkey, creator: &Pubkey) -> Pubkey {
        Pubkey::find_program_address(&[Self::SEED, creator.as_ref()], program).0
    }

    /// The seeds with which the vault signs for its token accounts.
    pub fn seeds(&self) -> [&[u8]; 3] {
        [Self::SEED, self.creator.as_ref(), std::slice::from_ref(&self.bump)]
    }

    pub fn is_paused(&self) -> bool {
        self.paused != 0
    }

    pub fn holders(&self, role: Role) -> impl Iterator<Item = &Pubkey> {
        let holding = move |member: &&Member| member.role == role as u8;
        self.members().iter().filter(holding).map(|member| &member.key)
    }

    pub fn holds(&self, key: &Pubkey, role: Role) -> bool {
        self.seat(key, role).is_some()
    }

    /// Whether the key is the owner or holds the role.
    pub fn may_act_as(&self, key: &Pubkey, role: Role) -> bool {
        same(key, &self.owner) || self.holds(key, role)
    }

    /// Whether the key is the owner or holds any role. Such a key cannot be an agent.
    #[inline(always)]
    pub fn has_any_role(&self, key: &Pubkey) -> bool {
        same(key, &self.owner) || self.members().iter().any(|member| same(&member.key, key))
    }

    /// Whether the key could approve at that revision, and has been able to ever since.
    pub fn has_approved_since(&self, key: &Pubkey, revision: u64) -> bool {
        let seat = self.seat(key, Role::Approver);
        (same(key, &self.owner) && self.owner_since <= revision)
            || seat.is_some_and(|seat| self.members[seat].since <= revision)
    }

    /// Starts an edit that was made against `revision`, unless a newer one has landed.
    pub fn revise(&mut self, revision: u64) -> Ruling {
        ensure!(revision == self.revision, StaleRevision);
        self.revision += 1;
        Ok(())
    }

    pub fn add_role(&mut self, key: Pubkey, role: Role) -> Ruling {
        ensure!(!self.holds(&key, role), RoleExists);
        ensure!(self.holders(role).count() < role.seats(), RoleFull);
        self.members[usize::from(self.member_count)] =
            Member { key, since: self.revision, role: role as u8, padding: [0; 7] };
        self.member_count += 1;
        Ok(())
    }

    pub fn remove_role(&mut self, key: &Pubkey, role: Role) -> Ruling {
        let seat = self.seat(key, role).ok_or(PurserError::RoleNotFound)?;
        self.member_count -= 1;
        self.members[seat] = self.members[usize::from(self.member_count)];
        Ok(())
    }

    pub fn hand_over(&mut self, new_owner: Pubkey) -> Ruling {
        ensure!(self.holds(&new_owner, Role::PendingOwner), NotThePendingOwner);
        self.remove_role(&new_owner, Role::PendingOwner)?;
        self.revision += 1;
        self.owner = new_owner;
        self.owner_since = self.revision;
        Ok(())
    }

    fn members(&self) -> &[Member] {
        &self.members[..usize::from(self.member_count)]
    }

    fn seat(&self, key: &Pubkey, role: Role) -> Option<usize> {
        self.members().iter().position(|member| member.role == role as u8 && same(&member.key, key))
    }
}
