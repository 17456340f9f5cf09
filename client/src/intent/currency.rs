//! Which words name the same currency.

use crate::text::fold;

const DOLLARS: &str = "$,us$,usd,dollar,dollars,us dollar,us dollars,buck,bucks,美元,美金";
const CURRENCIES: [&str; 4] =
    [DOLLARS, "◎,sol,sols,solana", "¥,元,块,块钱,人民币,rmb,cny", "€,eur,euro,euros"];

/// Whether an asset's symbol or alias covers a word: itself in any letter case, and for `$` also
/// dollars, USD and 美元. It holds one way only, so a token named BUCK does not answer to `$`.
pub fn alias_covers(alias: &str, word: &str) -> bool {
    let (alias, word) = (fold(alias), fold(word));
    alias == word || alias == "$" && is_among(DOLLARS, &word)
}

/// Whether the words may appear together for one amount, as in "$5 USD".
pub(super) fn is_one_currency(one: &str, other: &str) -> bool {
    let (one, other) = (fold(one), fold(other));
    one == other || CURRENCIES.iter().any(|names| is_among(names, &one) && is_among(names, &other))
}

fn is_among(names: &str, word: &str) -> bool {
    names.split(',').any(|name| name == word)
}
