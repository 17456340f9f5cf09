//! `owner` and `role`: which keys may do what.

use super::authority::Authority;
use super::context::{Place, address};
use super::output::{self, Report};
use super::{Context, examples};
use clap::{Subcommand, ValueEnum};
use purser_client::admin::role_name;
use purser_client::program::state::Role;
use purser_client::{Pubkey, Result};
use serde_json::json;

#[derive(Subcommand)]
pub enum OwnerCommand {
    /// Offer the vault to a new owner. Nothing changes until that one accepts
    #[command(after_help = examples!("owner transfer ADDRESS"))]
    Transfer {
        /// The new owner: a wallet, or a multisig's vault
        #[arg(value_parser = address)]
        address: Pubkey,
        #[command(flatten)]
        authority: Authority,
    },
    /// Take a vault that was offered to this key
    #[command(after_help = examples!("owner accept --vault ADDRESS --keypair new-owner.json"))]
    Accept(Authority),
    /// Withdraw an offer
    #[command(after_help = examples!("owner cancel"))]
    Cancel(Authority),
}

#[derive(Subcommand)]
pub enum RoleCommand {
    /// Give a key a role
    #[command(after_help = examples!("role add guardian ADDRESS"))]
    Add(Holding),
    /// Take a role away. An approver's unused approvals die with it
    #[command(after_help = examples!("role remove approver ADDRESS"))]
    Remove(Holding),
    /// Show the owner and who holds each role
    #[command(after_help = examples!("role list"))]
    List(Place),
}

#[derive(clap::Args)]
pub struct Holding {
    role: RoleName,
    /// The key's address
    #[arg(value_parser = address)]
    address: Pubkey,
    #[command(flatten)]
    authority: Authority,
}

#[derive(Clone, Copy, ValueEnum)]
enum RoleName {
    /// Can pause
    Guardian,
    /// Can approve or revoke one exact payment
    Approver,
    /// Can record orders
    Attester,
}

impl From<RoleName> for Role {
    fn from(name: RoleName) -> Self {
        match name {
            RoleName::Guardian => Self::Guardian,
            RoleName::Approver => Self::Approver,
            RoleName::Attester => Self::Attester,
        }
    }
}

impl OwnerCommand {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (Self::Transfer { authority, .. } | Self::Accept(authority) | Self::Cancel(authority)) =
            &self;
        let session = authority.open(context)?;
        let (admin, vault) = (session.admin(), session.vault().await?);
        let plan = match self {
            Self::Transfer { address, .. } => {
                admin.add_role(&vault, Role::PendingOwner, address).await
            }
            Self::Accept(_) => admin.accept_ownership(&vault).await,
            Self::Cancel(_) => admin.remove_role(&vault, Role::PendingOwner, None).await,
        };
        session.run(plan?).await
    }
}

impl RoleCommand {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Holding { role, address, authority } = match &self {
            Self::Add(holding) | Self::Remove(holding) => holding,
            Self::List(place) => return list(context, *place).await,
        };
        let session = authority.open(context)?;
        let (admin, vault) = (session.admin(), session.vault().await?);
        let plan = match self {
            Self::Add(_) => admin.add_role(&vault, (*role).into(), *address).await,
            _ => admin.remove_role(&vault, (*role).into(), Some(*address)).await,
        };
        session.run(plan?).await
    }
}

async fn list(context: &Context, place: Place) -> Result<Report> {
    let chain = context.home.chain()?;
    let address = place.vault(context, &chain, context.own_vault(&chain)?).await?;
    let vault = chain.vault(&chain.read(&[address]).await?, &address).await?;
    let members = Role::ALL
        .into_iter()
        .flat_map(|role| vault.holders(role).map(move |key| (role_name(role), key)));
    let rows: Vec<_> = [("owner", &vault.owner)]
        .into_iter()
        .chain(members)
        .map(|(role, key)| [role.into(), key.to_string()])
        .collect();
    let roles: Vec<_> =
        rows.iter().map(|[role, address]| json!({ "role": role, "address": address })).collect();
    Ok(Report::new(&json!({ "vault": address.to_string(), "roles": roles }), output::table(rows)))
}
