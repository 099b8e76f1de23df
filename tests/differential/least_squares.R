# The reference fit. It uses Householder QR, where statscript sweeps cross-products.

# Columns that repeat earlier ones. Between the two tolerances, R's rounding is as large as what a column adds.
independent_columns <- function(x) {
  kept <- lapply(c(1e-11, 4e-15), function(tolerance) with(qr(x, tol = tolerance), sort(pivot[seq_len(rank)])))
  if (!identical(kept[[1]], kept[[2]])) undecided()
  kept[[1]]
}

weighted_ss <- function(x, w, centred = TRUE) sum(w * (x - if (centred) weighted.mean(x, w) else 0)^2)

# Residuals `e` are on the weighted scale, and `b` has only the `kept` columns.
least_squares <- function(x, y, w = rep(1, length(y))) {
  kept <- independent_columns(x * sqrt(w))
  x <- x[, kept, drop = FALSE]
  decomposition <- qr(x * sqrt(w), tol = 0)
  e <- if (length(kept)) qr.resid(decomposition, y * sqrt(w)) else y * sqrt(w)
  left <- if (any(y != 0)) sum(e^2) / sum(w * y^2) else 0
  if (left > 1e-29 && left < 1e-25) undecided()
  list(
    x = x, y = y, w = w, kept = kept, qr = decomposition, b = qr.coef(decomposition, y * sqrt(w)), e = e, rss = sum(e^2),
    n = length(y), rank = length(kept), df = length(y) - length(kept), perfect = left <= 1e-29
  )
}

fit_terms <- function(x, y, terms, w = rep(1, length(y))) least_squares(x[, attr(x, "assign") %in% c(0, terms), drop = FALSE], y, w)

# The model of a formula, for the families that need one with tests.
fit_formula <- function(formula, rows, weights = NULL, allow_perfect = FALSE) {
  x <- design_matrix(formula, rows)
  if (nrow(x) < ncol(x)) no_answer()
  fit <- least_squares(x, factor_values(formula$outcome, rows), if (length(weights)) rows[[weights]] else rep(1, nrow(x)))
  if (fit$rank == formula$intercept || (fit$perfect && !allow_perfect)) no_answer()
  c(fit, list(design = x, term_of = attr(x, "assign")[fit$kept], tss = weighted_ss(fit$y, fit$w, formula$intercept)))
}

leverage <- function(fit) rowSums(qr.Q(fit$qr)^2)

# The rows with leverage 1. One that is only very near it leaves R no digits of 1 - h.
fitted_exactly <- function(fit) {
  h <- leverage(fit)
  if (any(h > 1 - 1e-9 & h < 1 - 1e-14)) undecided()
  h > 1 - 1e-9
}

inverse_r <- function(fit) backsolve(qr.R(fit$qr), diag(fit$rank))

# A matrix whose cross-product is the covariance of b. Forming the covariance itself would square the condition number.
covariance_root <- function(fit, se = "classical", clusters = NULL) {
  if (se == "classical") return(t(inverse_r(fit)) * sqrt(fit$rss / fit$df))
  h <- leverage(fit)
  if (se %in% c("hc2", "hc3") && any(h > 1 - 1e-9)) no_answer()
  scores <- qr.Q(fit$qr) * fit$e
  scores <- switch(se,
    hc0 = scores,
    hc1 = scores * sqrt(fit$n / fit$df),
    hc2 = scores / sqrt(1 - h),
    hc3 = scores / (1 - h),
    cluster = {
      groups <- length(unique(clusters))
      if (groups < 2) no_answer()
      rowsum(scores, clusters) * sqrt(groups / (groups - 1) * (fit$n - 1) / fit$df)
    }
  )
  scores %*% t(inverse_r(fit))
}

# Missing when the covariance of these coefficients is singular, as it is with few clusters.
wald_f <- function(fit, root, columns) {
  if (!length(columns)) return(NA)
  # Against the classical covariance, the singular values have no unit, and a small one means singular.
  classical <- qr.R(qr(covariance_root(fit)[, columns, drop = FALSE], tol = 0))
  relative <- svd(t(backsolve(classical, t(root[, columns, drop = FALSE]), transpose = TRUE)))
  if (length(relative$d) < length(columns) || min(relative$d) < 1e-12) return(NA)
  if (min(relative$d) < 1e-4) return(ANY)
  sum((crossprod(relative$v, backsolve(classical, fit$b[columns], transpose = TRUE)) / relative$d)^2) / length(columns)
}

f_p <- function(f, df1, df2) ifelse(f %in% ANY, ANY, pf(f, df1, df2, lower.tail = FALSE))

nested_f <- function(small, large) {
  df1 <- large$rank - small$rank
  f <- if (df1 > 0) sum((small$e - large$e)^2) / df1 / (large$rss / large$df) else NA
  list(f = f, df1 = df1, df2 = large$df, p = f_p(f, df1, large$df), log_p = pf(f, df1, large$df, lower.tail = FALSE, log.p = TRUE))
}

# As AIC() and BIC() of an lm.
information <- function(fit, criterion) {
  penalty <- if (criterion == "aic") 2 else log(fit$n)
  fit$n * (log(2 * pi * fit$rss / fit$n) + 1) - sum(log(fit$w)) + penalty * (fit$rank + 1)
}

# The estimate, test and interval of each row of `contrasts` times b.
linear_combinations <- function(fit, contrasts, root = covariance_root(fit), df = fit$df, level = 0.95, tail = "two") {
  b <- drop(contrasts %*% fit$b)
  se <- sqrt(colSums((root %*% t(contrasts))^2))
  margin <- qt((1 + level) / 2, df) * se
  list(b = b, se = se, t = b / se, p = tail_p(b / se, df, tail), ci_low = b - margin, ci_high = b + margin)
}
