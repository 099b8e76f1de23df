//! Figures as SVG.

use unicode_width::UnicodeWidthStr;

use super::scale::{Scale, scales, tally};
use super::shortened;
use crate::render::terminal::wrap;
use crate::render::{escape_markup, visible};
use crate::report::Style;
use crate::report::figure::{Figure, Ink, Key, Mark, Panel, Point, Stroke, Ticks};

const WIDTH: f64 = 640.0;
const TYPE_SIZE: f64 = 12.0;
/// The width of an average character, on the generous side.
const LETTER: f64 = 7.3;
const LINE: f64 = 18.0;
/// More points than this are drawn as a density.
const MOST_POINTS: usize = 4000;

/// Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
const PALETTE: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

fn colour(ink: Ink) -> &'static str {
    match ink {
        Ink::Series(at) => PALETTE[at % PALETTE.len()],
        Ink::Black => "#222222",
        Ink::Grey => "#777777",
    }
}

fn text_width(text: &str) -> f64 {
    text.width() as f64 * LETTER
}

#[derive(Default)]
struct Svg(String);

/// A panel's place on the page.
struct Frame<'a> {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
    x: &'a Scale,
    y: &'a Scale,
    /// Room between the ends of the scales and the frame.
    margin: (f64, f64),
}

impl Frame<'_> {
    fn place(&self, (x, y): Point) -> Point {
        let (across, down) = self.margin;
        (
            self.left + across + self.x.share(x) * (self.width - 2.0 * across),
            self.top + down + (1.0 - self.y.share(y)) * (self.height - 2.0 * down),
        )
    }

    fn path(&self, points: &[Point]) -> String {
        let strokes = points.split(|(x, y)| !x.is_finite() || !y.is_finite());
        let step = |(at, point): (usize, &Point)| {
            let (x, y) = self.place(*point);
            format!("{}{x:.1} {y:.1}", if at == 0 { 'M' } else { 'L' })
        };
        strokes.flat_map(|stroke| stroke.iter().enumerate().map(step)).collect()
    }
}

impl Svg {
    fn add(&mut self, element: String) {
        self.0 += &element;
        self.0.push('\n');
    }

    /// `y` is the middle of the line of text.
    fn text(&mut self, (x, y): Point, anchor: &str, text: &str, more: &str) {
        if !text.is_empty() {
            self.add(format!(
                r#"<text x="{x:.1}" y="{:.1}" text-anchor="{anchor}"{more}>{}</text>"#,
                y + 0.35 * TYPE_SIZE,
                escape_markup(text)
            ));
        }
    }

    fn turned_text(&mut self, (x, y): Point, degrees: i32, anchor: &str, text: &str) {
        self.text((x, y), anchor, text, &format!(r#" transform="rotate({degrees} {x:.1} {y:.1})""#));
    }

    fn stroke(&mut self, path: &str, ink: Ink, stroke: Stroke) {
        let (width, dashes) = match stroke {
            Stroke::Solid => (2.0, "none"),
            Stroke::Thin => (1.0, "none"),
            Stroke::Dashed => (1.3, "6 4"),
            Stroke::Dotted => (1.5, "2 3"),
        };
        self.add(format!(
            r#"<path d="{path}" fill="none" stroke="{}" stroke-width="{width}" stroke-dasharray="{dashes}"/>"#,
            colour(ink)
        ));
    }

    fn fill(&mut self, path: &str, colour: &str, opacity: f64) {
        self.add(format!(r#"<path d="{path}" fill="{colour}" fill-opacity="{opacity:.2}"/>"#));
    }

    /// Each series has a shape as well as a colour, so that it survives a black and white print.
    fn dots(&mut self, centres: impl Iterator<Item = Point>, ink: Ink, r: f64, opacity: f64) {
        let dot = |(x, y): Point| match ink {
            Ink::Series(at) if at % 4 == 1 => {
                format!(r#"<path d="M{x:.1} {:.1}l{:.1} {:.1}h{:.1}z"/>"#, y - 1.3 * r, 1.2 * r, 2.1 * r, -2.4 * r)
            }
            Ink::Series(at) if at % 4 == 2 => {
                format!(r#"<path d="M{:.1} {:.1}h{2:.1}v{2:.1}h-{2:.1}z"/>"#, x - 0.9 * r, y - 0.9 * r, 1.8 * r)
            }
            Ink::Series(at) if at % 4 == 3 => format!(
                r#"<path d="M{x:.1} {:.1}l{1:.1} {1:.1}l-{1:.1} {1:.1}l-{1:.1} -{1:.1}z"/>"#,
                y - 1.3 * r,
                1.3 * r
            ),
            _ => format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{r}"/>"#),
        };
        self.add(format!(
            r#"<g fill="{}" fill-opacity="{opacity}">{}</g>"#,
            colour(ink),
            centres.map(dot).collect::<String>()
        ));
    }

    /// Shades small squares by how many points they hold. A lone point still shows.
    fn density(&mut self, frame: &Frame, x: &[f64], y: &[f64], ink: Ink) {
        const SQUARE: f64 = 3.0;
        const SHADES: usize = 6;
        let size = ((frame.width / SQUARE) as usize + 1, (frame.height / SQUARE) as usize + 1);
        let (left, top) = (frame.left.round(), frame.top.round());
        let counts = tally(x, y, size, |x, y| {
            let (x, y) = frame.place((x, y));
            ((x - left) / SQUARE, (y - top) / SQUARE)
        });
        let most = f64::from(counts.iter().copied().max().unwrap_or(1).max(8));
        let shade = |count: &u32| {
            (*count > 0).then(|| (f64::from(*count).ln() / most.ln() * (SHADES - 1) as f64).round() as usize)
        };
        let mut paths = vec![String::new(); SHADES];
        for (row, counts) in counts.chunks(size.0).enumerate() {
            let mut column = 0;
            for run in counts.chunk_by(|a, b| shade(a) == shade(b)) {
                if let Some(shade) = shade(&run[0]) {
                    paths[shade] += &format!(
                        "M{} {}h{2}v{SQUARE}h-{2}z",
                        left + column as f64 * SQUARE,
                        top + row as f64 * SQUARE,
                        run.len() as f64 * SQUARE
                    );
                }
                column += run.len();
            }
        }
        (0..)
            .zip(paths)
            .filter(|(_, path)| !path.is_empty())
            .for_each(|(shade, path)| self.fill(&path, colour(ink), 0.3 + 0.14 * f64::from(shade)));
    }

    fn marks(&mut self, frame: &Frame, panel: &Panel, most_points: usize) {
        let points: usize =
            panel.marks.iter().map(|mark| if let Mark::Points(x, ..) = mark { x.len() } else { 0 }).sum();
        let crowding = points as f64 * 500.0 / frame.width;
        let (radius, opacity) = if crowding <= 100.0 {
            (3.8, 0.85)
        } else if crowding <= 700.0 {
            (2.8, 0.7)
        } else {
            (1.8, 0.55)
        };
        let mut taken: Vec<(Point, f64)> = Vec::new();
        for mark in &panel.marks {
            match mark {
                Mark::Points(x, y, ink) if points > most_points => self.density(frame, x, y, *ink),
                Mark::Points(x, y, ink) => {
                    let centres = x.iter().zip(y.iter()).map(|(&x, &y)| frame.place((x, y)));
                    self.dots(centres.filter(|(x, y)| x.is_finite() && y.is_finite()), *ink, radius, opacity);
                }
                Mark::Line(points, ink, stroke) => self.stroke(&frame.path(points), *ink, *stroke),
                Mark::Shade(points, ink) => self.fill(&frame.path(points), colour(*ink), 0.17),
                Mark::Bar(left, right, height) => {
                    let outline = frame.path(&[(*left, 0.0), (*left, *height), (*right, *height), (*right, 0.0)]);
                    self.fill(&outline, PALETTE[0], 0.45);
                    self.stroke(&outline, Ink::Series(0), Stroke::Thin);
                }
                Mark::Tile((x, y), value) => {
                    let corners = [(-0.48, -0.48), (0.48, -0.48), (0.48, 0.48), (-0.48, 0.48)]
                        .map(|(across, up)| (x + across, y + up));
                    self.fill(&frame.path(&corners), PALETTE[usize::from(*value < 0.0)], 0.04 + 0.7 * value.abs());
                    if frame.width / frame.x.ticks.len() as f64 > 32.0 {
                        self.text(
                            frame.place((*x, *y)),
                            "middle",
                            &Style::Ratio.format(*value, 2).replace('-', "−"),
                            "",
                        );
                    }
                }
                Mark::Flag(at, sign, label) => self.flag(frame, frame.place(*at), *sign, label, &mut taken),
                Mark::Text(at, text) => self.text(frame.place(*at), "middle", text, ""),
            }
        }
    }

    fn flag(&mut self, frame: &Frame, (x, y): Point, sign: char, label: &str, taken: &mut Vec<(Point, f64)>) {
        match sign {
            'o' => self.add(format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="none" stroke="{}"/>"#,
                colour(Ink::Black)
            )),
            '*' => {
                self.stroke(&format!("M{x:.1} {:.1}v10m-4.3 -7.5l8.6 5m0 -5l-8.6 5", y - 5.0), Ink::Black, Stroke::Thin)
            }
            _ => {}
        }
        let width = text_width(label);
        let is_free = |left: &f64| {
            let overlaps = |&((other, level), length): &(Point, f64)| {
                (level - y).abs() < TYPE_SIZE && other < left + width + 3.0 && *left < other + length + 3.0
            };
            *left > frame.left && left + width < frame.left + frame.width && !taken.iter().any(overlaps)
        };
        if let Some(left) = [x + 8.0, x - 8.0 - width].into_iter().find(is_free).filter(|_| !label.is_empty()) {
            taken.push(((left, y), width));
            self.text((left, y), "start", label, r#" font-size="11""#);
        }
    }

    fn grid(&mut self, frame: &Frame, panel: &Panel) {
        let Frame { left, top, width, height, .. } = *frame;
        let has_grid = |ticks: &Ticks| matches!(ticks, Ticks::Round | Ticks::Counts);
        let level = frame
            .y
            .ticks
            .iter()
            .filter(|_| has_grid(&panel.y.ticks))
            .map(|(y, _)| format!("M{left:.1} {:.1}h{width:.1}", frame.place((0.0, *y)).1));
        let upright = frame
            .x
            .ticks
            .iter()
            .filter(|_| has_grid(&panel.x.ticks))
            .map(|(x, _)| format!("M{:.1} {top:.1}v{height:.1}", frame.place((*x, 0.0)).0));
        let lines: String = level.chain(upright).collect();
        if !lines.is_empty() {
            self.add(format!(r##"<path d="{lines}" stroke="#e8e8e8"/>"##));
            self.stroke(&format!("M{left:.1} {top:.1}v{height:.1}h{width:.1}"), Ink::Grey, Stroke::Thin);
        }
    }

    /// Writes the legend from `top` down, and says where it ends.
    fn legend(&mut self, figure: &Figure, left: f64, top: f64) -> f64 {
        let (mut x, mut y) = (left, top + LINE / 2.0);
        for (label, key) in &figure.legend {
            let label = shortened(label, ((WIDTH - left - 40.0) / LETTER) as usize);
            if x > left && x + 30.0 + text_width(&label) > WIDTH {
                (x, y) = (left, y + LINE);
            }
            match *key {
                Key::Points(ink) => self.dots([(x + 16.0, y)].into_iter(), ink, 3.8, 0.85),
                Key::Line(ink, stroke) => self.stroke(&format!("M{x:.1} {y:.1}h22"), ink, stroke),
            }
            self.text((x + 28.0, y), "start", &label, "");
            x += 40.0 + text_width(&label);
        }
        if figure.legend.is_empty() { top } else { y + LINE / 2.0 }
    }
}

const LONGEST_NAME: usize = 24;

fn tick_label(label: &str) -> String {
    let label = shortened(label, LONGEST_NAME);
    label.strip_prefix('-').map_or(label.clone(), |rest| format!("−{rest}"))
}

pub fn draw(figure: &Figure, digits: usize) -> String {
    let (side, first) = (figure.side(), &figure.panels[0]);
    let parts = side as f64;
    let (xs, ys) =
        scales(figure, &|letters| (520.0 / parts / (letters as f64 * LETTER + 14.0)) as usize, 8 / side.min(2));
    let mut svg = Svg::default();
    let mut top = 10.0;
    for line in wrap(&visible(&figure.title), 68) {
        svg.text((WIDTH / 2.0, top + 10.0), "middle", &line, r#" font-size="15""#);
        top += 22.0;
    }
    top += 8.0;
    let label_room = ys.iter().map(|scale| scale.longest_label().min(LONGEST_NAME)).max().unwrap_or(0) as f64 * LETTER;
    let left = 20.0 + label_room + if first.y.label.is_empty() { 0.0 } else { LINE + 4.0 };
    let gap = if side > 1 { 14.0 } else { 0.0 };
    let width = (WIDTH - left - 26.0 + gap) / parts - gap;
    let height = match &first.y.ticks {
        Ticks::Hidden(low, high) => width * (high - low) / (xs[0].high - xs[0].low),
        Ticks::Names(names) => (names.len() as f64 * 44.0).clamp(110.0, 440.0_f64.max(names.len() as f64 * 15.0)),
        _ if side > 1 => width * 0.85,
        _ => 340.0,
    };
    let is_crowded = matches!(first.x.ticks, Ticks::Names(_))
        && xs[0].longest_label() as f64 * LETTER > width / xs[0].ticks.len() as f64 - 6.0;
    let bottom = top + parts * (height + gap) - gap;
    let below = if is_crowded { xs[0].longest_label().min(LONGEST_NAME) as f64 * LETTER + 12.0 } else { 22.0 };
    for (at, panel) in figure.panels.iter().enumerate() {
        let (row, column) = (at / side, at % side);
        let margin = |ticks: &Ticks| if matches!(ticks, Ticks::Round) { 9.0 } else { 0.0 };
        let (x, y) = (&xs[column], &ys[row]);
        let frame = Frame {
            left: left + column as f64 * (width + gap),
            top: top + row as f64 * (height + gap),
            width,
            height,
            x,
            y,
            margin: (margin(&panel.x.ticks), margin(&panel.y.ticks)),
        };
        svg.grid(&frame, panel);
        svg.marks(&frame, panel, MOST_POINTS / side);
        if column == 0 {
            y.ticks.iter().for_each(|(value, label)| {
                svg.text((left - 7.0, frame.place((0.0, *value)).1), "end", &tick_label(label), "")
            });
            svg.turned_text(
                (20.0, frame.top + height / 2.0),
                -90,
                "middle",
                &shortened(&panel.y.label, (height / LETTER) as usize),
            );
        }
        if row == side - 1 {
            for (across, label) in
                x.ticks.iter().map(|(value, label)| (frame.place((*value, 0.0)).0, tick_label(label)))
            {
                if is_crowded {
                    svg.turned_text((across, bottom + 7.0), -90, "end", &label)
                } else {
                    svg.text((across, bottom + 13.0), "middle", &label, "")
                }
            }
            svg.text(
                (frame.left + width / 2.0, bottom + below + 11.0),
                "middle",
                &shortened(&panel.x.label, (width / LETTER) as usize),
                "",
            );
        }
    }
    let mut end =
        svg.legend(figure, left.min(70.0), bottom + below + if first.x.label.is_empty() { 0.0 } else { LINE + 8.0 });
    for line in figure.captions.iter().flat_map(|caption| wrap(&visible(&caption.plain(digits)), 84)) {
        svg.text((left.min(70.0), end + LINE / 2.0), "start", &line, "");
        end += LINE;
    }
    let height = (end + 10.0).ceil();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" \
         font-family=\"'DejaVu Sans', Verdana, sans-serif\" font-size=\"{TYPE_SIZE}\" fill=\"#222222\">\n\
         <title>{}</title>\n<rect width=\"{WIDTH}\" height=\"{height}\" fill=\"#ffffff\"/>\n{}</svg>\n",
        escape_markup(&figure.title),
        svg.0
    )
}
