//! Which node to talk to, under a URL that never shows its key.

use crate::{Error, Pubkey, Result, text::printable};
use anchor_client::{Cluster, Hash};
use std::{fmt, str::FromStr};
use url::Url;

/// A node's URL. Providers put keys in the path, query or user name, so only its origin is shown.
#[derive(Clone, PartialEq, Eq)]
pub struct ClusterUrl(Url);

/// Where the program is and what may be done there.
#[derive(Clone, Debug)]
pub struct Node {
    pub url: ClusterUrl,
    pub program_id: Pubkey,
    /// The cluster that the URL must lead to, if that is known.
    pub genesis: Option<Hash>,
    pub allow_mainnet: bool,
    /// The most, in lamports, that one transaction pays on top of the base fee.
    pub max_priority_fee: u64,
}

impl Node {
    /// Twice the base fee.
    pub const DEFAULT_MAX_PRIORITY_FEE: u64 = 10_000;

    /// The built-in program id at this URL.
    pub fn new(url: ClusterUrl) -> Self {
        Self {
            url,
            program_id: purser::ID,
            genesis: None,
            allow_mainnet: false,
            max_priority_fee: Self::DEFAULT_MAX_PRIORITY_FEE,
        }
    }
}

impl ClusterUrl {
    /// The whole URL, with any key in it.
    pub fn expose(&self) -> &str {
        self.0.as_str()
    }

    /// A node's own words, less any part of this URL that could be a key.
    pub(super) fn scrub(&self, words: &str) -> String {
        let url = &self.0;
        let parts =
            [url.username(), url.password().unwrap_or(""), url.path(), url.query().unwrap_or("")];
        let secrets = parts
            .into_iter()
            .flat_map(|part| part.split(['/', '&', '=']))
            .filter(|part| part.len() >= 6);
        let words = secrets.fold(words.to_owned(), |words, secret| words.replace(secret, "…"));
        printable(&words).chars().take(300).collect()
    }
}

impl FromStr for ClusterUrl {
    type Err = Error;

    /// Takes a URL or one of the Solana CLI's short names.
    fn from_str(text: &str) -> Result<Self> {
        let url = match text.trim() {
            "m" | "mainnet" | "mainnet-beta" => Cluster::Mainnet.url(),
            "d" | "devnet" => Cluster::Devnet.url(),
            "t" | "testnet" => Cluster::Testnet.url(),
            "l" | "localhost" | "localnet" => Cluster::Localnet.url(),
            url => url,
        };
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or_else(|| {
            Error::usage("The cluster's URL is not an http or https URL")
                .hint("give one such as http://127.0.0.1:8899, or devnet, testnet, mainnet-beta or localhost")
        })
    }
}

impl fmt::Display for ClusterUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

impl fmt::Debug for ClusterUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
