//! `statscript learn`: lessons at the real prompt.

mod lesson;
mod progress;

use std::path::Path;

use lesson::{BUILT_IN, Lesson, Piece, Task, Verdict};

use super::printer::Printer;
use super::prompt::Prompt;
use super::{Exit, Program};
use crate::diagnostic::{Source, count};
use crate::render::terminal;
use crate::report::{Block, Prose, Report, Table, prose};
use crate::session::Session;

const WORDS: &str = "Type `hint` for help, `answer` to see a solution, `skip` to move on, `task` to read it again, `reset` to start it afresh, or `quit` to stop for now.";

fn show(printer: &mut Printer, report: &Report) {
    printer.say_apart(&terminal::report(report, "", 0, printer.output_screen()));
}

fn tell(printer: &mut Printer, sentence: Prose) {
    show(printer, &Report::saying(sentence));
}

impl Program {
    /// `which` is a built-in lesson's number, or a file. Without it, the first that is unfinished.
    pub(super) fn learn(&mut self, which: Option<&Path>, only_checks: bool) -> Result<(), Exit> {
        let number = which.and_then(|which| which.to_str()?.parse::<usize>().ok());
        let built_in = BUILT_IN.map(|(name, text)| Source::new(name, text));
        let sources = match (number, which) {
            (Some(number), _) if (1..=built_in.len()).contains(&number) => vec![built_in[number - 1].clone()],
            (Some(_), _) => {
                return Err(self.printer.wrong_call(&format!("The lessons are numbered 1 to {}.", built_in.len())));
            }
            (None, Some(file)) => vec![self.read(file)?],
            (None, None) => built_in.into(),
        };
        let lessons = sources.iter().map(Lesson::read).collect::<Result<Vec<_>, _>>();
        let lessons = lessons.map_err(|failure| self.printer.failure(&failure))?;
        if only_checks {
            return lessons.iter().try_for_each(|lesson| solve(lesson, &mut self.printer));
        }
        if lessons.len() > 1 {
            show(&mut self.printer, &overview(&lessons));
        }
        match lessons.iter().find(|lesson| lessons.len() == 1 || progress::of(&lesson.key) < lesson.tasks.len()) {
            Some(lesson) => teach(lesson, &mut Prompt::open(&mut self.session, &mut self.printer)?),
            None => Ok(()),
        }
    }
}

fn overview(lessons: &[Lesson]) -> Report {
    let done =
        |lesson: &Lesson| format!("{} of {}", progress::of(&lesson.key).min(lesson.tasks.len()), lesson.tasks.len());
    let table = Table::for_readers("Lessons")
        .labels("", "Number", (1..=lessons.len()).map(|number| number.to_string()))
        .texts("", "Title", lessons.iter().map(|lesson| &lesson.title))
        .texts("", "Tasks done", lessons.iter().map(done));
    Report::default().with(table.footnote(prose!("To choose one, or to take it again: statscript learn 2")))
}

/// Does the tasks as their answers do, without a word. With `is_judged`, each answer must meet its task.
fn replay(tasks: &[Task], session: &mut Session, printer: &mut Printer, is_judged: bool) -> Result<(), Exit> {
    for task in tasks {
        let mut results = Vec::new();
        let mut leads =
            task.lead.iter().filter_map(|piece| if let Piece::Run(code) = piece { Some(code) } else { None });
        let ran = leads.try_for_each(|code| session.run(code.clone(), drop));
        ran.map_err(|failure| printer.failure(&failure))?;
        let is_met_already = is_judged && task.judge(session, &[]) == Verdict::Met;
        session.run(task.answer.clone(), |output| results.push(output)).map_err(|failure| printer.failure(&failure))?;
        if is_met_already || (is_judged && task.judge(session, &results) != Verdict::Met) {
            let cause = if is_met_already {
                "This task is met before its answer has run"
            } else {
                "This answer does not meet its own task"
            };
            return Err(printer.failure(&task.answer.failure_at(
                0,
                cause,
                "Add a `stat check` block that prints the numbers to find, or asserts what must have changed.",
            )));
        }
    }
    Ok(())
}

fn solve(lesson: &Lesson, printer: &mut Printer) -> Result<(), Exit> {
    let mut session = Session::new();
    session.leave_files_alone().map_err(|why| printer.wrong_call(&why))?;
    replay(&lesson.tasks, &mut session, printer, true)?;
    printer.status(&format!("{}: {} solved.", lesson.title, count(lesson.tasks.len(), "task")));
    Ok(())
}

fn teach(lesson: &Lesson, prompt: &mut Prompt) -> Result<(), Exit> {
    let (title, total) = (&lesson.title, lesson.tasks.len());
    let done = Some(progress::of(&lesson.key)).filter(|&done| done < total).unwrap_or(0);
    replay(&lesson.tasks[..done], prompt.session, prompt.printer, false)?;
    let mut opening = Report::titled(title.into());
    opening.say(prose!("{}{}", if done > 0 { "You are back where you left off. " } else { "" }, WORDS));
    show(prompt.printer, &opening);
    for (number, task) in (1..).zip(&lesson.tasks).skip(done) {
        if !set(task, &format!("Task {number} of {total}:"), prompt)? {
            return Ok(());
        }
        if !progress::keep(&lesson.key, number) {
            tell(
                prompt.printer,
                prose!("Your place cannot be saved. Set STATSCRIPT_HOME to a folder that you may write to."),
            );
        }
    }
    present(&lesson.ending, prompt);
    tell(
        prompt.printer,
        prose!(
            "That is the end of this lesson. Try what you like here, or `quit`. `statscript learn` lists the built-in lessons."
        ),
    );
    prompt.run_until_quit()
}

fn present(pieces: &[Piece], prompt: &mut Prompt) {
    for piece in pieces {
        let block = match piece {
            Piece::Heading(text) => Block::Heading(text.into()),
            Piece::Paragraph(text) => Block::Paragraph(text.into()),
            Piece::Verbatim(text) | Piece::Run(Source { text, .. }) => Block::Verbatim(text.clone()),
        };
        show(prompt.printer, &Report::default().with(block));
        if let Piece::Run(code) = piece {
            prompt.run_source(code.clone(), drop);
        }
    }
}

/// Stays with a task until it is met or skipped. False if the learner leaves.
fn set(task: &Task, label: &str, prompt: &mut Prompt) -> Result<bool, Exit> {
    let (question, lead) = match task.lead.split_last() {
        Some((Piece::Paragraph(question), lead)) => (question.as_str(), lead),
        _ => ("", &task.lead[..]),
    };
    let question = Report::default().with(Block::Heading(prose!("{} {}", label, question)));
    let solution = Report::default().with(Block::Verbatim(task.answer.text.clone()));
    present(lead, prompt);
    show(prompt.printer, &question);
    let (mut hints, start) = (task.hints.iter(), prompt.session.milestone());
    while let Some(entry) = prompt.read()? {
        let mut results = Vec::new();
        match entry.trim().to_lowercase().as_str() {
            "hint" => tell(
                prompt.printer,
                hints.next().map_or_else(|| prose!("There are no more hints. `answer` shows a solution."), Prose::from),
            ),
            "answer" => show(prompt.printer, &solution),
            "task" => show(prompt.printer, &question),
            "reset" => {
                prompt.session.go_back_to(&start);
                tell(prompt.printer, prose!("The data and the models are as they were when this task began."));
            }
            "skip" => {
                show(prompt.printer, &solution);
                prompt.session.go_back_to(&start);
                prompt.run_source(task.answer.clone(), drop);
                return Ok(true);
            }
            _ if !prompt.run(&entry, |output| results.push(output)) => {}
            _ => match task.judge(prompt.session, &results) {
                Verdict::Met => {
                    tell(prompt.printer, prose!("That is right."));
                    return Ok(true);
                }
                _ if results.iter().any(|result| ["help", "history", "list"].contains(&result.command())) => {}
                Verdict::Lacks(name) => tell(
                    prompt.printer,
                    prose!(
                        "That ran, but the task needs something called `{}`. Type `hint`, or `reset` to start the task afresh.",
                        name
                    ),
                ),
                Verdict::Differs => tell(
                    prompt.printer,
                    prose!(
                        "That ran, but it is not yet what the task asks for. Try again, or type `hint`, `task` or `reset`."
                    ),
                ),
            },
        }
    }
    Ok(false)
}
