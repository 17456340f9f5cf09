//! `agent rotate`.

use super::authority::{Authority, Outcome, Session, Status, Vouched};
use super::context::address;
use super::output::{Line, Report};
use super::{Context, examples};
use clap::Subcommand;
use purser_client::admin::DEFAULT_FLOAT;
use purser_client::chain::Target;
use purser_client::{Error, ErrorKind, Pubkey, Result, Signer};
use serde_json::json;

#[derive(Subcommand)]
pub enum Command {
    /// Make, fund and install a new key, or name another host's. What the old key spent still counts
    ///
    /// Run again after an interruption, it finishes the rotation.
    #[command(after_help = examples!("agent rotate", "agent rotate ADDRESS --policy ADDRESS"))]
    Rotate {
        /// The new agent, as `purser address` prints it on its own host
        #[arg(value_parser = address)]
        address: Option<Pubkey>,
        #[command(flatten)]
        vouched: Vouched,
        #[command(flatten)]
        authority: Authority,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self::Rotate { address, vouched, authority } = self;
        let (session, target) = (authority.open(context)?, authority.place.target(context)?);
        let is_own = || context.home.setup().is_ok_and(|setup| setup.policy == target.policy);
        let (mut outcome, agent) = match address {
            Some(agent) => {
                let admin = session.admin().allowing(&vouched.addresses);
                let plan = admin.set_agent(&target, agent, DEFAULT_FLOAT).await?;
                (session.carry_out(&plan).await?, agent)
            }
            None if session.is_unsigned() || !is_own() => {
                return Err(Error::usage("This needs the new agent's address")
                    .hint("make a key on the agent's host, and give its address here"));
            }
            None => replace_own_key(&session, &target).await?,
        };
        if outcome.status != Status::Declined {
            outcome.value["agent"] = json!(agent.to_string());
        }
        Ok(outcome.report())
    }
}

async fn replace_own_key(session: &Session<'_>, target: &Target) -> Result<(Outcome, Pubkey)> {
    let home = &session.context.home;
    let rotation = home.rotation()?;
    let on_chain = session.chain.snapshot(target, &[]).await?.policy.header().agent;
    let (mut outcome, agent) = if rotation.is_waiting(&on_chain)? {
        let lines = vec![Line::good("Done: ", "finished a rotation that had already landed")];
        let value = json!({ "status": Status::Done });
        (Outcome { status: Status::Done, value, lines }, on_chain)
    } else {
        let (mut plan, key) = session.admin().set_new_agent(target, DEFAULT_FLOAT).await?;
        // One key of this profile for another widens nothing. Taking another host's place does.
        plan.weighty = !home.agent_key().is_ok_and(|own| own.pubkey() == on_chain);
        let outcome = session.carry_out_after(&plan, || rotation.save(&key)).await;
        let outcome = outcome.map_err(|error| match error.kind {
            ErrorKind::Pending => error.hint("the new key is saved, and the same command finishes"),
            _ => error,
        })?;
        (outcome, key.pubkey())
    };
    if outcome.status == Status::Done
        && let Some(retired) =
            rotation.install(&agent).map_err(|error| outcome.unfinished(error))?
    {
        let retired = retired.display();
        outcome
            .lines
            .push(format!("The old key, which still holds its float, is now {retired}").into());
    }
    Ok((outcome, agent))
}
