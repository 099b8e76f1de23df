//! Says which columns a fit had to drop, and why.

use super::Sample;
use crate::data::Numbers;
use crate::diagnostic::{and_list, count, some_of};
use crate::report::Note;
use crate::stats::least_squares::Fit;

impl Sample {
    /// Names each column that `fit` dropped, with what it repeats.
    pub fn aliasing(&self, fit: &Fit) -> Vec<Note> {
        const MOST_NAMED: usize = 6;
        let mut notes = Vec::new();
        let aliased: Vec<_> = fit.aliased().collect();
        let coefficients = if aliased.is_empty() { Vec::new() } else { self.coefficients() };
        let label = |column: usize| format!("`{}`", coefficients[column - usize::from(!self.intercept)].label);
        for (column, repeated) in aliased.iter().take(MOST_NAMED) {
            let values = Numbers::from(self.design.column(*column));
            let cause = match &repeated[..] {
                _ if values.extent().is_constant() => {
                    notes.push(Note::warning(
                        "constant",
                        format!("{} is {} in every row used.", label(*column), crate::data::Cell::Number(values[0])),
                    ));
                    "it does not vary".into()
                }
                [] => "it hardly varies".into(),
                [only] => format!("it only repeats {}", label(*only)),
                several => format!("it can be worked out from {}", some_of(several.iter().map(|&other| label(other)))),
            };
            notes.push(Note::warning(
                "aliased",
                format!("{} is dropped from the model, because {cause}.", label(*column)),
            ));
        }
        if let Some(more) = aliased.get(MOST_NAMED..).filter(|more| !more.is_empty()) {
            let names = if more.len() < 4 {
                and_list(more.iter().map(|(column, _)| label(*column)))
            } else {
                count(more.len(), "more column")
            };
            notes.push(Note::warning("aliased", format!("Also dropped, for repeating the others: {names}.")));
        }
        notes
    }
}
