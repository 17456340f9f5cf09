//! The program's promises, checked against its sBPF binary.
//!
//! Every `submit` and `spend` here also checks balances and the dry run: see `Chain::submit`.

mod access;
mod approvals;
mod cost;
mod edits;
mod golden;
mod ids;
mod limits;
mod orders;
mod payments;
mod refusal_order;
mod roles;
mod simulation;
mod tokens;
mod withdrawals;
