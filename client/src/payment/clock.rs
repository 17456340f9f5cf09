//! The chain's time between two reads of it, whatever this machine's calendar says.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long a reading stays good to within a second or two.
const FRESH: Duration = Duration::from_secs(3);

/// The last Unix time that the chain gave, and when.
#[derive(Default)]
pub(super) struct ChainClock(Mutex<Option<(i64, Instant)>>);

impl ChainClock {
    pub fn set(&self, unix: i64) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some((unix, Instant::now()));
    }

    /// `None` unless the chain was read just now.
    pub fn now(&self) -> Option<i64> {
        let (unix, read_at) = (*self.0.lock().unwrap_or_else(PoisonError::into_inner))?;
        let elapsed = Some(read_at.elapsed()).filter(|elapsed| *elapsed < FRESH)?;
        Some(unix + elapsed.as_secs().cast_signed())
    }
}
