//! From an image's file to its pixels.

use std::io::Cursor;
use std::sync::LazyLock;

use image::imageops::{FilterType, overlay};
use image::{DynamicImage, ImageFormat, ImageReader, Limits, Rgba, RgbaImage};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, fontdb};

use super::Wanted;
use super::inspect::{distance, problems};
use crate::limits::{MAX_PICTURE_SIDE, MAX_TEXT_BYTES};
use crate::outputs::{Image, ImageKind};

/// The first that is there counts.
pub(super) const FORMATS: [&str; 5] = ["png", "webp", "jpg", "jpeg", "svg"];
/// Pixels for each of the game's, for sharp screens.
pub(super) const SCALE: u32 = 2;
const THUMBNAIL_SIDE: u32 = 384;
/// How far from a corner's colour the ground behind a sprite may stray.
const GROUND_TOLERANCE: f32 = 28.0;

/// Loaded when the first text is met.
static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(system_fonts));

/// The library's own default is Arial, which many servers lack.
fn system_fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    let names = fonts.faces().filter_map(|face| Some(face.families.first()?.0.clone()));
    if let Some(name) = names.max_by_key(|name| name.ends_with("Sans") || name == "Arial") {
        fonts.set_sans_serif_family(&name);
        fonts.set_serif_family(name);
    }
    fonts
}

pub(super) struct Art {
    pub(super) format: &'static str,
    pub(super) bytes: Vec<u8>,
}

pub(super) struct Picture {
    /// At the manifest's size, times [`SCALE`].
    pub(super) pixels: RgbaImage,
    /// The file's own.
    pub(super) size: (f32, f32),
    pub(super) is_vector: bool,
}

impl Art {
    /// As it is to be stored, and what the checks find.
    pub(super) fn prepared(mut self, wanted: &Wanted) -> Result<(Self, Vec<String>), String> {
        if self.format != "svg" {
            let mut decoded = decoded(&self.bytes)?;
            if wanted.image.kind != ImageKind::Background {
                decoded = cut_out(decoded.into_rgba8()).into();
            }
            let is_large = decoded.width() >= wanted.image.width || decoded.height() >= wanted.image.height;
            // One that is too small stays so, for the checks to find.
            self.bytes = png(if is_large { fitted(&decoded, &wanted.image) } else { decoded.into_rgba8() })?;
        }
        let picture = self.picture(&wanted.image)?;
        Ok((self, problems(&picture, wanted)))
    }

    pub(super) fn picture(&self, image: &Image) -> Result<Picture, String> {
        if self.format == "svg" {
            return rendered(&self.bytes, image);
        }
        let decoded = decoded(&self.bytes)?;
        Ok(Picture {
            pixels: fitted(&decoded, image),
            size: (decoded.width() as f32, decoded.height() as f32),
            is_vector: false,
        })
    }
}

fn decoded(bytes: &[u8]) -> Result<DynamicImage, String> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_PICTURE_SIDE), Some(MAX_PICTURE_SIDE));
    let mut reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string())?;
    reader.limits(limits);
    reader.decode().map_err(|error| {
        format!("it is no PNG, JPEG or WebP of up to {MAX_PICTURE_SIDE} pixels a side: {error}")
    })
}

/// A background is cropped to its frame, and anything else stands whole in the middle of it.
fn fitted(decoded: &DynamicImage, image: &Image) -> RgbaImage {
    let (width, height) = (image.width * SCALE, image.height * SCALE);
    if image.kind == ImageKind::Background {
        return decoded.resize_to_fill(width, height, FilterType::CatmullRom).into_rgba8();
    }
    let (whole, mut frame) =
        (decoded.resize(width, height, FilterType::CatmullRom).into_rgba8(), RgbaImage::new(width, height));
    overlay(&mut frame, &whole, ((width - whole.width()) / 2).into(), ((height - whole.height()) / 2).into());
    frame
}

/// Most image models know no transparency, so a plain ground is cleared from the corners inwards.
fn cut_out(mut pixels: RgbaImage) -> RgbaImage {
    let (right, bottom) = (pixels.width().saturating_sub(1), pixels.height().saturating_sub(1));
    let Some(&Rgba([ground @ .., 255])) = pixels.get_pixel_checked(0, 0) else { return pixels };
    let mut next = vec![(0, 0), (right, 0), (0, bottom), (right, bottom)];
    while let Some((x, y)) = next.pop() {
        if let Some(Rgba([rgb @ .., alpha @ 1..=255])) = pixels.get_pixel_mut_checked(x, y)
            && distance(rgb.map(f32::from), ground.map(f32::from)) <= GROUND_TOLERANCE
        {
            *alpha = 0;
            next.extend([(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]);
        }
    }
    pixels
}

fn rendered(svg: &[u8], image: &Image) -> Result<Picture, String> {
    if svg.len() > MAX_TEXT_BYTES {
        return Err(format!("it is over {} MiB", MAX_TEXT_BYTES >> 20));
    }
    let mut resolvers = usvg::Resolvers { font: &*FONTS, ..Default::default() };
    // It could otherwise show any file of this machine.
    resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
    let tree = usvg::Tree::from_str(&String::from_utf8_lossy(svg), &usvg::Options::default(), &resolvers);
    let tree = tree.map_err(|error| format!("it is no valid SVG: {error}"))?;
    let (width, height, own) = (image.width * SCALE, image.height * SCALE, tree.size());
    let mut canvas = Pixmap::new(width, height).ok_or("it has no size")?;
    resvg::render(
        &tree,
        Transform::from_scale(width as f32 / own.width(), height as f32 / own.height()),
        &mut canvas.as_mut(),
    );
    let pixels = RgbaImage::from_raw(width, height, canvas.take_demultiplied()).ok_or("it has no size")?;
    Ok(Picture { pixels, size: (own.width(), own.height()), is_vector: true })
}

/// A plain shape with the image's id on it.
pub(super) fn placeholder(Wanted { image, look }: &Wanted, index: usize) -> Art {
    let Image { id, width, height, kind, .. } = image;
    let (label, shorter) = (id.trim_start_matches("icon_"), width.min(height));
    let size = (*width as f32 * 1.5 / label.len().max(1) as f32).min(24.0);
    let (fill, radius) = match kind {
        ImageKind::Background => ("#d8dce4", 0),
        ImageKind::Icon => (look.palette[index % look.palette.len()].as_str(), shorter / 2),
        _ => (look.palette[index % look.palette.len()].as_str(), shorter / 5),
    };
    let svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">
<rect width="{width}" height="{height}" rx="{radius}" fill="{fill}" stroke="#20242c" stroke-width="3"/>
<text x="50%" y="50%" dy=".35em" text-anchor="middle" font-family="sans-serif" font-size="{size}"
 fill="#20242c" stroke="#fff" stroke-width="3" paint-order="stroke">{label}</text></svg>"##
    );
    Art { format: "svg", bytes: svg.into_bytes() }
}

pub(super) fn thumbnail(art: &Art, image: &Image) -> Result<Vec<u8>, String> {
    png(DynamicImage::from(art.picture(image)?.pixels).thumbnail(THUMBNAIL_SIDE, THUMBNAIL_SIDE).into_rgba8())
}

pub(super) fn png(pixels: RgbaImage) -> Result<Vec<u8>, String> {
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(pixels).write_to(&mut bytes, ImageFormat::Png).map_err(|error| error.to_string())?;
    Ok(bytes.into_inner())
}
