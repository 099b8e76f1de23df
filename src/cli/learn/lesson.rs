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

impl Lesson {
    pub fn read(source: &Source) -> Result<Lesson, Box<Failure>> {
        let mut lesson = Lesson { title: source.name.clone(), tasks: Vec::new(), ending: Vec::new() };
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
    pub fn is_met(&self, session: &Session, results: &[Output]) -> bool {
        let (judge, mut wanted) = (self.check.as_ref().unwrap_or(&self.answer), Vec::new());
        let Ok(mut copy) = session.scratch_copy() else { return false };
        let has_run = copy.run(judge.clone(), |output| wanted.extend(output.all_numbers())).is_ok();
        let got = crate::stats::sorted(&results.iter().flat_map(Output::all_numbers).collect::<Vec<_>>());
        let is_given = |wanted: &f64| {
            let slack = 1e-8 * wanted.abs() + 1e-12;
            got.get(got.partition_point(|&number| number < wanted - slack))
                .is_some_and(|&number| number <= wanted + slack)
        };
        has_run && wanted.iter().all(is_given) && (self.check.is_some() || !wanted.is_empty())
    }
}
