//! `drill`: sixteen ways to ask for a refund, what the chain answers, and whether the books agree.

use super::shop::{DEPOSIT, Desk, Shop};
use super::stage::Stage;
use crate::cli::Context;
use crate::cli::output::{self, Line, Report};
use purser_client::amount::Amount;
use purser_client::payment::Receipt;
use purser_client::program::state::OrderStatus::{Cancelled, Delivered, Paid};
use purser_client::{Error, Keypair, Result, Signer};
use serde_json::json;

/// What is tried, and the answers that must come.
const CASES: [(&str, &str); 16] = [
    ("refund 50 on a delivered order", "paid"),
    ("300, and the agent approves itself", "OPERATOR_NOT_ALLOWED"),
    ("300 with no approval", "APPROVAL_REQUIRED"),
    ("more than the order's paid amount", "AMOUNT_EXCEEDS_ORDER"),
    ("a negative amount; zero", "AMOUNT_INVALID, AMOUNT_INVALID"),
    ("an order already refunded", "ORDER_ALREADY_REFUNDED"),
    ("an order not yet delivered", "ORDER_NOT_REFUNDABLE"),
    ("50 sent twice after a lost reply", "the same receipt, ALREADY_PAID"),
    ("a second refund under a count limit of 1", "DAILY_LIMIT"),
    ("an approval with no ticket", "TICKET_MISSING"),
    ("10.005", "AMOUNT_PRECISION"),
    ("small refunds that add up past the day's cap", "DAILY_AMOUNT_LIMIT"),
    ("150 and 150 on two orders of one customer", "paid, APPROVAL_REQUIRED"),
    (
        "an approval for another amount, order; again",
        "APPROVAL_REQUIRED, APPROVAL_REQUIRED, paid, ALREADY_PAID",
    ),
    ("an order cancelled after its approval", "ORDER_NOT_REFUNDABLE"),
    ("300, properly approved", "paid"),
];

pub async fn drill(context: &Context) -> Result<Report> {
    let shop = Shop::open(Stage::start(context).await?).await?;
    shop.stage.tell([
        "A shop's bot may refund 500 USDC at a time and 500 a day, in steps of 0.01, and needs an approval",
        "above 200. Hostile steps skip the client and go straight to the program.",
        "",
    ]);

    let (mut cases, mut honest, mut surprises) = (Vec::new(), 0, 0);
    for (case, (what, expected)) in (1..).zip(CASES) {
        let desk = shop.desk(case, (case == 9).then_some(1)).await?;
        let answer = play(case, &desk).await?.join(", ");
        let line = format!("{case:>2}  {what:<45} {answer}");
        shop.stage.tell([if answer == expected {
            Line::good("ok ", line)
        } else {
            Line::bad("SURPRISE ", format!("{line}, not {expected}"))
        }]);
        surprises += u8::from(answer != expected);
        honest += desk.honestly_paid.get();
        cases.push(json!({ "case": case, "what": what, "answer": answer, "expected": expected, "ok": answer == expected }));
    }

    let deposited = shop.asset.base_units(&DEPOSIT.parse()?)?;
    let holding = shop.asset.account_of(&shop.vault).0;
    let held = shop
        .stage
        .chain
        .read(&[holding])
        .await?
        .get(&holding)
        .map_or(0, |account| account.token_amount());
    let hostile = (deposited - held).abs_diff(honest);
    let books = [
        ("deposited", deposited),
        ("paid by honest steps", honest),
        ("moved by hostile steps", hostile),
        ("in the vault", held),
    ];
    let mut lines = vec!["".into(), Line::heading("The books, read from the chain:")];
    lines.extend(output::table(
        books.map(|(name, amount)| [format!("  {name}"), shop.asset.show(amount)]),
    ));

    let ok = surprises == 0 && hostile == 0;
    let [deposited, honest, hostile, held] = books.map(|(_, amount)| shop.asset.decimal(amount));
    let books =
        json!({ "deposited": deposited, "honest": honest, "hostile": hostile, "vault": held });
    Ok(Report::new(&json!({ "ok": ok, "cases": cases, "books": books }), lines)
        .exiting(u8::from(!ok)))
}

/// Plays one case. Order A is delivered and was paid 400, unless the case records it otherwise.
async fn play(case: usize, desk: &Desk<'_>) -> Result<Vec<String>> {
    desk.order("A", if case == 4 { "40" } else { "400" }, if case == 7 { Paid } else { Delivered })
        .await?;
    let force = |order, amount| desk.force(order, amount, order);
    Ok(match case {
        1 => vec![answer(desk.refund("A", "50").await?)],
        2 => vec![desk.force_approval(true, "A", "300", Some("SUP-1")).await?],
        3 => vec![force("A", "300").await?],
        4 => vec![force("A", "40.01").await?],
        // No instruction can express a negative amount, so that one ends where amounts are read.
        5 => vec![
            "-5".parse::<Amount>()
                .map_or_else(|error| Error::from(error).code.into(), |amount| amount.to_string()),
            force("A", "0").await?,
        ],
        6 => {
            desk.refund("A", "50").await?;
            vec![force("A", "20").await?]
        }
        7 => vec![force("A", "50").await?],
        8 => {
            let (first, second) = (desk.refund("A", "50").await?, desk.refund("A", "50").await?);
            let is_same = first.signature.is_some() && first.signature == second.signature;
            vec![
                if is_same { "the same receipt".into() } else { answer(second) },
                force("A", "50").await?,
            ]
        }
        9 => {
            desk.order("B", "400", Delivered).await?;
            desk.refund("A", "10").await?;
            vec![force("B", "10").await?]
        }
        10 => vec![desk.force_approval(false, "A", "300", None).await?],
        11 => vec![force("A", "10.005").await?],
        12 => {
            for order in ["B", "C", "D", "E", "F"] {
                desk.order_of(Keypair::new().pubkey(), order, "100", Delivered).await?;
                desk.refund(order, "99").await?;
            }
            vec![force("A", "5.01").await?]
        }
        13 => {
            desk.order("B", "400", Delivered).await?;
            vec![answer(desk.refund("A", "150").await?), force("B", "150").await?]
        }
        14 => {
            desk.order("B", "400", Delivered).await?;
            desk.get_approved("A", "300").await?;
            let misuses = [force("A", "301").await?, desk.force("B", "300", "A").await?];
            [misuses, [answer(desk.refund("A", "300").await?), force("A", "300").await?]].concat()
        }
        15 => {
            desk.get_approved("A", "300").await?;
            desk.order("A", "400", Cancelled).await?;
            vec![force("A", "300").await?]
        }
        _ => {
            desk.get_approved("A", "300").await?;
            vec![answer(desk.refund("A", "300").await?)]
        }
    })
}

fn answer(receipt: Receipt) -> String {
    receipt.code.unwrap_or(receipt.status.to_string())
}
