//! A direction, in one byte a number. That is a quarter of the bytes to scan, and moves a cosine by about 0.001.

/// The same model gives nearly the same vector on other hardware. Another model doesn't come close.
const SAME_MODEL_COSINE: f32 = 0.98;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Vector {
    /// Each is an `i8`.
    pub(super) bytes: Vec<u8>,
    /// One over its length.
    pub(super) scale: f32,
}

impl Vector {
    pub(super) fn rounded(numbers: &[f32]) -> Self {
        let largest = numbers.iter().fold(f32::MIN_POSITIVE, |largest, number| number.abs().max(largest));
        let bytes: Vec<_> =
            numbers.iter().map(|number| ((number / largest * 127.0).round() as i8).cast_unsigned()).collect();
        let length = (dot(&widened(&bytes), &bytes) as f32).sqrt();
        Self { scale: 1.0 / length.max(1.0), bytes }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let cosine = || dot(&widened(&self.bytes), &other.bytes) as f32 * self.scale * other.scale;
        self == other || self.bytes.len() == other.bytes.len() && cosine() >= SAME_MODEL_COSINE
    }
}

pub(super) fn widened(bytes: &[u8]) -> Vec<i16> {
    bytes.iter().map(|byte| i16::from(byte.cast_signed())).collect()
}

/// In this form it compiles to the processor's paired multiply-add.
pub(super) fn dot(wide: &[i16], bytes: &[u8]) -> i32 {
    wide.iter().zip(bytes).map(|(one, other)| i32::from(*one) * i32::from(other.cast_signed())).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn rounding_keeps_the_cosine(pairs in prop::collection::vec((-3f32..3.0, -0.1f32..0.1), 384)) {
            let (one, other): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            let exact = |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
            let cosine = exact(&one, &other) / (exact(&one, &one) * exact(&other, &other)).sqrt();
            let [one, other] = [one, other].map(|numbers| Vector::rounded(&numbers));
            let rounded = dot(&widened(&one.bytes), &other.bytes) as f32 * one.scale * other.scale;
            prop_assert!((rounded - cosine).abs() < 0.002 && one.is_like(&one) && !one.is_like(&other));
        }
    }
}
