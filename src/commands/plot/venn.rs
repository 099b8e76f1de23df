//! The Venn diagram of explained variance.
//!
//! The outcome is a circle of radius 1. Each predictor's circle covers exactly its r² of that, and
//! the circles are then turned and resized until the unique and shared areas match too.

use std::f64::consts::{PI, TAU};

use crate::commands::regression::importance::Overlap;
use crate::diagnostic::{Result, fail};
use crate::report::figure::{Axis, Figure, Ink, Key, Mark, Panel, Point, Stroke, Ticks};
use crate::report::{Prose, Style, prose};

const MOST_TERMS: usize = 5;
const SAMPLES: usize = 2500;

#[derive(Clone, Copy)]
struct Circle {
    centre: Point,
    radius: f64,
}

const OUTCOME: Circle = Circle { centre: (0.0, 0.0), radius: 1.0 };

impl Circle {
    /// The circle in this direction that covers `share` of the outcome.
    fn covering(share: f64, angle: f64, radius: f64) -> Circle {
        let radius = radius.clamp(share.sqrt().max(0.45), 1.5);
        let covered = |d: f64| {
            let half_angle = |a: f64, b: f64| ((d * d + a * a - b * b) / (2.0 * d * a)).clamp(-1.0, 1.0).acos();
            let segment = |a: f64, b: f64| a * a * (half_angle(a, b) - (2.0 * half_angle(a, b)).sin() / 2.0);
            (segment(1.0, radius) + segment(radius, 1.0)) / PI
        };
        let distance = crate::stats::distributions::bisect((1.0 - radius).abs(), 1.0 + radius, |distance| {
            covered(distance) <= share
        });
        Circle { centre: (distance * angle.cos(), distance * angle.sin()), radius }
    }

    /// How far inside the circle a point is. Outside, it is negative.
    fn depth(&self, (x, y): Point) -> f64 {
        self.radius - ((x - self.centre.0).powi(2) + (y - self.centre.1).powi(2)).sqrt()
    }

    fn outline(&self) -> Vec<Point> {
        (0..=120)
            .map(|step| f64::from(step) * TAU / 120.0)
            .map(|angle| (self.centre.0 + self.radius * angle.cos(), self.centre.1 + self.radius * angle.sin()))
            .collect()
    }
}

/// A predictor's own position if only it covers the point; then shared; then unexplained.
fn region(circles: &[Circle], point: Point) -> usize {
    let mut covering = (0..circles.len()).filter(|&at| circles[at].depth(point) > 0.0);
    match (covering.next(), covering.next()) {
        (Some(only), None) => only,
        (Some(_), _) => circles.len(),
        _ => circles.len() + 1,
    }
}

/// The circles, and the largest error in any region's share.
fn arrange(overlap: &Overlap, shares: &[f64], points: &[Point]) -> (Vec<Circle>, f64) {
    let count = overlap.terms.len();
    let circles = |layout: &[f64]| {
        overlap
            .terms
            .iter()
            .zip(layout.chunks(2))
            .map(|(term, place)| Circle::covering(term.r * term.r, place[0], place[1]))
            .collect::<Vec<_>>()
    };
    let errors = |layout: &[f64]| {
        let (circles, mut errors) = (circles(layout), shares.to_vec());
        points.iter().for_each(|&point| errors[region(&circles, point)] -= 1.0 / points.len() as f64);
        errors
    };
    // Circles of the outcome's own size are preferred, since every standardized variable has one variance.
    let cost = |layout: &[f64]| {
        errors(layout).iter().map(|error| error * error).sum::<f64>()
            + 1e-4 * layout.chunks(2).map(|place| (place[1] - 1.0).powi(2)).sum::<f64>()
    };
    let descend = |spread: f64| {
        let mut layout: Vec<f64> =
            (0..count).flat_map(|at| [spread * ((count - 1) as f64 / 2.0 - at as f64), 1.0]).collect();
        let mut least = cost(&layout);
        for step in [0.6, 0.6, 0.3, 0.3, 0.15, 0.15, 0.08, 0.08, 0.04, 0.04, 0.02, 0.01] {
            for (at, change) in (0..2 * count).filter(|_| count > 1).flat_map(|at| [(at, step), (at, -step)]) {
                layout[at] += change;
                match cost(&layout) {
                    better if better < least => least = better,
                    _ => layout[at] -= change,
                }
            }
        }
        (least, layout)
    };
    let (_, best) =
        [0.5, 1.2, TAU / count as f64].map(descend).into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    (circles(&best), errors(&best).iter().fold(0.0, |worst, error| error.abs().max(worst)))
}

pub(super) fn draw(overlap: &Overlap, outcome: &str) -> Result<Figure> {
    if overlap.terms.len() > MOST_TERMS {
        fail!("too_large", "A Venn diagram of {} predictors cannot be read", overlap.terms.len(); "It is drawn for up to {MOST_TERMS}. `importance` gives the areas for any number.");
    }
    let shares: Vec<f64> =
        overlap.terms.iter().map(|term| term.unique).chain([overlap.shared(), 1.0 - overlap.r2]).collect();
    // A sunflower's spiral covers the disc evenly.
    let points: Vec<Point> = (0..SAMPLES)
        .map(|at| (((at as f64 + 0.5) / SAMPLES as f64).sqrt(), at as f64 * 2.399963))
        .map(|(r, angle)| (r * angle.cos(), r * angle.sin()))
        .collect();
    let (circles, error) = arrange(overlap, &shares, &points);
    let all = || circles.iter().chain([&OUTCOME]);
    let inks = || (0..circles.len()).map(Ink::Series).chain([Ink::Black]);
    let mut panel = Panel::new("", "");
    panel.marks.extend(circles.iter().zip(inks()).map(|(circle, ink)| Mark::Shade(circle.outline(), ink)));
    panel.marks.extend(all().zip(inks()).map(|(circle, ink)| {
        Mark::Line(circle.outline(), ink, if ink == Ink::Black { Stroke::Solid } else { Stroke::Thin })
    }));
    let clearance = |point: Point| all().map(|circle| circle.depth(point).abs()).fold(f64::INFINITY, f64::min);
    let roomiest = |candidates: &mut dyn Iterator<Item = Point>, least: f64| {
        candidates.max_by(|a, b| clearance(*a).total_cmp(&clearance(*b))).filter(|&point| clearance(point) > least)
    };
    for (at, share) in shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
        let spot = roomiest(&mut points.iter().copied().filter(|&point| region(&circles, point) == at), 0.085);
        panel.marks.extend(spot.map(|spot| Mark::Text(spot, format!("{:.0}%", 100.0 * share))));
    }
    for (at, (circle, term)) in circles.iter().zip(&overlap.terms).enumerate() {
        let inside =
            points.iter().map(|(x, y)| (circle.centre.0 + circle.radius * x, circle.centre.1 + circle.radius * y));
        let spot = roomiest(
            &mut inside.filter(|&point| OUTCOME.depth(point) < 0.0 && region(&circles, point) == at),
            0.028 * term.label.chars().count().max(3) as f64,
        );
        panel.marks.extend(spot.map(|spot| Mark::Text(spot, term.label.clone())));
    }
    let (x, y) = panel.extents();
    let (middle, half) = (x.min.midpoint(x.max), ((x.max - x.min) / 2.0).max(0.7 * (y.max - y.min)) + 0.05);
    (panel.x, panel.y) = (
        Axis::new("", Ticks::Hidden(middle - half, middle + half)),
        Axis::new("", Ticks::Hidden(y.min - 0.05, y.max + 0.05)),
    );
    let mut figure = Figure::new(format!("The variance of {outcome}"), panel);
    let names = overlap.terms.iter().map(|term| term.label.clone()).chain([outcome.into()]);
    figure.legend = names.zip(inks()).map(|(name, ink)| (name, Key::Line(ink, Stroke::Solid))).collect();
    let percent = |share: f64| Style::Percent.of(100.0 * share);
    let unique =
        Prose::join(overlap.terms.iter().map(|term| prose!("only {} {}%", &term.label, percent(term.unique))), ", ");
    let shared =
        if overlap.terms.len() > 1 { prose!(", shared {}%", percent(overlap.shared())) } else { Prose::default() };
    figure = figure.caption(prose!("Explained: {}{}. Unexplained {}%.", unique, shared, percent(1.0 - overlap.r2)));
    Ok(match () {
        () if overlap.shared() < 0.0 => {
            figure.caption(prose!("The shared area is negative (suppression), so the areas cannot all be to scale."))
        }
        () if error > 0.02 => figure.caption(prose!(
            "Circles can only come within {} points of these shares.",
            format!("{:.0}", (100.0 * error).ceil())
        )),
        () => figure,
    })
}
