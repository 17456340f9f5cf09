//! What a policy pays in, and how its amounts are written.

use crate::{Error, Pubkey, Result, amount::Amount, intent::alias_covers};
use anchor_spl::associated_token;
use purser::state::{Policy, Token};

/// SOL or one token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asset {
    pub symbol: String,
    pub decimals: u8,
    /// Other words for it, such as `$`.
    pub aliases: Vec<String>,
    /// `None` for SOL.
    pub token: Option<Token>,
}

impl Asset {
    pub fn sol() -> Self {
        Self { symbol: "SOL".into(), decimals: 9, aliases: Vec::new(), token: None }
    }

    pub fn of(policy: &Policy) -> Self {
        let aliases = policy.settings().aliases;
        Self {
            symbol: policy.symbol().to_owned(),
            decimals: policy.decimals,
            aliases: aliases.split_terminator(',').map(str::to_owned).collect(),
            token: policy.token().copied(),
        }
    }

    pub fn mint(&self) -> Option<Pubkey> {
        self.token.map(|token| token.mint)
    }

    /// The symbol and the aliases.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.symbol).chain(&self.aliases)
    }

    /// Whether a word names this asset, in any letter case, or is its mint's address.
    pub fn answers_to(&self, word: &str) -> bool {
        self.words().any(|known| alias_covers(known, word))
            || self.mint().is_some_and(|mint| mint.to_string() == word)
    }

    /// Refuses another currency, which is never converted.
    pub fn check_named(&self, word: Option<&str>) -> Result<()> {
        let Some(other) = word.filter(|word| !self.answers_to(word)) else { return Ok(()) };
        let (own, other) = (&self.symbol, crate::text::quoted(other));
        let message = format!("This policy pays in {own}, not {other}, and nothing is converted");
        Err(Error::refused("WRONG_ASSET", message)
            .hint(format!("give the amount in {}", self.symbol)))
    }

    pub fn base_units(&self, amount: &Amount) -> Result<u64> {
        Ok(amount.base_units(self.decimals)?)
    }

    /// Base units as plain decimal text: `0.05`.
    pub fn decimal(&self, base_units: u64) -> String {
        Amount::from_base_units(base_units, self.decimals).to_string()
    }

    /// Base units with the symbol: `0.05 SOL`.
    pub fn show(&self, base_units: u64) -> String {
        format!("{} {}", self.decimal(base_units), self.symbol)
    }

    /// The account in which a wallet receives this asset, and for a token that account's bump.
    pub fn account_of(&self, wallet: &Pubkey) -> (Pubkey, u8) {
        self.token.map_or((*wallet, 0), |token| {
            let seeds = [wallet.as_ref(), token.program.as_ref(), token.mint.as_ref()];
            Pubkey::find_program_address(&seeds, &associated_token::ID)
        })
    }
}
