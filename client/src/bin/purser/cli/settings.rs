//! The flags that set a policy's limits, for `init`, `policy create` and `policy set`.

use clap::Args;
use purser_client::admin::Changes;
use purser_client::{Error, Result};
use std::str::FromStr;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Limits")]
pub struct Settings {
    /// The most for one payment
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub per_tx: Option<String>,
    /// The most in any 24 hours
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    pub daily: Option<String>,
    /// The most payments in any 24 hours, up to 1024 [at first: 64]
    #[arg(long, value_name = "N")]
    daily_count: Option<u64>,
    /// The most for one recipient in any 24 hours, or none
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    per_recipient: Option<String>,
    /// The most over the policy's life, or none
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    total: Option<String>,
    /// Ask an approver once a recipient's 24-hour total is above this, or none
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    approval_above: Option<String>,
    /// Pay only multiples of this, such as 0.01
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    step: Option<String>,
    /// When the policy stops paying: 30d, 2030-01-31 (as it starts, in UTC), an RFC 3339 time, or never
    #[arg(long, value_name = "TIME")]
    expires: Option<String>,
    /// Let the agent refund the vault's orders
    #[arg(long)]
    refunds: bool,
    /// Stop it from doing so
    #[arg(long, conflicts_with = "refunds")]
    no_refunds: bool,
    /// Add a word for the asset, such as '$'
    #[arg(long, value_name = "WORD")]
    alias: Vec<String>,
    /// Take such a word away
    #[arg(long, value_name = "WORD")]
    remove_alias: Vec<String>,
}

impl Settings {
    pub fn changes(&self) -> Result<Changes> {
        if self.alias.iter().chain(&self.remove_alias).any(|word| word.trim().is_empty()) {
            return Err(Error::usage("An alias cannot be empty")
                .hint("--alias WORD adds one, and --remove-alias WORD takes one away"));
        }
        Ok(Changes {
            per_tx: flag("per-tx", &self.per_tx)?,
            daily: flag("daily", &self.daily)?,
            daily_count: self.daily_count,
            per_recipient: flag("per-recipient", &self.per_recipient)?,
            total: flag("total", &self.total)?,
            approval_above: flag("approval-above", &self.approval_above)?,
            step: flag("step", &self.step)?,
            expires: flag("expires", &self.expires)?,
            refunds: (self.refunds || self.no_refunds).then_some(self.refunds),
            aliases: None,
            remove_aliases: self.remove_alias.clone(),
            add_aliases: self.alias.clone(),
        })
    }
}

/// Parses a flag's value, naming the flag if that fails.
pub fn flag<T: FromStr<Err: Into<Error>>>(name: &str, value: &Option<String>) -> Result<Option<T>> {
    let parse = |text: &str| {
        text.parse().map_err(|error: T::Err| error.into().at(format_args!("--{name}")))
    };
    value.as_deref().map(parse).transpose()
}
