//! Draws figures: in a terminal, as SVG, and as PNG by way of the SVG.

mod canvas;
mod scale;
pub mod svg;
pub(super) mod terminal;

use std::sync::{Arc, LazyLock};

use resvg::{tiny_skia, usvg};

use crate::report::figure::Figure;

/// The font is built in, so a PNG looks the same everywhere. It is loaded when first needed.
static FONTS: LazyLock<usvg::FontdbResolver> = LazyLock::new(|| {
    usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(dejavu::sans::regular())));
        // Without this, all text vanishes.
        fonts.set_sans_serif_family("DejaVu Sans");
        fonts
    })
});

/// Pixels for each unit of the SVG: 300 dots an inch across a page.
const PNG_SCALE: f32 = 3.0;

/// The content of a file with this ending.
pub fn file(figure: &Figure, digits: usize, ending: &str) -> std::io::Result<Vec<u8>> {
    if ending.eq_ignore_ascii_case("png") {
        Ok(png(figure, digits)?.0)
    } else {
        Ok(svg::draw(figure, digits).into_bytes())
    }
}

/// With its width and height.
pub fn png(figure: &Figure, digits: usize) -> std::io::Result<(Vec<u8>, (u32, u32))> {
    let resolvers = usvg::Resolvers { font: &*FONTS, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(&svg::draw(figure, digits), &usvg::Options::default(), &resolvers)
        .map_err(std::io::Error::other)?;
    let size = tree.size().to_int_size().scale_by(PNG_SCALE);
    let mut image = size
        .and_then(|size| tiny_skia::Pixmap::new(size.width(), size.height()))
        .ok_or(std::io::ErrorKind::OutOfMemory)?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(PNG_SCALE, PNG_SCALE), &mut image.as_mut());
    Ok((image.encode_png().map_err(std::io::Error::other)?, (image.width(), image.height())))
}

/// Cuts text to `most` characters.
fn shortened(text: &str, most: usize) -> String {
    let text = super::visible(text);
    if text.chars().count() <= most { text.into() } else { text.chars().take(most.max(2) - 1).chain(['…']).collect() }
}
