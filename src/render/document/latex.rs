//! A whole LaTeX document, with booktabs tables.

use std::io;

use super::{Caption, FigureFiles, Rendered, Writer};
use crate::render::grid::{Grid, GridColumn};
use crate::render::visible;
use crate::report::figure::Figure;
use crate::report::{Inline, Prose};

const PREAMBLE: &str = r"\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,textcomp,array,booktabs,longtable,graphicx,parskip}
\usepackage[margin=2.5cm]{geometry}
% Shrinks a table that is wider than the page.
\newcommand{\fit}[1]{\sbox0{#1}\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi}
% pdfLaTeX has only Latin letters. For other scripts, use LuaLaTeX with fontspec.
\makeatletter\def\UTFviii@undefined@err#1{\PackageWarning{statscript}{A character is shown as ?}?}\makeatother
\begin{document}

";

pub(super) struct Latex {
    pub body: String,
    pub files: FigureFiles,
}

fn escape(text: &str) -> String {
    const MATHS: [(char, &str); 12] = [
        ('α', r"\alpha"),
        ('β', r"\beta"),
        ('χ', r"\chi"),
        ('η', r"\eta"),
        ('ε', r"\varepsilon"),
        ('Σ', r"\Sigma"),
        ('Δ', r"\Delta"),
        ('√', r"\surd"),
        ('−', "-"),
        ('→', r"\rightarrow"),
        ('≤', r"\le"),
        ('≥', r"\ge"),
    ];
    let letter = |letter: char| match (letter, MATHS.iter().find(|(known, _)| *known == letter)) {
        (_, Some((_, command))) => format!("${command}$"),
        ('&' | '%' | '$' | '#' | '_' | '{' | '}', _) => format!("\\{letter}"),
        ('\\', _) => r"\textbackslash{}".into(),
        ('~', _) => r"\textasciitilde{}".into(),
        ('^', _) => r"\textasciicircum{}".into(),
        ('Ŷ', _) => r"\^{Y}".into(),
        ('\u{2007}', _) => r"\hphantom{0}".into(),
        ('\u{2008}', _) => r"\hphantom{.}".into(),
        ('│' | '├', _) => "|".into(),
        // Braces keep these from joining a neighbour, or from being read as a command's option.
        ('[' | ']' | '*' | '<' | '>' | '-' | '`', _) => format!("{{{letter}}}"),
        _ => letter.into(),
    };
    visible(text).chars().map(letter).collect()
}

fn spell(prose: &Prose) -> String {
    let piece = |piece: &Inline| {
        let text = escape(&piece.plain(0));
        match piece {
            Inline::Symbol(_) => format!("\\textit{{{text}}}"),
            Inline::Strong(_) => format!("\\textbf{{{text}}}"),
            Inline::Code(_) => format!("\\texttt{{{text}}}"),
            _ => text,
        }
    };
    prose.0.iter().map(piece).collect()
}

impl Writer for Latex {
    fn heading(&mut self, level: usize, text: &Prose) {
        self.body += &format!("\\{}section*{{{}}}\n\n", "sub".repeat(level.min(3) - 1), spell(text));
    }

    fn paragraph(&mut self, text: &Prose) {
        self.body += &format!("{}\n\n", spell(text));
    }

    fn indented(&mut self, depth: usize, lines: &[Prose]) {
        self.body += &format!(
            "{{\\leftskip={}em\\relax {}\\par}}\n\n",
            2 * depth,
            lines.iter().map(spell).collect::<Vec<_>>().join("\\newline\n")
        );
    }

    /// Not LaTeX's own verbatim, which the text could end.
    fn verbatim(&mut self, text: &str) {
        let lines: Vec<String> =
            text.lines().map(|line| format!("\\mbox{{{}}}", escape(line).replace(' ', "~"))).collect();
        self.body += &format!("{{\\ttfamily\\footnotesize\\raggedright {}\\par}}\n\n", lines.join("\\\\\n"));
    }

    fn table(&mut self, caption: &Caption, grid: &Grid) {
        let kind = |column: &GridColumn| {
            if column.is_numeric {
                "r"
            } else if column.longest() > 45 {
                r">{\raggedright\arraybackslash}p{8cm}"
            } else {
                "l"
            }
        };
        let head = grid.columns.iter().map(|column| spell(column.heading)).collect::<Vec<_>>().join(" & ");
        let columns: Vec<Vec<String>> = grid.columns.iter().map(GridColumn::padded).collect();
        let row = |row: usize| {
            format!(
                "{}{} \\\\\n",
                if row == grid.body_rows { "\\midrule\n" } else { "" },
                columns.iter().map(|cells| escape(&cells[row])).collect::<Vec<_>>().join(" & ")
            )
        };
        let (kinds, rows): (String, String) =
            (grid.columns.iter().map(kind).collect(), (0..grid.rows).map(row).collect());
        let title = match caption.number {
            Some(number) => format!("\\textbf{{Table {number}}}\\par\\textit{{{}}}", spell(&caption.title)),
            None => format!("\\textbf{{{}}}", spell(&caption.title)),
        };
        let notes: String = caption.notes.iter().map(|note| format!("{{\\small {}\\par}}\n", spell(note))).collect();
        self.body += &match grid.rows {
            ..40 => format!(
                "\\begin{{minipage}}{{\\linewidth}}\n{title}\\par\\smallskip\n\\fit{{\\begin{{tabular}}{{{kinds}}}\n\\toprule\n{head} \\\\\n\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}}}\\par\\smallskip\n{notes}\\end{{minipage}}\\medskip\n\n"
            ),
            _ => format!(
                "{title}\n{{\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\\begin{{longtable}}[l]{{{kinds}}}\n\\toprule\n{head} \\\\\n\\midrule\\endhead\n{rows}\\bottomrule\n\\end{{longtable}}}}\n{notes}\n"
            ),
        };
    }

    fn figure(&mut self, figure: &Figure, digits: usize) -> io::Result<()> {
        match self.files.add(figure, digits, "png")? {
            Ok(file) => {
                self.body += &format!(
                    "\\includegraphics[width=.8\\linewidth,height=.8\\textheight,keepaspectratio]{{{file}}}\n\n"
                )
            }
            Err(drawing) => self.verbatim(&drawing),
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<Rendered> {
        Ok(Rendered {
            bytes: format!("{PREAMBLE}{}\\end{{document}}\n", self.body).into_bytes(),
            beside: self.files.files,
        })
    }
}
