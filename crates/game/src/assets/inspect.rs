//! The checks of an image that need no model: its size, its transparency and its palette.

use image::Rgba;

use super::Wanted;
use super::picture::Picture;
use crate::outputs::{Image, ImageKind};
use crate::rules::colour;

/// Pixels that are looked at, along each side.
const SAMPLES: u32 = 48;
/// How far a colour may be from the nearest shade of the palette's.
const PALETTE_TOLERANCE: f32 = 40.0;
/// Of an image's visible pixels.
const LEAST_IN_PALETTE: f32 = 0.6;
/// How much of white or black a shade may hold.
const TINTS: [f32; 3] = [0.0, 0.2, 0.4];

pub(super) fn problems(
    Picture { pixels, size, is_vector }: &Picture,
    Wanted { image, look }: &Wanted,
) -> Vec<String> {
    let Image { width, height, kind, .. } = image;
    let along = |side: u32| (0..SAMPLES).map(move |step| step * (side - 1) / (SAMPLES - 1));
    let samples =
        along(pixels.width()).flat_map(|x| along(pixels.height()).map(move |y| *pixels.get_pixel(x, y)));
    let visible: Vec<_> =
        samples.filter(|pixel| pixel[3] >= 128).map(|Rgba([rgb @ .., _])| rgb.map(f32::from)).collect();
    let covered = visible.len() as f32 / (SAMPLES * SAMPLES) as f32;

    let tinted = |rgb: [u8; 3]| {
        TINTS.into_iter().flat_map(move |tint| {
            [0.0, 255.0].map(|with| rgb.map(|own| f32::from(own) * (1.0 - tint) + with * tint))
        })
    };
    let shades: Vec<_> = look.palette.iter().filter_map(|text| colour(text)).flat_map(tinted).collect();
    let is_in_palette =
        |rgb: &&[f32; 3]| shades.iter().any(|shade| distance(**rgb, *shade) <= PALETTE_TOLERANCE);
    let in_palette = visible.iter().filter(is_in_palette).count() as f32 / visible.len() as f32;

    let (is_background, wanted) = (*kind == ImageKind::Background, (*width as f32, *height as f32));
    let fits = match is_vector {
        true => (size.0 / size.1 / (wanted.0 / wanted.1) - 1.0).abs() <= 0.05,
        false => size.0 >= wanted.0 || size.1 >= wanted.1,
    };
    let checks = [
        (!fits, format!("it is {} by {}, and should be {width} by {height}", size.0, size.1)),
        (covered < 0.03, "it shows next to nothing".to_owned()),
        (
            is_background && covered < 0.97,
            "it has transparent parts, and must fill the whole frame".to_owned(),
        ),
        (!is_background && covered > 0.99, "its background is not transparent".to_owned()),
        (
            in_palette < LEAST_IN_PALETTE,
            format!("only {:.0}% of it is in the palette's colours", in_palette * 100.0),
        ),
    ];
    checks.into_iter().filter_map(|(fails, problem)| fails.then_some(problem)).collect()
}

pub(super) fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    let (red, green, blue) = (a[0] - b[0], a[1] - b[1], a[2] - b[2]);
    (red * red + green * green + blue * blue).sqrt()
}
