//! `history --chain`, `watch` and `doctor`.
