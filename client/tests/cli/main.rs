//! The real binary against the embedded cluster. One test binary, because each takes long to link.

mod support;

mod advice;
mod bad_input;
mod books;
mod faults;
mod mcp;
mod misdirection;
mod multisig;
mod owning;
mod paying;
mod prompt;
mod released;
mod setup;
mod shop;
mod showcase;
mod streams;
mod tokens;
