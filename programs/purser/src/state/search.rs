//! Scanning a slice in few instructions, which is all that counts on chain.

/// Scans go by groups of this many, which the compiler unrolls to two instructions an item.
const GROUP: usize = 8;

#[inline(always)]
pub fn first<T>(items: &[T], wanted: impl Fn(&T) -> bool) -> Option<&T> {
    let (groups, rest) = items.as_chunks::<GROUP>();
    for group in groups {
        for item in group {
            if wanted(item) {
                return Some(item);
            }
        }
    }
    rest.iter().find(|item| wanted(item))
}

#[inline(always)]
pub fn last<T>(items: &[T], wanted: impl Fn(&T) -> bool) -> Option<&T> {
    let (rest, groups) = items.as_rchunks::<GROUP>();
    for group in groups.iter().rev() {
        for item in group.iter().rev() {
            if wanted(item) {
                return Some(item);
            }
        }
    }
    rest.iter().rfind(|item| wanted(item))
}
