# What a fitted model says of its predictors: importance, compare, slopes and mediate.

full_rank_fit <- function(formula, rows, weights = NULL) {
  fit <- fit_formula(formula, rows, weights)
  if (fit$rank < ncol(fit$design)) no_answer()
  fit
}

families$importance <- function() {
  d <- random_data(largest = 1200, smallest = 6)
  formula <- random_formula(d, interactions = 0, no_intercept = 0)
  weights <- if (chance(0.2)) "w"
  new_case(d, c(statement("regress", formula_text(formula), weights = weights), "importance"), function(d) {
    fit <- full_rank_fit(formula, model_rows(d, formula, weights), weights)
    count <- length(formula$terms)
    bits <- 2^(seq_len(count) - 1)
    masks <- seq_len(2^count) - 1
    fits <- lapply(masks, function(mask) fit_terms(fit$design, fit$y, which(bitwAnd(mask, bits) > 0), fit$w))
    gain <- function(mask, i) sum((fits[[mask + 1]]$e - fits[[mask + bits[i] + 1]]$e)^2) / fit$tss
    list(importance = list(importance = expect_rows(key = "term", lapply(seq_len(count), function(i) {
      without <- masks[bitwAnd(masks, bits[i]) == 0]
      sizes <- vapply(without, function(mask) sum(bitwAnd(mask, bits) > 0), 0)
      unique <- gain(max(without), i)
      single <- sum(fit$term_of == i) == 1
      direction <- if (single) sign(fit$b[fit$term_of == i]) else 1
      list(
        term = plain_label(formula$terms[[i]]), r = sqrt(gain(0, i)) * if (single) sign(fits[[bits[i] + 1]]$b[2]) else 1,
        partial = direction * sqrt(unique / (unique + fit$rss / fit$tss)), part = direction * sqrt(unique), unique = unique,
        share = mean(tapply(vapply(without, gain, 0, i), sizes, mean))
      )
    }))))
  })
}

families$compare <- function() {
  d <- random_data(smallest = 8)
  d <- complete_rows(d, names(d))
  pieces <- sample(c(PREDICTORS, "g", "h"), pick(2:5))
  sizes <- sort(sample(length(pieces), min(length(pieces), pick(2:3))))
  formulas <- lapply(sizes, function(size) new_formula("y", sample(pieces[seq_len(size)])))
  weights <- if (chance(0.2)) "w"
  models <- paste0("m", seq_along(sizes))
  script <- mapply(function(formula, name) statement("regress", formula_text(formula), weights = weights, "as", name), formulas, models)
  new_case(d, c(script, statement("compare", models)), function(d) {
    fits <- lapply(formulas, function(formula) fit_formula(formula, model_rows(d, formula, weights), weights))
    list(compare = list(models = expect_rows(lapply(seq_along(fits), function(i) {
      fit <- fits[[i]]
      change <- nested_f(fits[[max(1, i - 1)]], fit)
      list(
        model = models[i], n = fit$n, r2 = 1 - fit$rss / fit$tss, adj_r2 = 1 - fit$rss / fit$df / (fit$tss / (fit$n - 1)),
        aic = information(fit, "aic"), bic = information(fit, "bic"), f_change = change$f, p = change$p
      )
    }))))
  })
}

families$slopes <- function() {
  d <- random_data(smallest = 10)
  moderator <- pick(c("x2", "x2", "g", "h"))
  pair <- sample(c("x1", moderator))
  covariates <- sample(c("x3", "x4"), pick(0:2))
  formula <- new_formula("y", c(covariates, paste(pair, collapse = " * ")), c(lapply(covariates, list), list(list(pair[1], pair[2], pair))))
  se <- pick(c("classical", "classical", "hc3"))
  counts <- if (chance(0.2)) "f"
  level <- random_level()
  script <- c(statement("regress", formula_text(formula), se = se, counts = counts), statement("slopes x1", at = moderator, ci = level))
  new_case(d, script, function(d) {
    rows <- model_rows(d, formula, counts = counts)
    fit <- full_rank_fit(formula, rows)
    values <- rows[[moderator]]
    # A number with two values is neither continuous nor a category.
    if (is.numeric(values) && length(unique(values)) == 2) no_answer()
    at <- if (is.character(values)) sort(unique(values)) else mean(values) + -1:1 * sd(values)
    design_at <- function(x1) {
      grid <- rows[rep(1, length(at)), ]
      grid[[moderator]] <- at
      grid$x1 <- x1
      design_matrix(formula, grid, rows)
    }
    slopes <- linear_combinations(fit, design_at(1) - design_at(0), covariance_root(fit, se), level = level)
    list(slopes = list(slopes = do.call(expect_table, c(list(at = at), slopes))))
  })
}

families$mediate <- function() {
  d <- random_data(largest = 400, smallest = 12)
  covariates <- sample(c("x3", "x4", "h"), pick(0:2))
  script <- statement("mediate", formula_text(new_formula("y", c("x1", covariates))), through = "x2", reps = 100)
  new_case(d, script, function(d) {
    rows <- model_rows(d, new_formula("y", c("x1", "x2", covariates)))
    slope <- function(outcome, predictors) {
      fit <- full_rank_fit(new_formula(outcome, c(predictors, covariates)), rows)
      linear_combinations(fit, diag(fit$rank)[2, , drop = FALSE])
    }
    paths <- list(a = slope("x2", "x1"), b = slope("y", c("x2", "x1")), direct = slope("y", c("x1", "x2")), total = slope("y", "x1"))
    paths$indirect <- list(b = paths$a$b * paths$b$b, se = ANY, t = ANY, p = ANY, ci_low = ANY, ci_high = ANY)
    list(mediate = list(effects = expect_rows(Map(c, effect = names(paths), paths), key = "effect")))
  })
}
