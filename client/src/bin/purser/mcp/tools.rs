//! The tools as a client sees them: names, descriptions, schemas and annotations.

use super::answer::Answer;
use super::calls::{Nothing, OrderNumber, Page, Payment, PaymentId, Payments, Recipients, Refund};
use purser_client::payment::{OrderReport, PolicyReport, Receipt};
use rmcp::model::{self, JsonObject, ToolAnnotations};
use schemars::JsonSchema;

#[derive(Clone, Copy, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Tool {
    GetBudget,
    ListRecipients,
    CheckPayment,
    GetPayment,
    ListPayments,
    GetOrder,
    RequestPayment,
    RequestRefund,
}

impl Tool {
    pub fn may_pay(self) -> bool {
        matches!(self, Self::RequestPayment | Self::RequestRefund)
    }

    pub fn describe(&self) -> model::Tool {
        match self {
            Self::GetBudget => self.with::<Nothing, PolicyReport>(
                "Get the budget",
                "What you may still pay, and the rules: the asset, the limits for one payment and \
                 for any 24 hours, the step that amounts are a multiple of, and the threshold \
                 above which a person must approve. A limit that is null is not set.",
            ),
            Self::ListRecipients => self.with::<Nothing, Recipients>(
                "List the recipients",
                "Everyone you may pay, and what each has received in the last 24 hours. Only the \
                 owner can add to the list.",
            ),
            Self::CheckPayment => self.with::<Payment, Receipt>(
                "Check a payment",
                "What request_payment would answer now, with would_pay in place of paid. Nothing \
                 is reserved or sent.",
            ),
            Self::GetPayment => self.with::<PaymentId, Receipt>(
                "Get a payment",
                "Where one payment or refund stands, by its id. Nothing is sent.",
            ),
            Self::ListPayments => self.with::<Page, Payments>(
                "List recent payments",
                "The payments and refunds asked for on this machine, refused ones too, newest \
                 first. Look here if you have lost a result or an id.",
            ),
            Self::GetOrder => self.with::<OrderNumber, OrderReport>(
                "Get an order",
                "An order as the shop recorded it on chain: its customer, what was paid, and its \
                 status. Only a delivered order can be refunded.",
            ),
            Self::RequestPayment => self.with::<Payment, Receipt>(
                "Request a payment",
                "Pays an approved recipient if every rule allows it. A payment cannot be undone. \
                 Above the approval threshold it only makes a proposal for a person. Asking again \
                 under the same id is always safe, and is how a pending or approved payment is \
                 completed. A new id with the amount and recipient of a payment that is open, or \
                 under 10 minutes old, is refused as a possible duplicate unless again is true.",
            ),
            Self::RequestRefund => self.with::<Refund, Receipt>(
                "Request a refund",
                "Refunds a delivered order to the wallet that paid for it, if every rule allows \
                 it. An order is refunded only once, even in part, and that cannot be undone. \
                 Above the approval threshold it only makes a proposal for a person. Asking again \
                 is always safe.",
            ),
        }
    }

    fn with<Input: JsonSchema + 'static, Output: JsonSchema + 'static>(
        self,
        title: &str,
        description: &'static str,
    ) -> model::Tool {
        let annotations = ToolAnnotations::with_title(title)
            .read_only(!self.may_pay())
            .destructive(self.may_pay())
            // Without an id, the same request pays again once 10 minutes have passed.
            .idempotent(!matches!(self, Self::RequestPayment))
            .open_world(true);
        model::Tool::new(self.to_string(), description, JsonObject::new())
            .with_title(title)
            .with_input_schema::<Input>()
            .with_output_schema::<Answer<Output>>()
            .with_annotations(annotations)
    }
}
