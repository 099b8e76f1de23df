# logistic, against glm.fit on an orthonormal basis of the design.

families$logistic <- function() {
  d <- random_data(smallest = 12)
  formula <- random_formula(d, no_intercept = 0)
  formula$outcome <- "b"
  counts <- if (chance(0.2)) "f"
  event <- pick(c(1, 1, 0))
  level <- random_level()
  new_case(d, statement("logistic", formula_text(formula), counts = counts, event = if (event == 0) 0, ci = level), function(d) {
    rows <- model_rows(d, formula, counts = counts)
    linear <- fit_formula(formula, rows)
    y <- as.numeric(rows$b == event)
    basis <- qr.Q(linear$qr)
    fit <- glm.fit(basis, y, family = binomial(), control = list(epsilon = 1e-14, maxit = 100))
    # Under separation the estimates do not exist: they keep moving, however long the fit goes on.
    further <- glm.fit(basis, y, start = fit$coefficients, family = binomial(), control = list(epsilon = 1e-14, maxit = 5))
    eta <- further$linear.predictors
    if (!isTRUE(max(abs(eta - fit$linear.predictors)) < 1e-4)) no_answer()
    curvature <- svd(basis * sqrt(plogis(eta) * plogis(-eta)))
    if (min(curvature$d) < 1e-6) no_answer()
    b <- drop(inverse_r(linear) %*% further$coefficients)
    se <- sqrt(rowSums((inverse_r(linear) %*% sweep(curvature$v, 2, curvature$d, "/"))^2))
    deviance <- -2 * sum(plogis(ifelse(y == 1, eta, -eta), log.p = TRUE))
    null <- -2 * sum(dbinom(y, 1, mean(y), log = TRUE))
    margin <- qnorm((1 + level) / 2) * se
    lower <- exp(b - margin)
    n <- length(y)
    in_place <- function(values) replace(rep(NA, ncol(linear$design)), linear$kept, values)
    list(logistic = list(
      summary = expect_table(
        n = n, deviance = deviance, null_deviance = null, chi2 = null - deviance, df = linear$rank - 1,
        p = pchisq(null - deviance, linear$rank - 1, lower.tail = FALSE), aic = deviance + 2 * linear$rank,
        nagelkerke = expm1((deviance - null) / n) / expm1(-null / n)
      ),
      coefficients = expect_table(
        term = colnames(linear$design), key = "term", b = in_place(b), se = in_place(se), z = in_place(b / se),
        p = in_place(tail_p(b / se, Inf)), odds_ratio = in_place(exp(b)), odds_low = in_place(lower),
        # Like glm, an iterative fit may take its errors from the step before the last.
        accuracy = lapply(list(b = 1e-4 * se, se = se, z = b / se, p = 1, odds_low = lower * margin), function(size) 1e-8 * in_place(size))
      )
    ))
  })
}
