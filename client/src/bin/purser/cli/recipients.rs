//! `recipient`.

use super::authority::{Authority, Vouched};
use super::context::Place;
use super::output::{self, Report};
use super::{Context, examples};
use clap::Subcommand;
use purser_client::Result;
use purser_client::admin::{parse_recipient, read_recipients};
use purser_client::payment::RecipientReport;
use serde_json::json;
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum Command {
    /// Approve a wallet under a name, which becomes public
    #[command(after_help = examples!("recipient add ada ADDRESS", "recipient add \"Corner Cafe\" ADDRESS"))]
    Add {
        /// Up to 48 bytes, and unlike every other name
        name: String,
        /// The wallet, also for a token
        address: String,
        #[command(flatten)]
        vouched: Vouched,
        #[command(flatten)]
        authority: Authority,
    },
    /// Take a recipient off the list
    #[command(after_help = examples!("recipient remove ada"))]
    Remove {
        /// Its name or address
        name: String,
        #[command(flatten)]
        authority: Authority,
    },
    /// List the approved recipients, with what each got in the last 24 hours
    #[command(after_help = examples!("recipient list"))]
    List(Place),
    /// Approve every row of a file with the columns name and address
    #[command(after_help = examples!("recipient import suppliers.csv"))]
    Import {
        /// CSV or JSON Lines
        file: PathBuf,
        #[command(flatten)]
        vouched: Vouched,
        #[command(flatten)]
        authority: Authority,
    },
}

impl Command {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (recipients, vouched, authority) = match self {
            Self::Add { name, address, vouched, authority } => {
                (vec![parse_recipient(&name, &address)?], vouched, authority)
            }
            Self::Import { file, vouched, authority } => {
                (read_recipients(&file)?, vouched, authority)
            }
            Self::List(place) => return list(context, place).await,
            Self::Remove { name, authority } => {
                let session = authority.open(context)?;
                return session
                    .run(
                        session
                            .admin()
                            .remove_recipient(&authority.place.target(context)?, &name)
                            .await?,
                    )
                    .await;
            }
        };
        let session = authority.open(context)?;
        let admin = session.admin().allowing(&vouched.addresses);
        session
            .run(admin.add_recipients(&authority.place.target(context)?, &recipients).await?)
            .await
    }
}

async fn list(context: &Context, place: Place) -> Result<Report> {
    let snapshot = context.home.chain()?.snapshot(&place.target(context)?, &[]).await?;
    let recipients = RecipientReport::all(&snapshot);
    let row = |recipient: &RecipientReport| {
        [
            recipient.name.clone(),
            recipient.address.clone(),
            format!("{} {}", recipient.received, snapshot.asset.symbol),
        ]
    };
    let heading = ["name", "address", "in 24 hours"].map(String::from);
    Ok(Report::new(
        &json!({ "recipients": recipients }),
        output::table([heading].into_iter().chain(recipients.iter().map(row))),
    ))
}
