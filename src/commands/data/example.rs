//! `example`

use crate::diagnostic::{Result, mistake};
use crate::files::{Account, text};
use crate::report::{Report, Table, prose};
use crate::runtime::{As, Call, Clauses, Command, Effect, Outcome, Parameter, Topic};
use crate::syntax::Name;

const NAME: Parameter<Name> = Parameter::name("name", "Which one. Without it, they are listed");

pub static COMMAND: Command = Command {
    name: "example",
    synonyms: &["sysuse", "webuse"],
    topic: Topic::Data,
    effect: Effect::Opens,
    summary: "Opens one of the datasets that come with statscript",
    usage: "NAME",
    arguments: &[NAME.spec],
    words: || EXAMPLES.iter().map(|example| example.name).collect(),
    clauses: Clauses { name: As::Dataset, ..Clauses::NONE },
    reads_only_named: true,
    method: "They are built into the program, so no file is needed. `example` alone lists them with their sources.",
    examples: &["example", "example penguins\ncolumns"],
    run,
    ..Command::BASE
};

struct Example {
    name: &'static str,
    about: &'static str,
    source: &'static str,
    table: &'static str,
}

macro_rules! example {
    ($name:literal, $about:literal, $source:expr) => {
        Example {
            name: $name,
            about: $about,
            source: $source,
            table: include_str!(concat!("../../../scripts/data/", $name, ".csv")),
        }
    };
}

const CLASSROOM: &str = "a classroom example";

static EXAMPLES: &[Example] = &[
    example!("bones", "Femur and humerus lengths of 5 fossils, in mm", "Houck, Gauthier and Strauss 1990"),
    example!(
        "spending",
        "Weekly household spending on alcohol and tobacco in 5 regions",
        "UK Family Expenditure Survey 1981"
    ),
    example!("seeds", "6 pairs of scores for working a line out by hand", CLASSROOM),
    example!("voice", "Height in inches and rated deepness of voice of 4 people", CLASSROOM),
    example!("empathy", "Therapist's empathy and patient's satisfaction in 4 pairs", CLASSROOM),
    example!("sets", "4 sets of 14 scores for checking normality", CLASSROOM),
    example!("mtcars", "Fuel use and design of 32 cars", "Henderson and Velleman 1981"),
    example!("cement", "Heat given off by 13 mixes of cement", "Woods, Steinour and Starke 1932"),
    example!(
        "airquality",
        "Daily ozone and weather in New York in 1973, with gaps",
        "New York State Department of Conservation and US National Weather Service"
    ),
    example!("penguins", "Size, sex and species of 344 penguins", "Gorman, Williams and Fraser 2014"),
    example!("swiss", "Fertility and social measures of 47 Swiss provinces in 1888", "Mosteller and Tukey 1977"),
    example!("anscombe", "4 very different pairs of columns with one regression line", "Anscombe 1973"),
    example!("bfi", "300 people's answers to personality items, from 1 to 6", "Revelle, SAPA project"),
];

fn run(call: &Call) -> Result<Outcome> {
    let Some(name) = call.given(&NAME)? else {
        let table = Table::new("examples", "Example datasets")
            .labels("name", "Name", EXAMPLES.iter().map(|example| example.name))
            .texts(
                "about",
                "What it is",
                EXAMPLES.iter().map(|example| format!("{} ({})", example.about, example.source)),
            );
        return Ok(Report::default().with(table).into());
    };
    let example = EXAMPLES.iter().find(|example| example.name.eq_ignore_ascii_case(&name.text)).ok_or_else(|| {
        let names = EXAMPLES.iter().map(|example| example.name);
        mistake!("unknown_dataset", "There is no example `{}`", name.text).suggest(
            name.span,
            &name.text,
            names,
            "`example` alone lists them.",
        )
    })?;
    let data = text::read_typed(example.table, name.span, &mut Account::default())?;
    let mut outcome = super::opened(call, "Opened", call.new_name().unwrap_or(example.name), data, Account::default());
    if let Some(crate::report::Block::Paragraph(said)) = outcome.report.blocks.first_mut() {
        *said += prose!(" {} ({}).", example.about, example.source);
    }
    Ok(outcome)
}
