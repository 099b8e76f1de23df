# Decides whether statscript's tables agree with R's.
#
# A case has data, a script, and a function from the data to the expected tables: answer[[command]][[table]].
# A cell that is not finite in R must be missing in statscript.

new_case <- function(data, script, answer) {
  list(data = if (is.data.frame(data)) list(d = data) else data, script = script, answer = answer)
}

# Marks a cell for which the manual defines no value.
ANY <- -1.2345e300

# The statistic does not exist for these data, so statscript may refuse. It still must not crash.
no_answer <- function() stop(errorCondition("no answer", class = "no_answer"))

# Double precision cannot tell what the answer is.
undecided <- function() stop(errorCondition("undecided", class = "undecided"))

# Rows are matched by the `key` columns, or else by position. `accuracy` is the absolute error, by column, of an R
# routine that only approximates.
expect_table <- function(..., key = NULL, accuracy = list()) {
  columns <- Filter(Negate(is.null), list(...))
  size <- if (any(lengths(columns) == 0)) 0 else max(lengths(columns))
  structure(lapply(columns, function(x) rep_len(as.vector(x), size)), key = key, accuracy = accuracy)
}

# The same, from a list with one named list for each row.
expect_rows <- function(rows, ...) {
  if (!length(rows)) return(expect_table(none = numeric()))
  columns <- sapply(names(rows[[1]]), function(name) unlist(lapply(rows, `[[`, name)), simplify = FALSE)
  do.call(expect_table, c(columns, list(...)))
}

# These have no unit, so a true zero comes out as a rounding error of a known size.
UNITLESS <- c(
  "r", "r2", "adj_r2", "t", "z", "f", "h", "d", "chi2", "beta", "beta_in", "skewness", "kurtosis", "partial", "part",
  "unique", "share", "r2_change", "f_change", "partial_eta2", "epsilon2", "cramers_v", "alpha", "item_total",
  "alpha_if_dropped", "centered_leverage", "mahalanobis", "cook", "nagelkerke", "statistic", "pre"
)

base_tolerance <- function(expected, column, accuracy) {
  # Odds and a small p magnify the relative error of their statistic by up to twice their logarithm.
  relative <- if (grepl("(^|_)p$|^odds", column)) 1e-9 * (1 + 2 * abs(log(pmax(expected, 1e-300)))) else 1e-9
  relative * abs(expected) + (if (column %in% UNITLESS) 1e-11 else 1e-300) +
    if (length(accuracy[[column]])) abs(accuracy[[column]]) else 0
}

# Neither the order of an interaction's parts nor that of a list of terms has a meaning.
sort_parts <- function(labels, separator) {
  vapply(strsplit(labels, separator, fixed = TRUE), function(parts) paste(sort(parts), collapse = separator), "")
}

tidy_labels <- function(x, column) {
  x <- as.character(x)
  if (column == "term") return(sort_parts(x, ":"))
  if (column != "terms") return(x)
  vapply(strsplit(x, ", "), function(terms) paste(sort(sort_parts(terms, ":")), collapse = ", "), "")
}

column_of <- function(rows, column) unlist(lapply(rows, function(row) if (is.null(row[[column]])) NA else row[[column]]))

# How far each cell of `expected` moves in the answers to jittered data.
movement <- function(expected, column, others) {
  moved <- 0
  for (other in others) {
    change <- abs(other[[column]] - expected[[column]])
    change[is.finite(other[[column]]) != is.finite(expected[[column]])] <- Inf
    moved <- pmax(moved, change, na.rm = TRUE)
  }
  moved
}

compare_table <- function(place, expected, rows, others) {
  labels <- seq_along(expected[[1]])
  if (length(key <- attr(expected, "key"))) {
    label_by <- function(get) do.call(paste, lapply(key, function(column) tidy_labels(get(column), column)))
    labels <- label_by(function(column) expected[[column]])
    found <- label_by(function(column) column_of(rows, column))
    if (!setequal(labels, found) || length(labels) != length(found)) {
      return(sprintf("%s has rows {%s}, R has {%s}", place, toString(found, 200), toString(labels, 200)))
    }
    rows <- rows[match(labels, found)]
  }
  if (length(rows) != length(labels)) return(sprintf("%s has %d rows, R has %d", place, length(rows), length(labels)))
  if (!length(rows)) return(NULL)
  unlist(lapply(names(expected), function(column) {
    want <- expected[[column]]
    got <- column_of(rows, column)
    if (is.character(want) || is.character(got)) {
      same <- mapply(identical, tidy_labels(want, column), tidy_labels(got, column))
    } else {
      tolerance <- base_tolerance(want, column, attr(expected, "accuracy")) + 20 * movement(expected, column, others)
      same <- ifelse(is.finite(want), abs(got - want) <= tolerance, is.na(got)) | want %in% ANY | tolerance %in% Inf
    }
    wrong <- which(!same %in% TRUE)
    sprintf("%s[%s].%s is %s, R has %s", place, labels[wrong], column, got[wrong], want[wrong])
  }))
}

compare_answer <- function(answer, run, others = list()) {
  problems <- NULL
  for (command in names(answer)) {
    if (is.null(run$results[[command]])) {
      return(c(problems, sprintf("%s gave no result. %s: %s", command, toString(run$error$code), toString(run$error$message))))
    }
    for (table in names(answer[[command]])) {
      problems <- c(problems, compare_table(
        paste0(command, ".", table), answer[[command]][[table]], run$results[[command]][[table]],
        lapply(others, function(other) other[[command]][[table]])
      ))
    }
  }
  problems
}

# Moves each measurement by about two units in its last place. Equal values stay equal, and so ranks stay the same.
jitter_values <- function(x) {
  values <- unique(x)
  x * (1 + 2 * .Machine$double.eps * rnorm(length(values)))[match(x, values)]
}

solve_jittered <- function(case) {
  # A logarithm or a root would round the jitter away, so factor_values adds its own.
  previous <- options(differential.jitter = TRUE)
  on.exit(options(previous))
  solve_case(case, lapply(case$data, function(data) {
    columns <- intersect(names(data), MEASURES)
    replace(data, columns, lapply(data[columns], jitter_values))
  }))
}

solve_case <- function(case, data) {
  tryCatch(suppressWarnings(do.call(case$answer, data)),
    no_answer = function(condition) "no_answer", undecided = function(condition) "undecided"
  )
}

# All of an answer but its numbers.
outline <- function(answer) rapply(list(answer), function(x) if (is.character(x)) x else length(x), how = "unlist")

# Nine digits must agree. Where they do not, R's own accuracy is measured: how far its answer moves when the data change
# in their last place. That covers the condition of the problem and R's rounding, for each cell on its own.
judge <- function(case, run) {
  if (length(run$breakage)) return(list(outcome = "disagreed", problems = run$breakage))
  answer <- solve_case(case, case$data)
  if (is.character(answer)) return(list(outcome = answer))
  if (!length(compare_answer(answer, run))) return(list(outcome = "agreed"))
  others <- replicate(8, solve_jittered(case), simplify = FALSE)
  if (!all(vapply(others, function(other) identical(outline(other), outline(answer)), NA))) return(list(outcome = "undecided"))
  problems <- compare_answer(answer, run, others)
  list(outcome = if (length(problems)) "disagreed" else "agreed", problems = problems)
}
