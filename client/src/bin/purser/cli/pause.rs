//! `pause` and `resume`, which end by saying who is stopped.

use super::Context;
use super::authority::{Authority, Outcome, Session, Status};
use super::output::{Line, Report};
use purser_client::admin::Pauses;
use purser_client::{Pubkey, Result};
use serde_json::json;

pub async fn pause(context: &Context, authority: &Authority) -> Result<Report> {
    let (session, policy) = (authority.open(context)?, authority.place.policy);
    let vault = session.vault().await?;
    let mut outcome = session.carry_out(&session.admin().pause(&vault, policy).await?).await?;
    if outcome.status == Status::Done {
        outcome.lines.push(Line::heading(match policy {
            Some(policy) => format!("Stopped the agent of the policy {policy}, and no other."),
            None => format!("Stopped every agent of the vault {vault}."),
        }));
        if policy.is_none()
            && context.home.profile_name().is_some()
            && let Some(own) = own_policy(context, &vault)
        {
            outcome.lines.push(Line::hint(&format!(
                "--profile only chose the vault; `purser pause --policy {own}` stops this profile's agent alone"
            )));
        }
    }
    Ok(with_state(outcome, &session, &vault).await)
}

pub async fn resume(context: &Context, authority: &Authority) -> Result<Report> {
    let (session, policy) = (authority.open(context)?, authority.place.policy);
    let vault = session.vault().await?;
    let mut outcome = session.carry_out(&session.admin().resume(&vault, policy).await?).await?;
    let subject = match policy {
        Some(policy) => format!("the policy {policy}"),
        None => format!("the vault {vault}"),
    };
    match outcome.status {
        Status::Done => outcome.lines.push(Line::heading(format!("Resumed {subject}."))),
        Status::Unchanged => {
            outcome.lines = vec![format!("Resumed nothing: {subject} is not paused itself.").into()]
        }
        Status::Unsigned | Status::Declined => {}
    }
    Ok(with_state(outcome, &session, &vault).await)
}

/// Adds what is paused now. The command has done its work, so a failure to read that is no error.
async fn with_state(mut outcome: Outcome, session: &Session<'_>, vault: &Pubkey) -> Report {
    if matches!(outcome.status, Status::Unsigned | Status::Declined) {
        return outcome.report();
    }
    outcome.value["vault"] = json!(vault.to_string());
    match Pauses::read(&session.chain, vault).await {
        Ok(pauses) => {
            let paused: Vec<_> = pauses.paused().map(|policy| policy.address.to_string()).collect();
            outcome.value["vault_paused"] = json!(pauses.vault_paused);
            outcome.value["paused_policies"] = json!(paused);
            outcome.lines.extend(state(&pauses, vault, own_policy(session.context, vault)));
        }
        Err(error) => outcome
            .lines
            .push(Line::warning("What else is paused could not be read: ", error.message)),
    }
    outcome.report()
}

fn state(pauses: &Pauses, vault: &Pubkey, own: Option<Pubkey>) -> Vec<Line> {
    let whole = pauses
        .vault_paused
        .then(|| format!("the whole vault, until `purser resume --vault {vault}`"));
    let each = pauses.paused().map(|policy| {
        let (agent, address) = (policy.header().agent, policy.address);
        let whose = if own == Some(address) { "this profile's" } else { "the" };
        format!("{whose} agent {agent}, until `purser resume --policy {address}`")
    });
    let lines: Vec<_> =
        whole.into_iter().chain(each).map(|what| Line::warning("Paused: ", what)).collect();
    if lines.is_empty() { vec!["No agent of the vault is paused.".into()] } else { lines }
}

fn own_policy(context: &Context, vault: &Pubkey) -> Option<Pubkey> {
    context.home.setup().ok().filter(|setup| setup.vault == *vault).map(|setup| setup.policy)
}
