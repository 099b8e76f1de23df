//! The prompt and the lessons, through a pseudo-terminal.

#![cfg(unix)]

mod support;

use std::path::Path;

use rexpect::session::{Options, PtySession, spawn_with_options};

struct Terminal(PtySession);

impl Terminal {
    /// `folder` is both the working folder and where the program keeps its own files.
    fn open(folder: &Path, arguments: &[&str], first_prompt: &str) -> Terminal {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_statscript"));
        command
            .args(arguments)
            .current_dir(folder)
            .env("STATSCRIPT_HOME", folder)
            .env("TERM", "xterm")
            .env_remove("NO_COLOR");
        let mut terminal = Terminal(spawn_with_options(command, Options::new().timeout_ms(Some(120_000))).unwrap());
        terminal.wait_for(first_prompt);
        terminal
    }

    /// Gives what came before `text`.
    #[track_caller]
    fn wait_for(&mut self, text: &str) -> String {
        // The library reads each byte as a character.
        self.0.exp_string(&text.bytes().map(char::from).collect::<String>()).unwrap()
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).and_then(|_| self.0.flush()).unwrap();
    }

    /// Gives all that is shown up to the next prompt.
    #[track_caller]
    fn enter(&mut self, keys: &str) -> String {
        /// The editor turns bracketed paste off when it hands a line over, and on when it is ready for the next.
        const SWITCHES: [&str; 2] = ["\x1b[?2004l", "\x1b[?2004h"];
        self.press(&format!("{keys}\r"));
        SWITCHES.map(|switch| self.wait_for(switch))[1].clone()
    }

    fn quit(mut self) {
        self.press("quit\r");
        self.0.exp_eof().unwrap();
    }
}

fn at_prompt(folder: &Path) -> Terminal {
    Terminal::open(folder, &["--color", "never"], "stat> ")
}

#[test]
fn tab_completes_and_the_prompt_follows_the_data() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = at_prompt(folder.path());
    terminal.enter("exa\tpeng\t");
    terminal.wait_for("penguins [344×8]> ");
    terminal.enter("filt\tspec\t == \"G\t");
    terminal.wait_for("penguins [124×8]> ");
    assert!(terminal.enter("print max(bill_len)\x1b[D\x1b[D\x1b[D\t").contains("59.6"));
    assert!(terminal.enter("undo").contains("Took back `filter species == \"Gentoo\"`"));
    terminal.wait_for("penguins [344×8]> ");
}

#[test]
fn typing_is_coloured_and_hinted_except_in_plain_mode() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(folder.path(), &[], "stat> ");
    terminal.press("regress ");
    terminal.wait_for("\x1b[1m\x1b[36mregress\x1b[0m \x1b[2my ~ x1 + x2");
    let mut plain = Terminal::open(folder.path(), &["--plain"], "stat> ");
    let shown = plain.enter("example voice") + &plain.enter("show") + &plain.enter("regress deepness ~ hight");
    assert!(shown.is_ascii() && shown.contains("Did you mean") && !shown.contains("[0m"), "{shown}");
}

#[test]
fn blocks_and_pasted_scripts_run_whole() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = at_prompt(folder.path());
    for line in ["data d", "x\ty", "1\t2", "3\t5"] {
        assert!(!terminal.enter(line).contains("Made"));
    }
    assert!(terminal.enter("end").contains("2 rows and 2 columns"));
    let shown = terminal.enter("\x1b[200~for i in 1..2\r  print i * 111\rend\rprint sum(y) * 111\x1b[201~");
    assert!(shown.contains("111\r\n222\r\n777"), "{shown}");
}

#[test]
fn a_row_that_reads_quit_stays_in_its_table() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = at_prompt(folder.path());
    for line in ["data smokers", "status", "current"] {
        terminal.enter(line);
    }
    assert!(terminal.enter("quit").contains("not finished"));
    assert!(terminal.enter("end").contains("2 rows and 1 column"));
}

#[test]
fn ctrl_c_stops_a_statement_and_keeps_the_session() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = at_prompt(folder.path());
    terminal.enter("let k = 41");
    terminal.enter("function slow(n) = when(n == 0, 1, slow(n - 1) + slow(n - 1))");
    terminal.press("\x1b[200~print 6 * 111\rlet k = slow(40)\x1b[201~\r");
    terminal.wait_for("666");
    terminal.press("\x03");
    terminal.wait_for("Stopped");
    terminal.wait_for("stat> ");
    assert!(terminal.enter("print k + 1").contains("42"));
}

#[test]
fn earlier_runs_can_be_searched() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = at_prompt(folder.path());
    first.enter("print 123 * 2");
    first.enter("print 0");
    first.quit();
    assert!(at_prompt(folder.path()).enter("\x12123").contains("246"));
}

#[test]
fn a_damaged_file_leaves_the_prompt_alive() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.sav"), b"$FL2".repeat(99)).unwrap();
    let mut terminal = at_prompt(folder.path());
    assert!(terminal.enter("load \"a.\t").contains("cannot be read"));
    assert!(terminal.enter("print 6 * 7").contains("42"));
}

#[test]
fn a_lesson_judges_results_and_can_be_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let mut terminal = Terminal::open(folder.path(), &["learn"], "bones [5×2]> ");
    assert!(terminal.enter("print 1").contains("not yet"));
    assert!(terminal.enter("hint").contains("press Enter"));
    assert!(terminal.enter("SHOW").contains("That is right"));
    assert!(terminal.enter("plot femur ~ humerus").contains("not yet"));
    terminal.enter("drop femur");
    assert!(terminal.enter("skip").contains("Task 3 of"));
    terminal.quit();
    let mut terminal = Terminal::open(folder.path(), &["learn"], "Task 3 of");
    terminal.wait_for("bones [5×2]> ");
    assert!(terminal.enter("print cor(humerus, femur)").contains("That is right"));
}

#[test]
fn every_lesson_is_solved_by_typing_its_answers() {
    let mut files: Vec<_> =
        support::root().join("lessons").read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    let folder = tempfile::tempdir().unwrap();
    for file in files {
        let (mut terminal, mut shown) = (Terminal::open(folder.path(), &["learn"], "]> "), String::new());
        for block in std::fs::read_to_string(file).unwrap().split("```stat answer\n").skip(1) {
            shown = block.split("```").next().unwrap().lines().map(|line| terminal.enter(line)).collect();
            assert!(shown.contains("That is right"), "{block}\n{shown}");
        }
        assert!(shown.contains("end of this lesson"));
        terminal.quit();
    }
}
