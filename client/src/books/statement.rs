//! The books for one period: opening balance + in − out = closing balance, for each asset.

use super::row::decimal;
use super::{Bookkeeper, Books, Direction, Kind, Row};
use crate::admin::Expiry;
use crate::chain::timestamp;
use crate::{Error, Pubkey, Result};
use serde::Serialize;
use std::collections::BTreeMap;
use std::str::FromStr;

/// From `since`, up to but not including `until`. An end that is not given is open.
#[derive(Clone, Copy, Debug, Default)]
pub struct Period {
    pub since: Option<When>,
    pub until: Option<When>,
}

/// A time in the past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// A Unix time.
    At(i64),
    /// Seconds before the cluster's present.
    Ago(u64),
}

/// A vault's books for one period.
#[derive(Clone, Debug, Serialize)]
pub struct Statement {
    pub vault: String,
    pub since: Option<String>,
    pub until: Option<String>,
    /// Whether no entry is a gap.
    pub complete: bool,
    /// SOL first.
    pub balances: Vec<Balance>,
    /// Oldest first.
    pub entries: Vec<Row>,
}

/// One asset over the period, as decimal text in whole units.
#[derive(Clone, Debug, Serialize)]
pub struct Balance {
    pub asset: String,
    pub mint: Option<String>,
    pub opening: String,
    #[serde(rename = "in")]
    pub came_in: String,
    #[serde(rename = "out")]
    pub went_out: String,
    pub closing: String,
}

#[derive(Default)]
struct Sums {
    opening: u128,
    came_in: u128,
    went_out: u128,
}

impl When {
    pub(crate) fn unix(self, now: i64) -> i64 {
        match self {
            Self::At(time) => time,
            Self::Ago(seconds) => now.saturating_sub_unsigned(seconds),
        }
    }
}

impl FromStr for When {
    type Err = Error;

    /// Takes a span such as `30d`, an RFC 3339 time, or a date, which means its start in UTC.
    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(Expiry::At(time)) => Ok(Self::At(time)),
            Ok(Expiry::In(seconds)) => Ok(Self::Ago(seconds)),
            _ => Err(Error::usage(
                "give a date such as 2030-01-31, an RFC 3339 time, or a span back from now such as 30d",
            )),
        }
    }
}

impl Bookkeeper<'_> {
    pub(super) async fn close(&self, books: &Books, period: Period) -> Result<Statement> {
        let now = books.fleet.accounts.moment.unix_timestamp;
        let [since, until] = [period.since, period.until].map(|end| Some(end?.unix(now)));
        if since.zip(until).is_some_and(|(since, until)| since >= until) {
            return Err(Error::usage("The period is empty: --since is not before --until").hint(
                "--until is the first moment left out, so one day is --since 2030-01-31 --until 2030-02-01",
            ));
        }

        let mut sums = BTreeMap::from([(None, Sums::default())]);
        let (mut considered, mut within) = (Vec::new(), Vec::new());
        // A gap belongs to every period in which it may lie.
        for entry in &books.entries {
            if until.is_some_and(|until| entry.earliest() >= until) {
                continue;
            }
            let is_earlier = since.is_some_and(|since| entry.at.time < since);
            if let Some(money) = entry.money {
                let (sums, amount) =
                    (sums.entry(money.mint).or_default(), u128::from(money.amount));
                match money.direction {
                    _ if is_earlier => sums.opening = money.balance,
                    Direction::In => sums.came_in += amount,
                    Direction::Out => sums.went_out += amount,
                }
            }
            considered.push(entry);
            within.extend((!is_earlier).then_some(entry));
        }

        let glossary = self.glossary(books, &considered).await?;
        let balance = |(mint, sums): (Option<Pubkey>, Sums)| {
            let asset = glossary.asset(mint);
            let closing = (sums.opening + sums.came_in).saturating_sub(sums.went_out);
            let [opening, came_in, went_out, closing] =
                [sums.opening, sums.came_in, sums.went_out, closing]
                    .map(|sum| decimal(sum, &asset));
            let mint = mint.map(|mint| mint.to_string());
            Balance { asset: asset.symbol, mint, opening, came_in, went_out, closing }
        };
        Ok(Statement {
            vault: self.vault.to_string(),
            since: since.map(timestamp),
            until: until.map(timestamp),
            complete: within.iter().all(|entry| entry.kind != Kind::Gap),
            balances: sums.into_iter().map(balance).collect(),
            entries: within.into_iter().map(|entry| glossary.row(entry)).collect(),
        })
    }
}
