# correlate: three coefficients, partial correlation, and the ways of treating missing values.

partial_correlation <- function(columns) {
  controls <- cbind(1, columns[, -(1:2), drop = FALSE])
  fits <- lapply(1:2, function(j) least_squares(controls, columns[, j]))
  if (fits[[1]]$rank < ncol(controls) || fits[[1]]$perfect || fits[[2]]$perfect) no_answer()
  cor(fits[[1]]$e, fits[[2]]$e)
}

correlate_pair <- function(rows, method, level, tail) {
  columns <- as.matrix(rows)
  n <- nrow(columns)
  k <- ncol(columns) - 2
  if (n < 3 + k) no_answer()
  row <- list(x = names(rows)[1], y = names(rows)[2], n = n, r = NA, t = NA, p = NA, ci_low = NA, ci_high = NA)
  if (is_constant(columns[, 1]) || is_constant(columns[, 2])) return(row)
  if (method != "pearson") columns <- apply(columns, 2, rank)
  if (method == "kendall") {
    test <- cor.test(columns[, 1], columns[, 2], method = "kendall", exact = FALSE)
    row$r <- test$estimate
    row$p <- tail_p(test$statistic, Inf, tail)
  } else {
    row$r <- if (k) partial_correlation(columns) else cor(columns[, 1], columns[, 2])
    row$t <- row$r * sqrt((n - 2 - k) / (1 - row$r^2))
    row$p <- tail_p(row$t, n - 2 - k, tail)
  }
  # The variances for ranks are Fieller, Hartley and Pearson's.
  variance <- switch(method, pearson = 1 / (n - 3 - k), spearman = 1.06 / (n - 3 - k), kendall = 0.437 / (n - 4))
  margin <- if (is.finite(variance) && variance > 0) qnorm((1 + level) / 2) * sqrt(variance) else NA
  row[c("ci_low", "ci_high")] <- tanh(atanh(row$r) + c(-1, 1) * margin)
  # Next to 1, what R has of 1 - r is only rounding.
  if (abs(row$r) > 1 - 1e-13) row[c("t", "p", "ci_low", "ci_high")] <- ANY
  row
}

families$correlate <- function() {
  method <- pick(c("pearson", "pearson", "spearman", "kendall"))
  d <- random_data(largest = if (method == "kendall") 600 else Inf, smallest = 3)
  shuffled <- sample(MEASURES)
  columns <- shuffled[seq_len(pick(2:3))]
  control <- if (method != "kendall" && chance(0.35)) tail(shuffled, pick(1:2))
  missing <- pick(c("pairwise", "listwise"))
  adjust <- pick(c("none", "none", "holm"))
  level <- random_level()
  tail <- random_tail()
  script <- statement("correlate", columns,
    method = method, control = if (length(control)) bracketed(control), missing = missing, adjust = adjust, ci = level, tail = tail
  )
  new_case(d, script, function(d) {
    if (missing == "listwise") d <- complete_rows(d, columns)
    table <- expect_rows(key = c("x", "y"), combn(columns, 2, simplify = FALSE, function(pair) {
      correlate_pair(complete_rows(d[c(pair, control)], TRUE), method, level, tail)
    }))
    if (all(is.na(table$r))) no_answer()
    if (adjust == "holm") table$p[] <- if (ANY %in% table$p) ANY else p.adjust(table$p, "holm")
    list(correlate = list(correlations = table))
  })
}
