//! Suites that run the sBPF binary.
