//! The commands that run the embedded cluster: `localnet`, `demo` and `drill`.

mod demo;
mod drill;
mod shop;
mod stage;

pub use demo::demo;
pub use drill::drill;

use super::output::{Line, Report};
use super::{Context, examples};
use clap::Args;
use purser_client::Result;
use purser_client::localnet::Localnet;
use serde_json::json;

/// Run a local cluster on 127.0.0.1 with the program loaded, until Ctrl-C
#[derive(Args)]
#[command(after_help = examples!("localnet", "localnet --port 9000"))]
pub struct Serve {
    /// For JSON-RPC. WebSocket takes the next one up, and 0 takes any that is free
    #[arg(long, default_value_t = 8899)]
    port: u16,
    /// The time between blocks. A transaction expires after 150 of them
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    slot_time: u64,
}

impl Serve {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let cluster = Localnet::start(self.port, self.slot_time)?;
        let (url, program) =
            (cluster.node().url.to_string(), cluster.node().program_id.to_string());
        let line = Line::good(
            "Ready: ",
            format!("{url}, with Purser at {program}. Ctrl-C stops it, and it keeps nothing."),
        );
        Report::new(&json!({ "url": url, "program_id": program }), [line])
            .print(context.globals.output);
        tokio::signal::ctrl_c().await.ok();
        Ok(Report::silent())
    }
}
