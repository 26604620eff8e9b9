//! Parsers and visitors recurse, and a file decides how deep.

use crate::limits::MAX_NESTING;

/// The stack of a worker thread. Only the part that is used takes memory.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// Brackets in strings count too, which real code keeps far below the limit.
pub(crate) fn is_too_nested(source: &str) -> bool {
    let mut depth = 0usize;
    source.bytes().any(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTING
    })
}

/// Chains such as `!!!…` and `a + a + …` nest with no brackets, by up to a level for each byte.
pub(crate) fn with_stack_for<T>(source: &str, work: impl FnOnce() -> T) -> T {
    const BYTES_A_LEVEL: usize = 4096;
    let needed = (source.len() * BYTES_A_LEVEL).clamp(1 << 20, 2 << 30);
    stacker::maybe_grow(needed, needed, work)
}
