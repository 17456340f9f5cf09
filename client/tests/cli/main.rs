//! The real binary against the embedded cluster. One test binary, because each takes long to link.

mod support;

mod advice;
mod bad_input;
mod books;
mod consent;
mod destinations;
mod faults;
mod mcp;
mod misdirection;
mod multisig;
mod owning;
mod paying;
mod prompt;
mod released;
mod rent;
mod rotation;
mod setup;
mod shop;
mod showcase;
mod stopping;
mod streams;
mod tokens;
