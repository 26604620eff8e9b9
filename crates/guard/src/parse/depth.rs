//! Parsers and visitors recurse, and a file decides how deep.

use std::sync::LazyLock;

use crate::limits::MAX_NESTING;

const SMALLEST_STACK: usize = 1 << 20;

/// Only the part of a stack that is used takes memory, but all of it counts against a limit such as `ulimit -v`.
/// This is the largest size that every thread can have, with most of the address space left for other things.
static LARGEST_STACK: LazyLock<usize> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().map_or(1, usize::from) + 1;
    let mut bytes = 2 << 30;
    while bytes > SMALLEST_STACK && !can_reserve(4 * threads, bytes) {
        bytes /= 2;
    }
    bytes
});

fn can_reserve(blocks: usize, bytes: usize) -> bool {
    let mut reserved = vec![Vec::<u8>::new(); blocks];
    let fits = reserved.iter_mut().all(|block| block.try_reserve_exact(bytes).is_ok());
    // The compiler may leave out an allocation that nothing uses.
    std::hint::black_box(reserved);
    fits
}

/// The stack of a worker thread.
pub(crate) fn worker_stack_bytes() -> usize {
    LARGEST_STACK.min(256 << 20)
}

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
    let needed = (source.len() * BYTES_A_LEVEL).clamp(SMALLEST_STACK, *LARGEST_STACK);
    stacker::maybe_grow(needed, needed, work)
}
