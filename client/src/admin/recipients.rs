//! A policy's approved recipients.

use super::plan::Group;
use super::{Admin, Plan};
use crate::chain::{Asset, PolicyData, Target, parse_address};
use crate::secret::quoted_unless_secret;
use crate::sheet::{Column, Sheet};
use crate::text::{look_alike_key, printable};
use crate::{Error, Pubkey, Result};
use purser::accounts::EditPolicy;
use purser::errors::PurserError;
use purser::instruction as args;
use purser::instructions::NewRecipient;
use purser::state::{MAX_NAME_BYTES, MAX_RECIPIENTS, Recipient};
use std::collections::HashMap;
use std::path::Path;

impl Admin<'_> {
    /// Approves those recipients that are not yet, and gives each a token account if it needs one.
    pub async fn add_recipients(
        &self,
        target: &Target,
        recipients: &[NewRecipient],
    ) -> Result<Plan> {
        let snapshot = self.owned_policy(target, &[]).await?;
        let (policy, asset) = (&snapshot.policy, &snapshot.asset);
        let plan = self.extend_list(policy, asset, recipients).await?;
        Ok(plan.in_asset(asset).note("Recipients' names are public on chain."))
    }

    /// Adds to the list of a policy that exists, which gives its agent more places to pay.
    pub(super) async fn extend_list(
        &self,
        policy: &PolicyData,
        asset: &Asset,
        wanted: &[NewRecipient],
    ) -> Result<Plan> {
        let (edit, revision) = (self.edit(policy), policy.header().revision);
        let additions = self.additions(&edit, revision, asset, policy.read().recipients, wanted);
        let widens = wanted.iter().any(|new| policy.name_of(&new.address).is_none());
        Ok(self.plan().then_all(additions.await?).weighty_if(widens))
    }

    /// Removes the recipient with this name or address.
    pub async fn remove_recipient(&self, target: &Target, name: &str) -> Result<Plan> {
        let policy = self.owned_policy(target, &[]).await?.policy;
        let found =
            name.trim().parse().map_or_else(|_| policy.named(name.trim()), |address| vec![address]);
        match found[..] {
            [address] if policy.name_of(&address).is_some() => {
                let remove = args::RemoveRecipient { revision: policy.header().revision, address };
                Ok(self.plan().then([self.chain.instruction(self.edit(&policy), remove)]))
            }
            _ => Err(Error::ruled(
                PurserError::RecipientNotFound,
                format!("No one recipient is {}", quoted_unless_secret(name)),
            )
            .hint(format!(
                "`purser recipient list --policy {}` shows the names and addresses",
                policy.address
            ))),
        }
    }

    pub(super) async fn additions(
        &self,
        edit: &EditPolicy,
        revision: u64,
        asset: &Asset,
        listed: &[Recipient],
        wanted: &[NewRecipient],
    ) -> Result<Vec<Group>> {
        let new = not_yet_listed(listed, wanted)?;
        let own = [edit.vault, edit.policy, asset.account_of(&edit.vault).0];
        if let Some(recipient) = wanted.iter().find(|recipient| own.contains(&recipient.address)) {
            return Err(Error::from(PurserError::OwnAccount).at(&recipient.name));
        }
        let payees = wanted.iter().zip(&new).filter(|(_, is_new)| **is_new);
        let payees: Vec<_> = payees.map(|(new, _)| (new.name.clone(), new.address)).collect();
        let wallets: Vec<_> = wanted.iter().map(|recipient| recipient.address).collect();
        let ((), openings) = futures::try_join!(
            self.require_payees(asset, &payees),
            self.open_accounts(asset, &wallets)
        )?;
        let add = |recipient: &NewRecipient| {
            let add = args::AddRecipients { revision, recipients: vec![recipient.clone()] };
            self.chain.instruction(self.extend(edit), add)
        };
        let groups = wanted.iter().zip(new).zip(openings);
        Ok(groups
            .map(|((recipient, is_new), opening)| {
                opening.into_iter().chain(is_new.then(|| add(recipient))).collect()
            })
            .collect())
    }
}

/// For each wanted recipient, whether it is new. No two may share an address or look alike by name.
fn not_yet_listed(listed: &[Recipient], wanted: &[NewRecipient]) -> Result<Vec<bool>> {
    let mut by_address: HashMap<Pubkey, &str> =
        listed.iter().map(|known| (known.address, known.name())).collect();
    let mut by_look: HashMap<String, (Pubkey, &str)> = listed
        .iter()
        .map(|known| (look_alike_key(known.name()), (known.address, known.name())))
        .collect();
    let exists = |message| {
        Error::ruled(PurserError::RecipientExists, message)
            .hint("choose another name, or remove that recipient first")
    };
    let mut new = Vec::new();
    for NewRecipient { address, name } in wanted {
        check_name(name)?;
        match (
            by_address.insert(*address, name),
            by_look.insert(look_alike_key(name), (*address, name)),
        ) {
            (None, None) => new.push(true),
            (Some(known), _) if known == name => new.push(false),
            (Some(known), _) => {
                return Err(exists(format!("{address} cannot be both \"{known}\" and \"{name}\"")));
            }
            (None, Some((other, known))) => {
                return Err(exists(format!(
                    "\"{name}\" looks like \"{known}\", which is the name of {other}"
                )));
            }
        }
        if by_address.len() > MAX_RECIPIENTS {
            return Err(Error::from(PurserError::TooManyRecipients)
                .at(name)
                .hint("remove some, or give the rest another policy"));
        }
    }
    Ok(new)
}

fn check_name(name: &str) -> Result<()> {
    let fault = if name.trim().is_empty() || name.trim() != name || printable(name) != name {
        "is empty or holds an invisible character".into()
    } else if name.len() > MAX_NAME_BYTES {
        format!("is over {MAX_NAME_BYTES} bytes")
    } else if name.parse::<Pubkey>().is_ok() {
        "is an address, and so could pass for another wallet".into()
    } else {
        return Ok(());
    };
    Err(Error::ruled(
        PurserError::NameInvalid,
        format!("The name {} {fault}", quoted_unless_secret(name)),
    )
    .hint("choose a short, plain name"))
}

/// A recipient as a person typed it.
pub fn parse_recipient(name: &str, address: &str) -> Result<NewRecipient> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    check_name(&name)?;
    Ok(NewRecipient { address: parse_address(address)?, name })
}

/// Reads CSV or JSON Lines with the columns `name` and `address`.
pub fn read_recipients(path: &Path) -> Result<Vec<NewRecipient>> {
    let sheet =
        Sheet::open(path, &["name", "address"].map(|name| Column { name, required: true }))?;
    let read = |row: crate::sheet::Row| {
        let [name, address] =
            ["name", "address"].map(|column| row.text(column).unwrap_or_default());
        parse_recipient(name, address)
            .map_err(|error| error.at(format_args!("Line {}", row.line())))
    };
    sheet.rows().map(read).collect()
}
