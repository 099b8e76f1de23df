# Runs random cases through statscript, and compares its tables with answers worked out in R.

parse_arguments <- function(words) {
  settings <- list(cases = "3000", seed = "1", binary = "target/release/statscript", only = NA, family = NA)
  flags <- words[c(TRUE, FALSE)]
  if (length(words) && (length(words) %% 2 || !all(flags %in% paste0("--", names(settings))))) {
    message("Usage: Rscript run.R [--cases N] [--seed N] [--binary FILE] [--only CASE] [--family NAME]")
    quit(status = 2)
  }
  if (length(words)) settings[sub("--", "", flags)] <- words[c(FALSE, TRUE)]
  if (!file.exists(settings$binary)) {
    message("There is no program at ", settings$binary)
    quit(status = 2)
  }
  settings
}

settings <- parse_arguments(commandArgs(trailingOnly = TRUE))
home <- dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)))
invisible(Sys.setlocale("LC_COLLATE", "C"))
families <- list()
for (file in c("data.R", "formulas.R", "least_squares.R", "program.R", "judge.R")) source(file.path(home, file))
for (file in list.files(file.path(home, "families"), full.names = TRUE)) source(file)

# Regression has the most options, so it gets the most cases.
schedule <- c(names(families), rep("regress", 4), rep("selection", 2), "correlate", "ttest", "anova")
numbers <- if (is.na(settings$only)) seq_len(as.integer(settings$cases)) else as.integer(settings$only)
outcomes <- c("agreed", "no_answer", "undecided", "disagreed")
tally <- matrix(0L, length(families), length(outcomes), dimnames = list(names(families), outcomes))
# A single case keeps its files, so that it can be run by hand.
folder <- tempfile("statscript-case-", if (is.na(settings$only)) tempdir() else dirname(tempdir()))
dir.create(folder)

for (number in numbers) {
  family <- schedule[(number - 1) %% length(schedule) + 1]
  if (!is.na(settings$family) && family != settings$family) next
  # A seed for each case lets --only repeat it without the ones before.
  set.seed((as.numeric(settings$seed) * 1000003 + number) %% .Machine$integer.max)
  case <- suppressWarnings(families[[family]]())
  verdict <- judge(case, run_statscript(settings$binary, case, folder))
  tally[family, verdict$outcome] <- tally[family, verdict$outcome] + 1L
  if (verdict$outcome == "disagreed") {
    cat(sprintf("case %d (%s, %d rows)\n", number, family, nrow(case$data$d)))
    cat(paste0("  > ", case$script, "\n"), paste0("  ", head(verdict$problems, 8), "\n"), sep = "")
    if (length(verdict$problems) > 8) cat("  and", length(verdict$problems) - 8, "more\n")
  }
}

if (!is.na(settings$only)) cat("The script and its data are in", folder, "\n")
tally <- tally[rowSums(tally) > 0, , drop = FALSE]
tally <- rbind(tally, all = colSums(tally))
print(cbind(cases = rowSums(tally), tally))
quit(status = as.integer(tally["all", "disagreed"] > 0))
