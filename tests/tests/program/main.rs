//! The program's promises, checked against its sBPF binary.

mod payments;
