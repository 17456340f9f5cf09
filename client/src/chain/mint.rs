//! Token mints: the well-known ones by symbol, and what an issuer can do.

use super::{Asset, Chain, DEVNET, MAINNET};
use crate::secret::quoted_unless_secret;
use crate::{Error, Pubkey, Result};
use anchor_client::Hash;
use anchor_spl::associated_token::get_associated_token_address_with_program_id;
use anchor_spl::token_2022::spl_token_2022::{
    extension::{
        BaseStateWithExtensions, ExtensionType, StateWithExtensions, pausable::PausableConfig,
        permanent_delegate::get_permanent_delegate, transfer_hook,
    },
    state::Mint,
};
use purser::{
    rules::assets::{MintFault, mint_fault},
    state::Token,
};

const KNOWN_MINTS: [(Hash, &str, &str); 5] = [
    (MAINNET, "USDC", "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v"),
    (MAINNET, "USDT", "Es9vMFrzaCERmJfrF4H2FYD4KCoNkY11McCe8BenwNYB"),
    (MAINNET, "PYUSD", "2b1kV6DkPAnxd5ixfnxCpjxmKwqjjaYmCZfHsFu24GXo"),
    (DEVNET, "USDC", "4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU"),
    (DEVNET, "PYUSD", "CXk2AMBfi3TwaEL2468s6zP8xq9NxTXjp9gjMgzeUynM"),
];

/// The extensions whose effects are accounted for here or in the program. A library that knows
/// more of them adds none to this list.
const KNOWN_EXTENSIONS: [ExtensionType; 19] = {
    use ExtensionType::*;
    [
        ConfidentialMintBurn,
        ConfidentialTransferFeeConfig,
        ConfidentialTransferMint,
        DefaultAccountState,
        GroupMemberPointer,
        GroupPointer,
        InterestBearingConfig,
        MetadataPointer,
        MintCloseAuthority,
        NonTransferable,
        Pausable,
        PermanentDelegate,
        PermissionedBurn,
        ScaledUiAmount,
        TokenGroup,
        TokenGroupMember,
        TokenMetadata,
        TransferFeeConfig,
        TransferHook,
    ]
};

/// A mint as it stands on chain.
#[derive(Clone, Debug)]
pub struct MintInfo {
    pub address: Pubkey,
    pub program: Pubkey,
    pub decimals: u8,
    /// Known only for well-known mints.
    pub symbol: Option<&'static str>,
    /// What its issuer can do to the vault's money, whatever the policy says.
    pub issuer_powers: Vec<&'static str>,
    /// Whether it has an extension that this release does not know, and so powers that are not listed.
    pub has_unknown_extension: bool,
    /// What stops an agent from paying in it now.
    pub fault: Option<MintFault>,
    /// The program that each transfer calls.
    pub hook: Option<Pubkey>,
}

impl MintInfo {
    /// The mint as an asset of this vault. Without a known symbol, its address stands in.
    pub fn asset(&self, vault: &Pubkey) -> Asset {
        let source =
            get_associated_token_address_with_program_id(vault, &self.address, &self.program);
        Asset {
            symbol: self.symbol.map_or_else(|| self.address.to_string(), str::to_owned),
            decimals: self.decimals,
            aliases: Vec::new(),
            token: Some(Token { mint: self.address, program: self.program, source }),
        }
    }
}

impl Chain {
    /// SOL, or the asset of a mint. The mint is not read if it is that of `usual`.
    pub async fn asset(
        &self,
        mint: Option<Pubkey>,
        vault: &Pubkey,
        usual: Option<&Asset>,
    ) -> Result<Asset> {
        Ok(match (mint, usual) {
            (_, Some(usual)) if usual.mint() == mint => usual.clone(),
            (None, _) => Asset::sol(),
            (Some(mint), _) => self.mint(&mint.to_string()).await?.asset(vault),
        })
    }

    /// Reads a mint, given its address or a symbol that is well known on this cluster.
    pub async fn mint(&self, name: &str) -> Result<MintInfo> {
        let genesis = self.genesis().await?;
        let mut known = KNOWN_MINTS.iter().filter(|(cluster, ..)| *cluster == genesis);
        let known = known
            .find(|(_, symbol, address)| symbol.eq_ignore_ascii_case(name) || *address == name);
        let address: Pubkey =
            known.map_or(name, |(.., address)| address).parse().map_err(|_| {
                let message = format!(
                    "{} is neither an address nor a token that is known on this cluster",
                    quoted_unless_secret(name)
                );
                Error::failed("MINT_NOT_FOUND", message).hint("give the mint's address")
            })?;

        let accounts = self.read(&[address]).await?;
        let not_a_mint = || {
            Error::failed(
                "MINT_NOT_FOUND",
                format!("{address} is not a token mint on {}", self.node.url),
            )
            .hint("give the mint's address, not a token account's or a wallet's")
        };
        let account =
            accounts.get(&address).filter(|account| super::TOKEN_PROGRAMS.contains(&account.owner));
        let account = account.ok_or_else(not_a_mint)?;
        let mint = StateWithExtensions::<Mint>::unpack(account.data()).map_err(|_| not_a_mint())?;

        let extensions = mint.get_extension_types();
        let has = |extension| extensions.as_ref().is_ok_and(|types| types.contains(&extension));
        let powers = [
            (mint.base.freeze_authority.is_some(), "freeze any account, the vault's included"),
            (get_permanent_delegate(&mint).is_some(), "seize tokens from any account"),
            (mint.get_extension::<PausableConfig>().is_ok(), "pause all transfers"),
            (
                has(ExtensionType::TransferFeeConfig),
                "charge a fee on transfers, which stops the agent",
            ),
            (has(ExtensionType::TransferHook), "run a hook on transfers, which stops the agent"),
            (has(ExtensionType::DefaultAccountState), "have new accounts start frozen"),
            (has(ExtensionType::PermissionedBurn), "decide who may burn tokens"),
            (
                has(ExtensionType::MintCloseAuthority),
                "replace the mint with one that has other rules, once no tokens are left",
            ),
        ];
        Ok(MintInfo {
            address,
            program: account.owner,
            decimals: mint.base.decimals,
            symbol: known.map(|(_, symbol, _)| *symbol),
            issuer_powers: powers
                .into_iter()
                .filter_map(|(held, power)| held.then_some(power))
                .collect(),
            has_unknown_extension: !extensions
                .is_ok_and(|types| types.iter().all(|each| KNOWN_EXTENSIONS.contains(each))),
            fault: mint_fault(account.data(), accounts.moment.epoch),
            hook: transfer_hook::get_program_id(&mint),
        })
    }
}

/// Why an agent cannot pay in a mint.
pub fn describe_fault(fault: MintFault) -> &'static str {
    match fault {
        MintFault::Unreadable => "its mint is gone",
        MintFault::Scaled => "wallets show another amount than the one that moves",
        MintFault::NonTransferable => "it cannot be transferred",
        MintFault::Paused => "its issuer has paused it",
        MintFault::TransferFee => {
            "it charges a fee, so the recipient would get less than was shown"
        }
        MintFault::TransferHook => {
            "each transfer runs a hook, which is a program that the owner never approved"
        }
    }
}
