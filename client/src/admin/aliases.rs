//! A policy's other words for its asset, which the chain keeps joined by commas.

use super::Changes;
use crate::chain::Asset;
use crate::secret::quoted_unless_secret;
use crate::text::{fold, printable};
use crate::{Error, Result};
use purser::errors::PurserError::NameInvalid;

const BYTES: usize = 64;

/// The aliases with these changes.
pub(super) fn edit(joined: &str, changes: &Changes, asset: &Asset) -> Result<String> {
    let (mut aliases, replacements) = match &changes.aliases {
        Some(all) => (Vec::new(), &all[..]),
        None => (joined.split_terminator(',').collect(), &[][..]),
    };
    for word in words(replacements) {
        add(&mut aliases, word, asset)?;
    }
    for word in words(&changes.remove_aliases) {
        if aliases.extract_if(.., |alias| fold(alias) == fold(word)).count() == 0 {
            let message = format!("The policy has no alias {}", quoted_unless_secret(word));
            return Err(Error::usage(message));
        }
    }
    for word in words(&changes.add_aliases) {
        add(&mut aliases, word, asset)?;
    }
    let joined = aliases.join(",");
    if joined.len() > BYTES {
        let message = format!("Aliases take at most {BYTES} bytes together");
        return Err(Error::ruled(NameInvalid, message).hint("drop one with --remove-alias WORD"));
    }
    Ok(joined)
}

fn add<'a>(aliases: &mut Vec<&'a str>, word: &'a str, asset: &Asset) -> Result<()> {
    if printable(word) != word {
        return Err(Error::ruled(NameInvalid, "An alias is visible text"));
    }
    if asset.token.is_some() && Asset::sol().answers_to(word) {
        let message = format!("With that alias, a request for SOL would pay {}", asset.symbol);
        return Err(Error::ruled(NameInvalid, message));
    }
    if aliases.iter().all(|alias| fold(alias) != fold(word)) {
        aliases.push(word);
    }
    Ok(())
}

fn words(given: &[String]) -> impl Iterator<Item = &str> {
    given.iter().flat_map(|text| text.split(',')).map(str::trim).filter(|word| !word.is_empty())
}
