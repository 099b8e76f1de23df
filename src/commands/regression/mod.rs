//! Commands that fit models, and those that work on one.

pub mod assumptions;
pub mod choosing;
pub mod compare;
pub mod crossvalidate;
pub mod equation;
pub mod evaluate;
pub mod importance;
pub mod logistic;
pub mod mediate;
pub mod power;
pub mod predict;
pub mod regress;
pub mod residuals;
pub mod slopes;

use std::sync::Arc;

use crate::data::{Column, Frame};
use crate::diagnostic::{Result, fail, mistake};
use crate::model::{Linear, Model};
use crate::runtime::{Call, Change};
use crate::syntax::Name;

/// The model that the command works on.
fn model(call: &Call) -> Result<Arc<Model>> {
    call.finding_as()
        .ok_or_else(|| mistake!("not_a_model", "That result is not a model"; "Fit one, as in: regress y ~ x"))
}

/// The model, if it is a linear regression.
pub fn linear<'a>(call: &Call, model: &'a Model) -> Result<&'a Linear> {
    match model {
        Model::Linear(linear) => Ok(linear),
        _ => {
            fail!("wrong_model", "`{}` needs a model that `regress` has fitted to data", call.bound.command.name; "`predict` and `evaluate` work on any model.")
        }
    }
}

/// The dataset that a model was fitted to, as it is now; or for a typed equation the current one.
pub fn home_of(call: &Call, model: &Model) -> Option<Frame> {
    let own = model.sample().map(|sample| {
        call.environment
            .dataset(&sample.frame.name)
            .unwrap_or_else(|| Frame::new(&sample.frame.name, sample.frame.data.clone()))
    });
    own.or_else(|| call.environment.current_frame())
}

/// Saves a model's values for some rows as a column, but never over one that holds data.
fn save_column(call: &Call, name: &Name, rows: Frame, values: Column) -> Result<Change> {
    if call.environment.dataset(&rows.name).is_none() {
        fail!(name.span, "read_only", "There is no dataset {} to save into", rows.name; "Name one with `on`.");
    }
    if rows.data.columns.get(&name.text).is_some_and(|column| !column.meta().saved_from_model) {
        fail!(name.span, "name_taken", "{} already has a column `{}`", rows.name, name.text; "Choose another name, so that its values are not lost.");
    }
    Ok(Change::Save { rows, name: name.text.clone(), values })
}
