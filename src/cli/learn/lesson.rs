//! A lesson: a Markdown file whose `stat` blocks set tasks and judge them. docs/lessons.md has the format.

use crate::cli::markdown::{Part, parts};
use crate::diagnostic::{Failure, Source};
use crate::session::{Output, Session};

macro_rules! built_in {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../lessons/", $name)))),*] };
}

pub const BUILT_IN: [(&str, &str); 5] = built_in!(
    "1-correlation.md",
    "2-prediction.md",
    "3-error-reduction.md",
    "4-fit-and-assumptions.md",
    "5-multiple-regression.md"
);

pub struct Lesson {
    pub title: String,
    /// What a learner's place is kept under: its file, or a built-in one's name.
    pub key: String,
    pub tasks: Vec<Task>,
    /// What follows the last task.
    pub ending: Vec<Piece>,
}

/// What comes before a task.
pub enum Piece {
    Heading(String),
    Paragraph(String),
    /// Lines that keep their layout.
    Verbatim(String),
    /// Statements that are shown and run.
    Run(Source),
}

pub struct Task {
    pub lead: Vec<Piece>,
    pub hints: Vec<String>,
    pub answer: Source,
    check: Option<Source>,
}

#[derive(PartialEq)]
pub enum Verdict {
    Met,
    /// With the name that the check could not find.
    Lacks(String),
    Differs,
}

impl Lesson {
    pub fn read(source: &Source) -> Result<Lesson, Box<Failure>> {
        let file = source.path.as_ref().and_then(|path| path.canonicalize().ok());
        let key = file.map_or_else(|| source.name.clone(), |file| file.display().to_string());
        let mut lesson = Lesson { title: source.name.clone(), key, tasks: Vec::new(), ending: Vec::new() };
        let (mut hints, mut copied) = (Vec::new(), 0);
        for (place, part) in parts(&source.text) {
            let Part::Block(flags, code) = part else { continue };
            lesson.add_prose(&source.text[std::mem::replace(&mut copied, place.end)..place.start], &mut hints);
            let code = source.excerpt(code.trim_end(), source.line(place.start) + 1);
            match (flags.join(" ").as_str(), lesson.tasks.last_mut()) {
                ("", _) => lesson.ending.push(Piece::Run(code)),
                ("answer", _) => {
                    let (lead, hints) = (std::mem::take(&mut lesson.ending), std::mem::take(&mut hints));
                    lesson.tasks.push(Task { lead, hints, answer: code, check: None });
                }
                ("check", Some(task)) if task.check.is_none() => task.check = Some(code),
                _ => {
                    return Err(source.failure_at(
                        place.start,
                        "A lesson has no use for this block",
                        "A block is `stat`, `stat answer`, or one `stat check` after an answer.",
                    ));
                }
            }
        }
        lesson.add_prose(&source.text[copied..], &mut hints);
        if lesson.tasks.is_empty() {
            return Err(source.failure_at(
                0,
                "This lesson has no task",
                "Put each task's solution in a block that starts with ```stat answer",
            ));
        }
        Ok(lesson)
    }

    fn add_prose(&mut self, text: &str, hints: &mut Vec<String>) {
        let text = text.replace("\nHint:", "\n\nHint:");
        for paragraph in
            text.split("\n\n").map(|paragraph| paragraph.trim_matches('\n')).filter(|text| !text.trim().is_empty())
        {
            let line = paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
            match line.split_once(' ') {
                Some(("#", title)) => self.title = title.into(),
                Some(("##" | "###", heading)) => self.ending.push(Piece::Heading(heading.into())),
                Some(("Hint:", hint)) => hints.push(hint.into()),
                _ if paragraph.starts_with(['-', '|', ' ']) => self.ending.push(Piece::Verbatim(paragraph.into())),
                _ => self.ending.push(Piece::Paragraph(line)),
            }
        }
    }
}

impl Task {
    /// Runs the check, or else the answer, on a copy of the learner's session. It must work, and each
    /// number that it gives must be among the learner's `results`.
    pub fn judge(&self, session: &Session, results: &[Output]) -> Verdict {
        let (judge, mut wanted) = (self.check.as_ref().unwrap_or(&self.answer), Vec::new());
        let Ok(mut copy) = session.scratch_copy() else { return Verdict::Differs };
        if let Err(failure) = copy.run(judge.clone(), |output| wanted.extend(output.all_numbers())) {
            let name = failure.excerpt[failure.underline].split('.').next().unwrap_or_default();
            return if ["unknown_name", "unknown_column"].contains(&failure.code) {
                Verdict::Lacks(name.into())
            } else {
                Verdict::Differs
            };
        }
        let got = crate::stats::sorted(&results.iter().flat_map(Output::all_numbers).collect::<Vec<_>>());
        let is_given = |wanted: &f64| {
            // Enough for working from the rounded figures of a table.
            let slack = 1e-5 * wanted.abs() + 1e-12;
            got.get(got.partition_point(|&number| number < wanted - slack))
                .is_some_and(|&number| number <= wanted + slack)
        };
        if wanted.iter().all(is_given) && (self.check.is_some() || !wanted.is_empty()) {
            Verdict::Met
        } else {
            Verdict::Differs
        }
    }
}
