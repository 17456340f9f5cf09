//! A vault's books, from the chain alone.
