//! `parse`.

use super::output::{self, Report};
use super::{Context, examples};
use clap::Args;
use purser_client::Result;
use purser_client::intent::{Intent, ReadBy, Reading, Vocabulary};
use serde_json::json;

/// Show what a sentence is understood to ask for, without the chain
#[derive(Args)]
#[command(after_help = examples!("parse 'send ada two SOL for lunch' --name ada"))]
pub struct Parse {
    /// The payment in a sentence
    text: String,
    /// A name that stands in for one of a policy's recipients
    #[arg(long)]
    name: Vec<String>,
}

impl Parse {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let vocabulary = Vocabulary { names: self.name, assets: Vec::new() };
        let Reading { intent, read_by } =
            context.home.reader()?.suggest(&self.text, &vocabulary).await?;
        let Intent { recipient, amount, asset, note, .. } = intent;
        let value = json!({ "amount": amount, "asset": asset, "recipient": recipient, "note": note, "read_by": read_by });
        let rows = [
            ("amount", Some(amount.to_string())),
            ("asset", asset),
            ("recipient", Some(recipient)),
            ("note", note),
            (
                "read by",
                (read_by == ReadBy::Model)
                    .then(|| "a model, so paying it needs a person's yes".into()),
            ),
        ];
        let rows = rows.into_iter().filter_map(|(name, value)| Some([name.into(), value?]));
        Ok(Report::new(&value, output::table(rows)))
    }
}
