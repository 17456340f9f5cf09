//! When the program's code was last replaced, and who can replace it.

use super::{Chain, rpc::AtSlot};
use crate::{Pubkey, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use solana_loader_v3_interface::{get_program_data_address, state::UpgradeableLoaderState};

/// What the upgradeable loader holds about the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deployment {
    /// When its code was last written.
    pub slot: u64,
    /// `None` if nobody can replace it.
    pub authority: Option<Pubkey>,
}

impl Chain {
    /// `None` if the program was closed, or was not deployed by the upgradeable loader.
    pub async fn deployment(&self) -> Result<Option<Deployment>> {
        let address = get_program_data_address(&self.program_id()).to_string();
        let length = UpgradeableLoaderState::size_of_programdata_metadata();
        let config =
            json!({ "encoding": "base64", "dataSlice": { "offset": 0, "length": length } });
        let answer: AtSlot<Value> =
            self.call_fresh("getAccountInfo", Some(address.into()), config).await?;
        self.raise_floor(answer.context.slot);
        let data = answer.value["data"][0].as_str().unwrap_or_default();
        let data = BASE64_STANDARD.decode(data).map_err(|_| self.garbled())?;
        Ok(match bincode::deserialize(&data) {
            Ok(UpgradeableLoaderState::ProgramData { slot, upgrade_authority_address }) => {
                // Surfpool writes the System program, for which nobody can sign, in place of none.
                let authority = upgrade_authority_address.filter(|key| *key != Pubkey::default());
                Some(Deployment { slot, authority })
            }
            _ => None,
        })
    }
}
