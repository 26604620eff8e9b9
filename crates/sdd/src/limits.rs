//! Bounds of `sdd.yaml`.

/// Bytes in a spec.
pub const MAX_SPEC_BYTES: u64 = 1024 * 1024;
