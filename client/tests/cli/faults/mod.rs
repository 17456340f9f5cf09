//! Payments through crashes, races and a misbehaving node.
