//! Reading a shop's export of its orders.

use super::NewOrder;
use crate::chain::parse_address;
use crate::secret::quoted_unless_secret;
use crate::sheet::{Column, Sheet};
use crate::{Error, Result};
use purser::state::OrderStatus;
use std::path::Path;

impl NewOrder {
    /// Reads CSV or JSON Lines with the columns `order` (or `id`), `customer`, `paid` and `status`.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let columns = [
            ("order", false),
            ("id", false),
            ("customer", true),
            ("paid", true),
            ("status", true),
            ("asset", false),
        ];
        let sheet = Sheet::open(path, &columns.map(|(name, required)| Column { name, required }))?;
        let numbers =
            if sheet.rows().any(|row| row.text("order").is_some()) { "order" } else { "id" };
        let read = |row: crate::sheet::Row| {
            let at_line = |error: Error| error.at(format_args!("Line {}", row.line()));
            let missing = || Error::failed("FILE", "the order column is empty or missing");
            let number = row.text(numbers).ok_or_else(missing);
            Ok(Self {
                number: number.map_err(at_line)?.to_owned(),
                customer: Some(
                    parse_address(row.text("customer").unwrap_or_default()).map_err(at_line)?,
                ),
                paid: Some(row.amount("paid")?),
                status: parse_order_status(row.text("status").unwrap_or_default())
                    .map_err(at_line)?,
                asset: row.text("asset").map(str::to_owned),
            })
        };
        sheet.rows().map(read).collect()
    }
}

/// An order's status as a person typed it.
pub fn parse_order_status(text: &str) -> Result<OrderStatus> {
    Ok(match crate::text::fold(text).as_str() {
        "paid" => OrderStatus::Paid,
        "delivered" => OrderStatus::Delivered,
        "cancelled" | "canceled" => OrderStatus::Cancelled,
        "refunded" => OrderStatus::Refunded,
        _ => {
            return Err(Error::failed(
                "STATUS_INVALID",
                format!(
                    "{} is not paid, delivered, cancelled or refunded",
                    quoted_unless_secret(text)
                ),
            ));
        }
    })
}
