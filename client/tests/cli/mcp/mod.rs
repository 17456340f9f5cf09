//! The MCP server, through the real binary's standard input and output.

mod client;
mod config;
mod payments;
mod protocol;
mod troubles;
