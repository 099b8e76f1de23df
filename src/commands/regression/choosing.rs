//! The options that choose a model's terms and weigh its rows, shared by `regress` and `logistic`.

use crate::data::Rows;
use crate::diagnostic::{Result, fail};
use crate::model::{self, Formula, Sample};
use crate::runtime::{Call, Parameter, Variable, choice};
use crate::stats::least_squares::selection::{Direction, Rule};
use crate::syntax::Expr;

choice!(
    pub enum Method {
        Enter = "enter",
        Forward = "forward",
        Backward = "backward",
        Stepwise = "stepwise",
        Subsets = "subsets",
    }
);
choice!(
    pub enum Criterion {
        P = "p",
        Aic = "aic",
        Bic = "bic",
    }
);

pub const FORMULA: Parameter<Expr> =
    Parameter::formula("formula", "The outcome, ~ and the predictors, with `then` between blocks").required();
pub const METHOD: Parameter<Method> = Parameter::choice("method", "How the predictors are chosen").or("enter");
pub const CRITERION: Parameter<Criterion> =
    Parameter::choice("criterion", "What selection goes by. Best subsets goes by bic unless told aic").or("p");
pub const ENTER: Parameter<f64> =
    Parameter::between("enter", 0.0, 1.0, "A term enters when its p is below this").or(".05");
pub const REMOVE: Parameter<f64> =
    Parameter::between("remove", 0.0, 1.0, "A term leaves when its p is above this").or(".10");
pub const COUNTS: Parameter<Variable> = Parameter::column("counts", "How many cases each row stands for");

/// The sample of the statement's formula. `weights` comes with whether they are counts.
pub fn sample(
    call: &Call,
    weights: Option<(Variable, bool)>,
    cluster: Option<&Variable>,
    code_outcome: impl FnOnce(&Variable, &Rows) -> Result<crate::data::Numbers>,
) -> Result<Sample> {
    let (scope, mut used) = (call.scope(), call.group_names());
    let column_options = call.bound.command.options.iter().filter(|spec| spec.kind == crate::runtime::Kind::Column);
    used.extend(column_options.flat_map(|spec| call.bound.values_of(spec)).flat_map(|value| scope.columns_in(value)));
    let formula = Formula::expand(scope, &call.get(&FORMULA)?, used)?;
    let (weights, are_counts) = weights.unzip();
    let weights = weights.map(|given| Sample::usable_weights(scope, given, are_counts == Some(true))).transpose()?;
    let (values, are_counts) = (weights.as_ref().map(Variable::numbers).transpose()?, are_counts == Some(true));
    let extras: Vec<&Variable> = weights.iter().chain(cluster).collect();
    let mut sample = Sample::counted(scope, &formula, &extras, values.as_ref().filter(|_| are_counts), code_outcome)?;
    (sample.design.weights, sample.weights_are_counts) = (values, are_counts);
    Ok(sample)
}

/// `n` is the number of observations, which BIC's penalty depends on.
pub fn method(call: &Call, n: f64) -> Result<model::Method> {
    let (method, criterion) = (call.get(&METHOD)?, call.get(&CRITERION)?);
    let no_thresholds = |because| call.refuse(&ENTER, because).and(call.refuse(&REMOVE, because));
    let penalty = if criterion == Criterion::Aic { model::AIC_PENALTY } else { n.ln() };
    let direction = match method {
        Method::Enter => {
            let because = "without a selection method, such as method=stepwise";
            return no_thresholds(because).and(call.refuse(&CRITERION, because)).map(|()| model::Method::Enter);
        }
        Method::Subsets if criterion == Criterion::P && call.has(&CRITERION) => {
            fail!(call.span_of(&CRITERION), "bad_value", "Best subsets cannot go by p"; "Use criterion=aic or criterion=bic.")
        }
        Method::Subsets => return no_thresholds("on best subsets").map(|()| model::Method::Subsets(penalty)),
        Method::Forward => Direction::Forward,
        Method::Backward => Direction::Backward,
        Method::Stepwise => Direction::Both,
    };
    if criterion != Criterion::P {
        return no_thresholds("when selection goes by AIC or BIC")
            .map(|()| model::Method::Search(direction, Rule::Penalty(penalty)));
    }
    let (enter, remove) = (call.get(&ENTER)?, call.get(&REMOVE)?);
    match direction {
        Direction::Forward if call.has(&REMOVE) => {
            call.warn("unused_option", "Forward selection never removes a term, so `remove` has no effect.")
        }
        Direction::Backward if call.has(&ENTER) => {
            call.warn("unused_option", "Backward selection never enters a term, so `enter` has no effect.")
        }
        Direction::Both if enter > remove => {
            fail!(call.span_of(if call.has(&ENTER) { &ENTER } else { &REMOVE }), "bad_value",
            "With enter={enter} above remove={remove}, a term could go in and out for ever"; "Make `remove` the larger, as in enter=.05 remove=.10.")
        }
        _ => {}
    }
    Ok(model::Method::Search(direction, Rule::P { enter, remove }))
}
