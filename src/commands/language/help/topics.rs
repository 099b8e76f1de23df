//! Help on the parts of the language that are not commands.

use crate::report::{Prose, Report, Table};

pub struct Topic {
    /// The first is its title.
    pub words: &'static [&'static str],
    /// A [`Prose`] template.
    text: &'static str,
    /// Things to type, with what each means.
    forms: &'static [(&'static str, &'static str)],
    pub examples: &'static [&'static str],
}

impl Topic {
    pub fn page(&self) -> Report {
        let mut report = Report::titled(self.words[0].into());
        report.say(Prose::fill(self.text, Vec::new()));
        if !self.forms.is_empty() {
            let table = Table::for_readers("").labels("", "Type", self.forms.iter().map(|form| form.0));
            report.add(table.texts("", "For", self.forms.iter().map(|form| form.1)));
        }
        super::add_examples(&mut report, self.examples);
        report
    }
}

pub static TOPICS: &[Topic] = &[
    Topic {
        words: &["syntax", "statements", "comments", "quietly", "names"],
        text: "A statement is one line: a command, its arguments, then clauses and options in any order. A line goes on after an \
            operator, a comma or a backslash, and inside brackets. Commands, options and columns match in any letter case. \
            Quotes and dashes pasted from a slide mean what they look like.",
        forms: &[
            ("# remark", "a comment, to the end of the line"),
            ("method=stepwise", "an option"),
            ("\"text\" or 'text'", "text; double a quote or a brace to write one"),
            ("`Time (ms)`", "a name with spaces or signs, or one of: on where by as then and or not in"),
            ("q1..q5", "the columns from q1 to q5, in the order of the file"),
            ("quietly STATEMENT", "running it with only its warnings shown"),
        ],
        examples: &["example mtcars\nquietly regress mpg ~ wt +   # the line goes on\n  hp as m\nprint m.r2"],
    },
    Topic {
        words: &["clauses", "on", "where", "by", "as"],
        text: "Four clauses mean the same on every command that they suit. A row whose condition or group is missing is left out, \
            with a note.",
        forms: &[
            ("on DATASET", "working on that dataset, not the current one"),
            ("where CONDITION", "using only the rows that meet it"),
            ("by COLUMNS", "running once for each group"),
            ("as NAME", "naming the result, or the new dataset"),
        ],
        examples: &["example penguins\ncorrelate bill_len bill_dep by species where sex == \"female\" as c\nprint c.r"],
    },
    Topic {
        words: &["expressions", "operators", "and", "or", "not", "in", "lists"],
        text: "Expressions work on whole columns. A missing value makes the result missing. So does an undefined one, such as \
            `log(-1)`, with a warning. True counts as 1 and false as 0.",
        forms: &[
            ("+ - * / ^ %", "arithmetic; -2^2 is -4, and % is the remainder"),
            ("== != < <= > >=", "comparing numbers, text or dates"),
            ("and or not", "joining conditions"),
            ("x in [1, 2]", "matching any of several values"),
            ("[66, 72] and 1..10", "a list, and a range"),
            ("x[3]", "the third value"),
            ("true false missing pi", "constants"),
            ("\"r is {c.r}\"", "text with a value filled in"),
        ],
        examples: &["example mtcars\nprint mean(mpg > 20 and cyl in [4, 6])"],
    },
    Topic {
        words: &["formulas", "formula", "interaction", "polynomial", "dummy"],
        text: "A formula puts the outcome to the left of ~ and the predictors to the right. Text columns are categories: the levels \
            are in ascending order, and the first is the reference. A model remembers its levels and the constants of `center` \
            and `z`, so it predicts new rows correctly.",
        forms: &[
            ("y ~ a + b", "two predictors"),
            ("y ~ .", "all other columns, except those in by and those saved with into="),
            ("y ~ . - a", "all but a"),
            ("y ~ x1..x9", "a run of columns"),
            ("y ~ a:b", "the product of a and b"),
            ("y ~ a * b", "a, b and their product"),
            ("y ~ x + x^2", "a curve; poly(x, 3) is x, x^2 and x^3"),
            ("log(y) ~ center(a)", "any function of a column"),
            ("y ~ I(a / b)", "arithmetic on columns"),
            ("y ~ category(g)", "number codes as groups"),
            ("y ~ a then b + c", "blocks of a hierarchical model"),
            ("y ~ x + 0", "no intercept"),
        ],
        examples: &["example mtcars\nregress mpg ~ center(wt) * category(am)"],
    },
    Topic {
        words: &["loops", "for", "if", "else", "end", "function", "scripting"],
        text: "A block runs to its `end`. If a statement in it fails, the whole block is undone. Inside a loop, commands that only \
            confirm a change stay quiet. A value from the command line is given as `--set name=value`.",
        forms: &[
            ("for i in 1..100", "repeating, with i as each number"),
            ("for y in [mpg, hp]", "repeating, with y standing for each column, in formulas too"),
            ("if CONDITION, else if, else", "choosing by one answer; to choose row by row, use when()"),
            ("function f(x) = EXPRESSION", "a function of your own"),
        ],
        examples: &[
            "example mtcars\nfunction percent(r) = round(100 * r^2)\nfor x in [wt, qsec]\n  if abs(cor(mpg, x)) > .5\n    print \"{x} explains {percent(cor(mpg, x))}%\"\n  end\nend",
        ],
    },
    Topic {
        words: &["results", "fields", "tables"],
        text: "A result that is named with `as` is a value. Its tables work wherever a dataset does, and nothing in them is rounded. \
            `list` shows the tables of each result.",
        forms: &[
            ("m.coefficients", "a table"),
            ("m.coefficients.b", "a column of it"),
            ("m.r2", "that column of the first one-row table that has it"),
            ("m.b[\"wt\"]", "the value in the row with that label"),
            ("m.b[2]", "the value in the second row"),
        ],
        examples: &[
            "example mtcars\nquietly regress mpg ~ wt + hp as m\nprint m.r2, m.p[\"hp\"]\nshow term b p on m.coefficients",
        ],
    },
    Topic {
        words: &["prompt", "quit", "exit", "keys", "tab", "learn", "lessons", "hint"],
        text: "At the prompt, a statement runs as soon as it is whole. For the lessons, `quit` and start `statscript learn`.",
        forms: &[
            ("Tab", "completing a word"),
            ("the up arrow, or Ctrl-R", "bringing back or searching earlier entries"),
            ("Ctrl-C", "stopping a statement, or clearing the entry"),
            ("hint, answer, skip, task, reset", "help with a lesson's task"),
            ("quit", "leaving"),
        ],
        examples: &[],
    },
];
