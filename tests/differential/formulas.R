# Random formulas, and their design matrices under statscript's labels.
#
# A term is a vector of factors, each written as statscript labels it: c("log(x1)", "g").

random_factor <- function(column, d) {
  positive <- all(d[[column]] > 0, na.rm = TRUE) || chance(0.1)
  forms <- c("%s", "center(%s)", "z(%s)", "abs(%s)", "log(%s)", "sqrt(%s)")
  sprintf(pick(forms, c(12, 1.5, 1.5, 0.3, 2 * positive, positive)), column)
}

is_part_of <- function(part, whole) length(part) < length(whole) && all(part %in% whole)
term_labels <- function(terms) vapply(terms, paste, "", collapse = ":")

# `pieces` are the texts between plus signs, and `terms` has the terms that each piece stands for.
random_formula <- function(d, interactions = 0.35, no_intercept = 0.1, powers = 0.15, bare_products = 0.15) {
  room <- max(1, min(5, nrow(d) %/% 3))
  columns <- sample(c(PREDICTORS, "g", "h", "k"), pick(seq_len(room)), prob = c(3, 3, 3, 2, 2, 2, 1))
  factors <- vapply(columns, function(column) {
    if (column == "k") "category(k)" else if (column %in% PREDICTORS) random_factor(column, d) else column
  }, "", USE.NAMES = FALSE)
  pieces <- factors
  terms <- lapply(factors, list)
  if (factors[1] %in% PREDICTORS && chance(powers)) {
    degree <- pick(2:3)
    terms[[1]] <- as.list(c(factors[1], paste0(factors[1], "^", 2:degree)))
    pieces[1] <- if (chance(0.6)) sprintf("poly(%s, %d)", factors[1], degree) else paste(terms[[1]], collapse = " + ")
  }
  last <- length(factors)
  if (last > 1 && pieces[last - 1] == factors[last - 1] && chance(interactions)) {
    pair <- factors[last - 1:0]
    if (chance(bare_products)) {
      pieces[last] <- paste(pair, collapse = ":")
      terms[[last]] <- list(pair)
    } else {
      pieces <- c(head(pieces, -2), paste(pair, collapse = " * "))
      terms <- c(head(terms, -2), list(list(pair[1], pair[2], pair)))
    }
  }
  outcome <- if (chance(0.1) && all(d$y > 0, na.rm = TRUE)) "log(y)" else "y"
  # Without an intercept, R gives the g of x + x:g a column too many.
  new_formula(outcome, pieces, terms, !chance(no_intercept) || any(grepl(":", pieces)))
}

new_formula <- function(outcome, pieces, terms = lapply(pieces, list), intercept = TRUE) {
  list(
    outcome = outcome, pieces = pieces, terms = unlist(terms, recursive = FALSE), intercept = intercept,
    piece_of = rep(seq_along(terms), lengths(terms)), block = rep(1, length(pieces))
  )
}

split_into_blocks <- function(formula) {
  formula$block <- cumsum(c(TRUE, runif(length(formula$pieces) - 1) < 0.6))
  formula
}

term_blocks <- function(formula) formula$block[formula$piece_of]

formula_text <- function(formula) {
  blocks <- tapply(formula$pieces, formula$block, paste, collapse = " + ")
  paste0(formula$outcome, " ~ ", paste(blocks, collapse = " then "), if (!formula$intercept) " + 0")
}

formula_factors <- function(formula) unique(unlist(formula$terms))
factor_columns <- function(factors) unique(unlist(lapply(factors, function(text) all.vars(str2lang(text)))))

# Levels, and the constants of center and z, come from the `fitted` rows.
factor_values <- function(text, rows, fitted = rows) {
  column <- factor_columns(text)
  basis <- fitted[[column]]
  if (column %in% CATEGORIES) return(factor(rows[[column]], sort(unique(basis))))
  values <- eval(str2lang(text), c(rows[column], center = function(x) x - mean(basis), z = function(x) (x - mean(basis)) / sd(basis)))
  if (isTRUE(getOption("differential.jitter")) && grepl("^(log|sqrt)", text)) jitter_values(values) else values
}

# The rows that a model uses. Counts repeat rows, so that nothing after this needs to know of them.
model_rows <- function(d, formula, weights = NULL, counts = NULL, also = NULL) {
  factors <- c(formula$outcome, formula_factors(formula))
  d$row <- seq_len(nrow(d))
  d <- complete_rows(d, c(factor_columns(factors), weights, counts, also))
  for (text in grep("^(log|sqrt)", factors, value = TRUE)) d <- d[is.finite(factor_values(text, d)), ]
  if (length(weights)) d <- d[d[[weights]] > 0, ]
  if (length(counts)) d <- d[rep(seq_len(nrow(d)), d[[counts]]), ]
  if (nrow(d) < 2 || is_constant(factor_values(formula$outcome, d))) no_answer()
  d
}

# R decides how each category is coded. The attribute "assign" gives each column's term, with 0 for the intercept.
design_matrix <- function(formula, rows, fitted = rows) {
  factors <- formula_factors(formula)
  frame <- lapply(factors, factor_values, rows, fitted)
  if (any(vapply(frame, function(x) if (is.factor(x)) nlevels(x) < 2 else !all(is.finite(x)), NA))) no_answer()
  names(frame) <- paste0("V", seq_along(factors), "_")
  labels <- term_labels(lapply(formula$terms, function(term) names(frame)[match(term, factors)]))
  x <- model.matrix(terms(reformulate(labels, intercept = formula$intercept), keep.order = TRUE), list2DF(frame))
  colnames(x) <- vapply(strsplit(colnames(x), ":"), function(parts) {
    if (parts[1] == "(Intercept)") return("(intercept)")
    level <- sub("^V\\d+_", "", parts)
    name <- plain_label(factors[as.integer(sub("^V(\\d+)_.*", "\\1", parts))])
    paste0(name, ifelse(nzchar(level), paste0("[", level, "]"), ""), collapse = ":")
  }, "")
  x
}

plain_label <- function(text) gsub("category(k)", "k", text, fixed = TRUE)
