# What a fitted model says of rows: predict, residuals and assumptions.

families$predict <- function() {
  d <- random_data(largest = 1200, smallest = 5)
  formula <- random_formula(d)
  weights <- if (chance(0.2)) "w"
  counts <- if (is.null(weights) && chance(0.2)) "f"
  se <- pick(c("classical", "classical", "classical", "hc1"))
  level <- random_level()
  columns <- factor_columns(formula_factors(formula))
  # Shuffling each column makes combinations that the model has not seen.
  usable <- tryCatch(model_rows(d, formula, weights, counts), no_answer = function(condition) d[1, ])
  new <- list2DF(lapply(usable[union(columns, "y")], function(x) x[sample.int(length(x), 4, replace = TRUE)]))
  typed <- lapply(new[columns], function(x) bracketed(if (is.character(x)) dQuote(x, FALSE) else sprintf("%.17g", x)))
  script <- c(
    statement("regress", formula_text(formula), weights = weights, counts = counts, se = se),
    statement("predict", if (chance(0.5)) typed else "on new", ci = level)
  )
  new_case(list(d = d, new = new), script, function(d, new) {
    rows <- model_rows(d, formula, weights, counts)
    fit <- fit_formula(formula, rows, weights)
    if (fit$rank < ncol(fit$design)) no_answer()
    x <- design_matrix(formula, new, rows)
    means <- linear_combinations(fit, x, covariance_root(fit, se), level = level)
    # A robust error of exactly zero, where R has only rounding.
    if (any(means$se < 1e-7 * linear_combinations(fit, x)$se)) undecided()
    margin <- qt((1 + level) / 2, fit$df) * sqrt(means$se^2 + fit$rss / fit$df / mean(fit$w))
    list(predict = list(predictions = expect_table(
      predicted = means$b, se_mean = means$se, ci_low = means$ci_low, ci_high = means$ci_high,
      pi_low = means$b - margin, pi_high = means$b + margin
    )))
  })
}

as_lm <- function(fit) lm(fit$y ~ fit$x + 0, weights = fit$w, tol = 0)

families$residuals <- function() {
  d <- random_data(largest = 500, smallest = 4)
  formula <- random_formula(d)
  weights <- if (chance(0.25)) "w"
  new_case(d, c(statement("regress", formula_text(formula), weights = weights), "residuals"), function(d) {
    rows <- model_rows(d, formula, weights)
    fit <- fit_formula(formula, rows, weights)
    model <- as_lm(fit)
    h <- leverage(fit)
    defined <- ifelse(fitted_exactly(fit), NA, 1)
    # When the other rows fit perfectly, a deleted residual is infinite, and R has only rounding.
    deleted <- function(values) if (fit$df < 2) NA else replace(values * defined, which(rstandard(model)^2 / fit$df > 1 - 1e-9), ANY)
    centred <- if (formula$intercept && is.null(weights)) h - 1 / fit$n
    table <- expect_table(
      row = rows$row, observed = fit$y, predicted = fitted(model), residual = residuals(model),
      standardized = fit$e / sigma(model), studentized = rstandard(model) * defined, studentized_deleted = deleted(rstudent(model)),
      leverage = h, centered_leverage = centred, mahalanobis = if (length(centred)) (fit$n - 1) * centred,
      cook = cooks.distance(model) * defined, dffits = deleted(dffits(model)),
      # A row that is fitted exactly has a true residual of zero.
      accuracy = list(residual = 1e-13 * sd(fit$y), predicted = 1e-13 * sd(fit$y), standardized = 1e-12)
    )
    # These divide by 1 - h, of which R has only as many digits as the double h leaves.
    for (column in c("studentized", "studentized_deleted", "cook", "dffits")) {
      attr(table, "accuracy")[[column]] <- 1e-12 + abs(table[[column]]) * 8 * .Machine$double.eps / (1 - h)
    }
    list(residuals = list(residuals = table))
  })
}

reset_test <- function(fit) {
  # A model with a coefficient for each distinct row leaves the powers only rounding to explain.
  if (sum(!duplicated(split(fit$x, row(fit$x)))) == fit$rank) return(list(f = NA, p = NA))
  # Standardizing the fit leaves the span of its powers alone, and keeps them well conditioned.
  fitted <- drop(scale(drop(scale(fit$x[, -1, drop = FALSE], scale = FALSE) %*% fit$b[-1])))
  if (!all(is.finite(fitted))) undecided()
  larger <- least_squares(cbind(fit$x, fitted^2, fitted^3), fit$y)
  if (larger$perfect) list(f = ANY, p = ANY) else nested_f(fit, larger)
}

families$assumptions <- function() {
  d <- random_data(largest = 1200, smallest = 8)
  formula <- random_formula(d, no_intercept = 0)
  new_case(d, c(statement("regress", formula_text(formula)), "assumptions"), function(d) {
    fit <- fit_formula(formula, model_rows(d, formula))
    if (fit$df < 3) no_answer()
    m <- fit$rank - 1
    reset <- reset_test(fit)
    shapiro <- shapiro.test(fit$e / sd(fit$e))
    koenker <- fit$n * (1 - least_squares(fit$x, fit$e^2)$rss / weighted_ss(fit$e^2, fit$w))
    cook <- cooks.distance(as_lm(fit))[!fitted_exactly(fit)]
    vif <- (apply(fit$x, 2, weighted_ss, fit$w) * rowSums(inverse_r(fit)^2))[-1]
    list(assumptions = list(checks = expect_table(
      statistic = c(
        reset$f, shapiro$statistic, koenker, sum(diff(fit$e)^2) / fit$rss, max(abs(fit$e)) / sqrt(fit$rss / fit$df),
        max(cook), if (m > 1) max(vif) else ANY, 50 + 8 * m, 104 + m
      ),
      p = c(reset$p, shapiro$p.value, pchisq(koenker, m, lower.tail = FALSE), rep(ANY, 6))
    )))
  })
}
