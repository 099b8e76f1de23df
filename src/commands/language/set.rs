//! `set`

use crate::diagnostic::Result;
use crate::report::{Report, prose};
use crate::runtime::{Call, Change, Command, Outcome, Parameter, Settings, Topic};

const DIGITS: Parameter<usize> = Parameter::whole("digits", 0, 12, "How many decimals results show. It starts at 3");
const ALPHA: Parameter<f64> =
    Parameter::between("alpha", 0.0, 0.5, "The significance level, for critical values and verdicts. It starts at .05");

pub static COMMAND: Command = Command {
    name: "set",
    synonyms: &["options"],
    topic: Topic::Language,
    summary: "Changes how many decimals are shown, or the significance level",
    usage: "digits=3 alpha=.05",
    options: &[DIGITS.spec, ALPHA.spec],
    reads_only_named: true,
    method: "Only what is shown is rounded. Without options, `set` shows the settings.",
    examples: &["set digits=2 alpha=.01\ncorrelate r=.3 n=50"],
    run,
    ..Command::BASE
};

fn run(call: &Call) -> Result<Outcome> {
    let Settings { digits, alpha } = call.settings();
    if !call.has(&DIGITS) && !call.has(&ALPHA) {
        return Ok(Report::saying(prose!("digits={} alpha={}", digits, alpha.to_string())).into());
    }
    let settings =
        Settings { digits: call.given(&DIGITS)?.unwrap_or(digits), alpha: call.given(&ALPHA)?.unwrap_or(alpha) };
    Ok(Outcome::default().changing(Change::Settings(settings)))
}
