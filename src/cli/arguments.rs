//! The command line.

use std::path::PathBuf;

use clap::{ColorChoice, Parser, Subcommand, ValueEnum};

/// A small language for statistical analysis. With no script, it starts a prompt.
#[derive(Parser, Clone)]
#[command(name = "statscript", version, disable_help_subcommand = true)]
#[command(after_help = "For the commands of the language: statscript -e help")]
pub struct Arguments {
    #[command(subcommand)]
    pub action: Option<Action>,

    /// The script to run, or - for standard input
    pub script: Option<PathBuf>,

    /// Run this code
    #[arg(short, long, value_name = "CODE")]
    pub evaluate: Option<String>,

    /// Stay at the prompt afterwards
    #[arg(short, long, global = true)]
    pub interactive: bool,

    /// Give a name a value before the script runs
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,

    /// How to write the results [default: text]
    #[arg(long, global = true)]
    pub format: Option<Format>,

    /// Write the results to a file: .txt, .json, .md, .html, .tex or .docx
    #[arg(short, long, global = true, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,

    /// Draw with ASCII only and no colour, for screen readers and logs
    #[arg(long, global = true)]
    pub plain: bool,
}

#[derive(Subcommand, Clone)]
pub enum Action {
    /// Run a script
    Run { script: PathBuf },
    /// List a script's mistakes, without running an analysis or writing a file
    Check { script: PathBuf },
    /// Store a script's results and the hashes of its inputs beside it
    Record { script: PathBuf },
    /// Run a recorded script again, and list what has changed
    Verify { script: PathBuf },
    /// Run the stat blocks of a Markdown file, and put their results in place
    Render {
        lecture: PathBuf,
        /// Make an HTML deck, with --- between slides
        #[arg(long)]
        slides: bool,
    },
    /// Take the guided lessons
    Learn {
        /// A lesson's number, or a lesson file [default: the first that is unfinished]
        lesson: Option<PathBuf>,
        /// Only make sure that each task's answer meets it
        #[arg(long)]
        check: bool,
    },
    /// Print a shell's completions for this program
    Completions { shell: clap_complete::Shell },
    /// Print a TextMate grammar for .stat files
    Grammar,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
    Html,
    Latex,
    #[value(skip)]
    Word,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    parts.map(|(name, value)| (name.trim().into(), value.into())).ok_or("write it as name=value")
}
