//! The payment object, as callers and models write it.

use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use super::{Intent, IntentError, is_placeholder_id};
use crate::{amount::Amount, text::quoted};

const MAX_BYTES: usize = 64 << 10;

/// What [`Intent::from_json`] reads. It is public for its schema.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PaymentObject {
    /// An approved recipient's name or address.
    recipient: String,
    /// Decimal text in whole units of the asset, such as "0.05".
    #[schemars(with = "String")]
    amount: Box<RawValue>,
    /// The asset that was asked for. Any but the policy's is refused, never converted.
    asset: Option<String>,
    /// What the payment is for. It stays off chain.
    note: Option<String>,
    /// Your name for this payment, such as its invoice number. One id pays at most once.
    id: Option<String>,
}

pub(super) fn intent(json: &str) -> Result<Intent, IntentError> {
    let refuse = |cause: &str| {
        IntentError::NotUnderstood(format!("The JSON is not one payment object: {cause}."))
    };
    if json.len() > MAX_BYTES {
        return Err(refuse("it is over 64 KiB"));
    }
    let payment: PaymentObject = object(json).map_err(|cause| refuse(&quoted(&cause)))?;
    // An unset shell variable must not turn a payment that is safe to retry into one that is not.
    if payment.id.as_deref().is_some_and(|id| id.trim().is_empty()) {
        return Err(refuse("its id is empty"));
    }
    Ok(Intent {
        recipient: filled(Some(payment.recipient))
            .ok_or_else(|| refuse("its recipient is empty"))?,
        amount: Amount::from_json(&payment.amount)?,
        asset: filled(payment.asset),
        note: filled(payment.note),
        id: payment.id.filter(|id| !is_placeholder_id(id)),
    })
}

/// Reads exactly one object. Serde alone would also fill a struct from an array.
pub(super) fn object<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    if !json.trim_start().starts_with('{') {
        return Err("the top level must be an object".to_owned());
    }
    serde_json::from_str(json).map_err(|error| error.to_string())
}

/// Trims the text, and treats blank as absent.
pub(super) fn filled(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}
