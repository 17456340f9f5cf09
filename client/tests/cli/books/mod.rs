//! `history --chain`, `watch` and `doctor`.

mod history;
mod poor_nodes;

use crate::support::proxy::{Proxy, Reply};
use crate::support::{Run, World};
use serde_json::Value;

/// Pays ada, and gives the signature.
fn pay(world: &World, amount: &str) -> String {
    world.run(&format!("pay --to ada --amount {amount} --again")).is("paid").text("signature").into()
}

/// The entries of one kind in a statement.
fn entries<'a>(statement: &'a Run, kind: &str) -> Vec<&'a Value> {
    let all = statement.json["entries"].as_array().unwrap_or_else(|| panic!("{statement:#?}"));
    all.iter().filter(|entry| entry["kind"] == kind).collect()
}

/// One field of each value.
fn column<'a>(values: &[&'a Value], field: &str) -> Vec<&'a Value> {
    values.iter().map(|value| &value[field]).collect()
}

/// Makes the node leave these transactions out of every listing.
fn forget(proxy: &Proxy, signatures: Vec<String>) {
    proxy.behave(move |call| {
        let mut response = call.forward();
        if call.method == "getSignaturesForAddress" {
            let listed = response["result"].as_array_mut().unwrap();
            listed.retain(|each| signatures.iter().all(|hidden| each["signature"] != *hidden));
        }
        Reply::Json(response)
    });
}
