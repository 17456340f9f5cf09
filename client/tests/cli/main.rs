//! The real binary against the embedded cluster. One test binary, because each takes long to link.

mod support;

mod books;
mod faults;
mod mcp;
mod showcase;
