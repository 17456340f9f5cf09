//! `doctor`.

use super::output::{Line, Report};
use super::{Context, advice, authority, examples};
use clap::Args;
use purser_client::Result;
use purser_client::doctor::{Finding, Level, examine};
use serde_json::json;
use std::path::PathBuf;

/// Check the cluster, the program, balances, key files and unresolved payments. Run it as the agent's user
#[derive(Args)]
#[command(after_help = examples!("doctor", "doctor --strict --output json"))]
pub struct Doctor {
    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

impl Doctor {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let findings = examine(&context.home, &key_places(context)).await;
        let worst = findings.iter().map(|finding| finding.level).max().unwrap_or(Level::Ok);
        let fails = worst == Level::Problem || (self.strict && worst == Level::Warning);
        let value = json!({ "level": worst, "findings": findings });
        Ok(Report::new(&value, findings.iter().flat_map(lines)).exiting(fails.into()))
    }
}

/// Where people leave keys: this folder, their home, the Solana CLI's folder and key, and `--keypair`.
fn key_places(context: &Context) -> Vec<PathBuf> {
    let folders = dirs::home_dir().into_iter().flat_map(|home| [home.join(".config/solana"), home]);
    let named = authority::default_key().into_iter().chain(context.globals.keypair.clone());
    folders.chain(named.chain([".".into()]).map(PathBuf::from)).collect()
}

fn lines(Finding { check, level, message, fix }: &Finding) -> impl Iterator<Item = Line> {
    let text = format!("{:<19}{message}", check.replace('_', " "));
    let line = match level {
        Level::Ok => Line::good("ok       ", text),
        Level::Warning => Line::warning("warning  ", text),
        Level::Problem => Line::bad("problem  ", text),
    };
    [line]
        .into_iter()
        .chain(fix.as_ref().map(|fix| format!("{:28}fix: {}", "", advice::complete(fix)).into()))
}
