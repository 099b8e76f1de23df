# regress with every term entered: weights, counts, robust errors, blocks and the tests of categories.

coefficient_table <- function(fit, formula, tests) {
  spread <- apply(fit$x, 2, weighted_ss, fit$w)
  if (formula$intercept) {
    slope <- ifelse(fit$term_of == 0, NA, 1)
    tests$beta <- slope * fit$b * sqrt(spread / fit$tss)
    tests$vif <- slope * spread * rowSums(inverse_r(fit)^2)
  }
  in_place <- function(values) replace(rep(NA, ncol(fit$design)), fit$kept, values)
  do.call(expect_table, c(list(term = colnames(fit$design), key = "term"), lapply(tests, in_place)))
}

block_table <- function(fit, formula, robust) {
  blocks <- term_blocks(formula)
  fits <- lapply(0:max(blocks), function(block) fit_terms(fit$design, fit$y, which(blocks <= block), fit$w))
  expect_rows(lapply(seq_len(max(blocks)), function(block) {
    after <- fits[[block + 1]]
    change <- nested_f(fits[[block]], after)
    if (!is.null(robust)) {
      added <- fits[[block]]$rank + seq_len(change$df1)
      change$f <- wald_f(after, robust$root(after), added)
      change$df2 <- robust$df(after)
    }
    list(
      r2 = 1 - after$rss / fit$tss, r2_change = (fits[[block]]$rss - after$rss) / fit$tss, f_change = change$f,
      df1 = change$df1, df2 = change$df2, p = f_p(change$f, change$df1, change$df2)
    )
  }))
}

# A term with a category is tested, unless it is part of an interaction.
term_table <- function(fit, formula, root, df) {
  tested <- Filter(function(i) {
    term <- formula$terms[[i]]
    any(factor_columns(term) %in% CATEGORIES) && !any(vapply(formula$terms, is_part_of, NA, part = term))
  }, seq_along(formula$terms))
  expect_rows(key = "term", lapply(tested, function(i) {
    columns <- which(fit$term_of == i)
    f <- wald_f(fit, root, columns)
    list(term = plain_label(term_labels(formula$terms[i])), df = length(columns), f = f, p = f_p(f, length(columns), df))
  }))
}

families$regress <- function() {
  d <- random_data()
  formula <- random_formula(d)
  if (formula$intercept && chance(0.25)) formula <- split_into_blocks(formula)
  weights <- if (chance(0.2)) "w"
  counts <- if (is.null(weights) && chance(0.2)) "f"
  se <- pick(c("classical", "hc0", "hc1", "hc2", "hc3", "cluster"), c(8, 1, 1, 1, 1, 2))
  cluster <- if (se == "cluster") "school"
  level <- random_level()
  tail <- random_tail()
  script <- statement("regress", formula_text(formula),
    weights = weights, counts = counts, se = if (startsWith(se, "hc")) se, cluster = cluster, ci = level, tail = tail
  )
  new_case(d, script, function(d) {
    rows <- model_rows(d, formula, weights, counts, cluster)
    fit <- fit_formula(formula, rows, weights, allow_perfect = se == "classical")
    if (fit$perfect) {
      tests <- list(b = fit$b, t = NA, p = NA)
      return(list(regress = list(summary = expect_table(n = fit$n, r2 = 1, f = NA), coefficients = coefficient_table(fit, formula, tests))))
    }
    errors <- list(
      root = function(fit) covariance_root(fit, se, rows$school),
      df = function(fit) if (se == "cluster") length(unique(rows$school)) - 1 else fit$df
    )
    root <- errors$root(fit)
    df <- errors$df(fit)
    df1 <- fit$rank - formula$intercept
    f <- wald_f(fit, root, which(fit$term_of > 0))
    tests <- linear_combinations(fit, diag(fit$rank), root, df, level, tail)
    # A robust error is exactly zero for a coefficient that rests on rows fitted exactly, and R has only rounding there.
    ratio <- tests$se / sqrt(colSums(covariance_root(fit)^2))
    tests[-1] <- lapply(tests[-1], replace, ratio < 1e-7, ANY)
    tests[c("t", "p")] <- lapply(tests[c("t", "p")], replace, ratio < 1e-13, NA)
    tables <- list(
      summary = expect_table(
        n = fit$n, r2 = 1 - fit$rss / fit$tss, adj_r2 = 1 - fit$rss / fit$df / (fit$tss / (fit$n - formula$intercept)),
        see = sqrt(fit$rss / fit$df), f = f, df1 = df1, df2 = df, p = f_p(f, df1, df),
        aic = information(fit, "aic"), bic = information(fit, "bic"),
        durbin_watson = if (is.null(counts)) sum(diff(fit$e)^2) / fit$rss
      ),
      anova = expect_table(ss = c(fit$tss - fit$rss, fit$rss, fit$tss), df = c(df1, fit$df, df1 + fit$df)),
      coefficients = coefficient_table(fit, formula, tests)
    )
    if (fit$rank == ncol(fit$design)) tables$terms <- term_table(fit, formula, root, df)
    if (max(formula$block) > 1) tables$blocks <- block_table(fit, formula, if (se != "classical") errors)
    list(regress = tables)
  })
}
