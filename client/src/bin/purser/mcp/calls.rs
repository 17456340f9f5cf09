//! What each tool does: reads its arguments strictly, and makes one call to the library.

use super::hints;
use super::tools::Tool;
use futures::future::{join, join_all};
use purser_client::amount::Amount;
use purser_client::home::Home;
use purser_client::intent::{Intent, PaymentObject};
use purser_client::payment::{Agent, Ask, Options, Receipt, RecipientReport};
use purser_client::{Error, ErrorKind, Result, secret};
use rmcp::model::JsonObject;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::time::{Instant, timeout, timeout_at};

const DEFAULT_PAGE: u32 = 20;
const MAX_PAGE: u32 = 200;
/// Serde repeats what it could not read.
const MAX_CAUSE_CHARS: usize = 300;
/// How long a list waits for news of its pending payments.
const REFRESH_TIME: Duration = Duration::from_secs(5);
/// Above this, a client that keeps numbers as floats may already have changed an integer.
const MAX_EXACT_INTEGER: u64 = (1 << 53) - 1;

/// One call of a tool. The profile is read anew for each, so `init` and `agent rotate` need no restart.
pub struct Call {
    pub home: Home,
    pub arguments: JsonObject,
    pub deadline: Instant,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("properties" = {}))]
pub struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PaymentId {
    /// As the payment's result gave it. A refund's is "refund:" and the order number.
    id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Page {
    /// How many to list; 20 if left out.
    #[schemars(range(min = 1, max = MAX_PAGE))]
    limit: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OrderNumber {
    /// The order number, exactly as the shop writes it.
    order: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Refund {
    /// The order number, exactly as the shop writes it.
    order: String,
    /// Decimal text in whole units, such as "12.50". At most what was paid.
    amount: String,
}

/// The payment object, and `again`.
pub struct Payment;

impl JsonSchema for Payment {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Payment".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = PaymentObject::json_schema(generator);
        schema.ensure_object()["properties"]["again"] = json!({
            "type": "boolean",
            "description": "A second payment like an open or recent one is meant. It needs an id of its own.",
        });
        schema.remove("description");
        schema
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Recipients {
    recipients: Vec<RecipientReport>,
}

#[derive(Serialize, JsonSchema)]
pub struct Payments {
    payments: Vec<Receipt>,
}

impl Call {
    pub async fn run(self, tool: Tool) -> Result<Value> {
        Ok(match tool {
            Tool::GetBudget => {
                let Nothing {} = self.parse()?;
                json!(self.in_time(self.home.agent()?.budget()).await?)
            }
            Tool::ListRecipients => {
                let Nothing {} = self.parse()?;
                let recipients = self.in_time(self.home.agent()?.recipients()).await?;
                json!(Recipients { recipients })
            }
            Tool::GetOrder => {
                let OrderNumber { order } = self.parse()?;
                json!(self.in_time(self.home.agent()?.order(&order)).await?)
            }
            Tool::GetPayment => json!(hints::for_agent(self.payment().await?)),
            Tool::ListPayments => json!(self.payments().await?),
            Tool::CheckPayment | Tool::RequestPayment => {
                let (intent, again) = self.payment_asked_for()?;
                json!(self.pay(tool, Ask::Intent(intent), again).await?)
            }
            Tool::RequestRefund => {
                let Refund { order, amount } = self.parse()?;
                let amount: Amount = amount.parse()?;
                json!(self.pay(tool, Ask::Refund { order: &order, amount }, false).await?)
            }
        })
    }

    fn payment_asked_for(&self) -> Result<(Intent, bool)> {
        let mut arguments = self.exact_arguments()?;
        // `from_json` drops placeholders and refuses an empty id, which from a model is one more of them.
        if arguments["id"].as_str().is_some_and(|id| id.trim().is_empty()) {
            arguments["id"] = Value::Null;
        }
        let again = arguments.as_object_mut().and_then(|fields| fields.remove("again"));
        let again: Option<bool> = serde_json::from_value(again.unwrap_or_default())
            .map_err(|_| unfit("again is true or false"))?;
        let intent = Intent::from_json(&arguments.to_string());
        let intent = intent.map_err(|error| Error::from(error).hint(hints::ARGUMENTS))?;
        match (again.unwrap_or_default(), &intent.id) {
            (true, None) => Err(unfit("again needs an id")
                .hint("give this payment an id of its own, so that a retry cannot pay it twice")),
            (again, _) => Ok((intent, again)),
        }
    }

    async fn pay(&self, tool: Tool, ask: Ask<'_>, again: bool) -> Result<Receipt> {
        let agent = self.home.agent()?;
        let options = Options {
            again,
            distrust_id: true,
            dry_run: !tool.may_pay(),
            timeout: self.deadline.duration_since(Instant::now()),
            ..Options::default()
        };
        agent.pay(ask, &options).await.map(hints::for_agent)
    }

    /// A payment in flight stays pending when the time runs out: an error would deny it.
    async fn payment(&self) -> Result<Receipt> {
        let PaymentId { id } = self.parse()?;
        let agent = self.home.agent()?;
        timeout_at(self.deadline, agent.status(&id)).await.unwrap_or_else(|_| {
            let unresolved = agent.journal().unresolved()?;
            unresolved.into_iter().find(|receipt| receipt.id == id.trim()).ok_or_else(late)
        })
    }

    async fn payments(&self) -> Result<Payments> {
        let limit = self.parse::<Page>()?.limit.unwrap_or(DEFAULT_PAGE);
        if !(1..=MAX_PAGE).contains(&limit) {
            return Err(unfit(format!("the limit is 1 to {MAX_PAGE}")));
        }
        let agent = self.home.agent()?;
        refresh(&agent).await?;
        let payments = agent.journal().history(limit)?;
        Ok(Payments { payments: payments.into_iter().map(hints::for_agent).collect() })
    }

    async fn in_time<T>(&self, read: impl Future<Output = Result<T>>) -> Result<T> {
        timeout_at(self.deadline, read).await.unwrap_or_else(|_| Err(late()))
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_value(self.exact_arguments()?).map_err(unfit)
    }

    /// The arguments, with any amount as text. The SDK has put a fraction through a float, where
    /// 0.1 and 0.10000000000000000001 are the same, so of numbers only an integer is taken.
    fn exact_arguments(&self) -> Result<Value> {
        let mut arguments = self.arguments.clone();
        secret::refuse(&json!(arguments).to_string())?;
        if let Some(amount) = arguments.get_mut("amount").filter(|amount| amount.is_number()) {
            let whole = amount.as_u64().filter(|&whole| whole <= MAX_EXACT_INTEGER);
            let inexact = || {
                Error::refused("AMOUNT_INVALID", "This amount is not exact as a JSON number")
                    .hint("give the amount as a string, such as \"0.05\"")
            };
            *amount = whole.ok_or_else(inexact)?.to_string().into();
        }
        Ok(arguments.into())
    }
}

/// Settles what has landed or expired since it was last seen. What the node cannot say stays pending.
async fn refresh(agent: &Agent) -> Result<()> {
    let unresolved = agent.journal().unresolved()?;
    let looks = unresolved.iter().map(|receipt| agent.status(&receipt.id));
    let looks = join(agent.chain().rule_out_wrong_cluster(), join_all(looks));
    timeout(REFRESH_TIME, looks).await.map_or(Ok(()), |(cluster, _)| cluster)
}

fn late() -> Error {
    Error::failed("NODE_UNREACHABLE", "The node did not answer in time")
}

fn unfit(cause: impl std::fmt::Display) -> Error {
    let cause: String = cause.to_string().chars().take(MAX_CAUSE_CHARS).collect();
    Error::refused("NOT_UNDERSTOOD", format!("The arguments do not fit this tool: {cause}"))
        .hint(hints::ARGUMENTS)
}

/// The answer for a call whose work has not come back, and so may yet pay.
pub fn unfinished(tool: Tool) -> Error {
    if tool.may_pay() {
        let message = "The request is still being worked on: it may have been paid, or still may";
        Error::new(ErrorKind::Pending, "TIMEOUT", message)
    } else {
        Error::failed("TIMEOUT", "The call did not finish in time")
    }
}
