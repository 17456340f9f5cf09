//! `history`.

use super::output::Report;
use super::{Context, examples, payments};
use clap::Args;
use purser_client::Result;

/// List this agent's payments and refusals from its journal, newest first
#[derive(Args)]
#[command(after_help = examples!("history", "history --limit 500 --output json"))]
pub struct History {
    /// How many to list
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: u32,
}

impl History {
    pub async fn run(self, context: &Context) -> Result<Report> {
        Ok(payments::list(&context.home.journal()?.history(self.limit)?, "The journal is empty."))
    }
}
