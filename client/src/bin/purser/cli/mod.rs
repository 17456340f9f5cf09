//! The commands, their help, and which file runs each.

pub mod advice;
mod agent;
mod approvals;
mod authority;
mod batch;
mod context;
mod decode;
mod doctor;
mod funds;
mod history;
mod init;
mod keys;
mod orders;
pub mod output;
mod parse;
mod pause;
mod pay;
mod payments;
mod policy;
mod recipients;
mod roles;
mod settings;
#[cfg(feature = "localnet")]
mod show;
pub mod usage;
mod watch;

pub use context::{Context, Globals};

use clap::{CommandFactory, Parser, Subcommand};
use output::{Format, Report};
use purser_client::{Error, Result};

/// The end of a command's help: one example a line.
macro_rules! examples {
    ($($line:literal),+) => { concat!("Examples:", $("\n  purser ", $line),+) };
}
pub(crate) use examples;

/// Lets an AI agent pay from a Solana vault only within rules that the chain enforces
#[derive(Parser)]
#[command(name = "purser", version, max_term_width = 100)]
#[command(
    after_help = "Exit codes: 0 done, 1 error, 2 bad usage, 3 refused or declined, 4 needs approval, 5 pending"
)]
pub struct Cli {
    #[command(flatten)]
    pub globals: Globals,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Watch an agent pay and be refused, on a cluster inside this process
    #[cfg(feature = "localnet")]
    #[command(after_help = examples!("demo"))]
    Demo,
    /// Put a shop's refunds through sixteen honest and hostile cases, on a cluster inside this process
    #[cfg(feature = "localnet")]
    #[command(after_help = examples!("drill"))]
    Drill,
    #[cfg(feature = "localnet")]
    Localnet(show::Serve),

    Keygen(keys::Keygen),
    /// Print the address of --keypair, or else of the agent
    #[command(after_help = examples!("address", "address --keypair owner.json"))]
    Address,
    Airdrop(keys::Airdrop),
    Init(Box<init::Init>),

    Pay(pay::Pay),
    Refund(pay::Refund),
    Parse(parse::Parse),
    /// Show what the agent may still pay
    #[command(after_help = examples!("budget"))]
    Budget,
    Status(payments::StatusOf),
    History(history::History),
    Reconcile(payments::Reconcile),
    /// List this agent's payments that wait for an approver
    #[command(after_help = examples!("proposals"))]
    Proposals,
    Cancel(payments::Cancel),
    Mcp(crate::mcp::Mcp),

    /// Show, list, create, change or close policies
    #[command(subcommand, after_help = examples!("policy show", "policy set --daily 0.5"))]
    Policy(policy::Command),
    /// Keep the list of approved recipients
    #[command(subcommand, after_help = examples!("recipient add ada ADDRESS", "recipient list"))]
    Recipient(recipients::Command),
    Deposit(funds::Deposit),
    Withdraw(funds::Withdraw),
    /// Stop every agent of the vault, or with --policy one of them
    #[command(after_help = examples!("pause", "pause --policy ADDRESS --keypair guardian.json"))]
    Pause(authority::Authority),
    /// Undo a pause of the vault, or with --policy of one agent
    #[command(after_help = examples!("resume", "resume --policy ADDRESS"))]
    Resume(authority::Authority),
    /// Replace the agent's key
    #[command(subcommand, after_help = examples!("agent rotate"))]
    Agent(agent::Command),
    /// Hand the vault over, in two steps
    #[command(subcommand, after_help = examples!("owner transfer ADDRESS", "owner accept --keypair new-owner.json"))]
    Owner(roles::OwnerCommand),
    /// Name guardians, approvers and attesters
    #[command(subcommand, after_help = examples!("role add approver ADDRESS", "role list"))]
    Role(roles::RoleCommand),

    Approve(approvals::Approve),
    Revoke(approvals::Revoke),
    Approvals(approvals::List),
    /// Keep the orders that an agent may refund
    #[command(subcommand, after_help = examples!("order record 1001 --customer ADDRESS --paid 80 --status delivered"))]
    Order(orders::Command),
    Decode(decode::Decode),
    Watch(watch::Watch),
    Doctor(doctor::Doctor),

    /// Print a shell's completion script
    #[command(after_help = examples!("completions bash > ~/.local/share/bash-completion/completions/purser"))]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        if context.globals.output == Format::Csv && !matches!(self, Self::History(_)) {
            return Err(Error::usage("Only `history` has --output csv"));
        }
        match self {
            #[cfg(feature = "localnet")]
            Self::Demo => show::demo(context).await,
            #[cfg(feature = "localnet")]
            Self::Drill => show::drill(context).await,
            #[cfg(feature = "localnet")]
            Self::Localnet(command) => command.run(context).await,
            Self::Keygen(command) => command.run(),
            Self::Address => keys::address(context),
            Self::Airdrop(command) => command.run(context).await,
            Self::Init(command) => command.run(context).await,
            Self::Pay(command) => command.run(context).await,
            Self::Refund(command) => command.run(context).await,
            Self::Parse(command) => command.run(context).await,
            Self::Budget => policy::budget(context).await,
            Self::Status(command) => command.run(context).await,
            Self::History(command) => command.run(context).await,
            Self::Reconcile(command) => command.run(context).await,
            Self::Proposals => payments::proposals(context),
            Self::Cancel(command) => command.run(context),
            Self::Policy(command) => command.run(context).await,
            Self::Recipient(command) => command.run(context).await,
            Self::Deposit(command) => command.run(context).await,
            Self::Withdraw(command) => command.run(context).await,
            Self::Pause(authority) => pause::pause(context, &authority).await,
            Self::Resume(authority) => pause::resume(context, &authority).await,
            Self::Agent(command) => command.run(context).await,
            Self::Owner(command) => command.run(context).await,
            Self::Role(command) => command.run(context).await,
            Self::Approve(command) => command.run(context).await,
            Self::Revoke(command) => command.run(context).await,
            Self::Approvals(command) => command.run(context).await,
            Self::Order(command) => command.run(context).await,
            Self::Decode(command) => command.run(context).await,
            Self::Mcp(command) => command.run(context).await,
            Self::Watch(command) => command.run(context).await,
            Self::Doctor(command) => command.run(context).await,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "purser", &mut script);
                output::write_raw(&script);
                Ok(Report::silent())
            }
        }
    }
}
