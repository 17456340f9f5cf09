//! `decode`.

use super::authority::described;
use super::output::Report;
use super::{Context, examples};
use clap::Args;
use purser_client::Result;
use purser_client::admin::{Rent, decode_message, review};
use serde_json::json;

/// Explain an unsigned message in words, before it is signed
#[derive(Args)]
#[command(after_help = examples!("decode MESSAGE"))]
pub struct Decode {
    /// In base58, as --unsigned prints it
    message: String,
}

impl Decode {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let calls = decode_message(&self.message)?;
        let chain = context.home.chain()?;
        let (actions, rent) =
            futures::try_join!(review(&chain, &calls, None), Rent::of(&chain, &calls))?;
        Ok(Report::new(&json!({ "actions": actions, "rent": rent }), described(&actions, &rent)))
    }
}
