//! Words from R, SPSS, Stata and spreadsheets that are not a command's synonym, with ours.

/// Our spelling of another language's constant.
pub fn constant(word: &str) -> Option<&'static str> {
    match word {
        "NA" | "NULL" | "NaN" | "None" | "SYSMIS" => Some("missing"),
        _ => None,
    }
}

/// What to do in place of another language's option.
pub fn option(word: &str) -> Option<&'static str> {
    match word.to_lowercase().as_str() {
        "data" | "newdata" => Some("Name the dataset with `on`, as in: on survey"),
        "subset" | "if" | "where" => Some("Choose rows with `where`, as in: where age > 18"),
        "by" | "group" | "groups" => Some("Split by group with `by`, as in: by sex"),
        "na.rm" | "na.action" => Some("Missing values are always left out, with a note. Remove it."),
        "interval" => Some("Both intervals are always given. Remove it."),
        "conf.level" | "level" => Some("The level of an interval is set with ci=90."),
        "alternative" => Some("A one-tailed test is asked for with tail=greater or tail=less."),
        "robust" | "vce" => Some("Robust standard errors are asked for with se=hc3."),
        _ => None,
    }
}

/// What to do in place of another language's statement.
pub fn statement(word: &str) -> Option<&'static str> {
    match word.to_lowercase().as_str() {
        "library" | "require" | "import" | "install.packages" | "ssc" => {
            Some("Everything is built in, so there is nothing to load. Remove the line.")
        }
        "execute" | "exe" => Some("Every statement runs at once. Remove the line."),
        "attach" => Some("Columns of the current dataset are always in reach. `use` switches dataset."),
        "setwd" | "cd" => {
            Some("Paths start at the script's folder. Give the folder in the path: load \"data/file.csv\"")
        }
        "while" | "repeat" | "loop" | "foreach" | "forvalues" => {
            Some("Loops are written: for i in 1..10, then the statements, then end")
        }
        "exit" | "quit" | "q" => Some("A script ends at its last line. At the prompt, type quit by itself."),
        _ => None,
    }
}

/// What to do in place of an SPSS command whose first word is one of ours.
pub fn phrase(first: &str, second: &str) -> Option<&'static str> {
    match [first, second].map(str::to_lowercase).each_ref().map(String::as_str) {
        ["select", "if"] => Some("Keep rows with: filter age > 18. For one command only, end it with: where age > 18"),
        ["missing", "values"] => Some("It is written: missing age codes=[99]"),
        ["logistic", "regression"] => Some("It is written: logistic y ~ x1 + x2"),
        ["sort", "cases"] => Some("It is written: sort age"),
        ["split", "file"] => Some("End each command with the groups, as in: describe age by sex"),
        ["rename", "variables"] => Some("It is written: rename new = old"),
        _ => None,
    }
}
