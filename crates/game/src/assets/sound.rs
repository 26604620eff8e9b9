//! Sound effects, as a few notes of one wave.

use std::f64::consts::TAU;
use std::io::Cursor;

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::outputs::{Sound, Wave};

const RATE: u32 = 22_050;
/// Of a note, in seconds. One that began at full strength would click.
const ATTACK: f64 = 0.004;

pub(super) fn wav(sound: &Sound) -> hound::Result<Vec<u8>> {
    let spec =
        WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
    let mut bytes = Cursor::new(Vec::new());
    let (mut writer, length) = (WavWriter::new(&mut bytes, spec)?, sound.seconds / sound.notes.len() as f64);
    for hertz in &sound.notes {
        for sample in 0..(length * f64::from(RATE)) as u32 {
            let time = f64::from(sample) / f64::from(RATE);
            let strength = (time / ATTACK).min(1.0) * (1.0 - time / length).powf(1.5);
            writer.write_sample((level(sound.wave, time * hertz) * strength * f64::from(i16::MAX)) as i16)?;
        }
    }
    writer.finalize()?;
    Ok(bytes.into_inner())
}

/// After this many periods. Each wave is scaled to sound about as loud as the others.
fn level(wave: Wave, periods: f64) -> f64 {
    let sine = (periods * TAU).sin();
    match wave {
        Wave::Sine => 0.5 * sine,
        Wave::Triangle => 0.35 * sine.asin(),
        Wave::Square => 0.18 * sine.signum(),
        // The same pack always gives the same file, and a higher note a brighter hiss.
        Wave::Noise => 0.3 * (((periods * 8.0).floor() * 12.9898).sin() * 43_758.5).fract(),
    }
}
