# Forward, backward and stepwise selection, and best subsets. Every candidate model is fitted afresh.

parts_of <- function(i, terms) which(vapply(terms, is_part_of, NA, terms[[i]]))
is_hierarchical <- function(chosen, terms) all(unlist(lapply(chosen, parts_of, terms)) %in% chosen)

# The least share of a term's column that the model, and the term's earlier columns, leave unexplained.
term_tolerance <- function(x, w, current, term) {
  columns <- x[, attr(x, "assign") == term, drop = FALSE]
  min(vapply(seq_len(ncol(columns)), function(j) {
    if (is_constant(columns[, j])) return(0)
    others <- cbind(current$x, columns[, seq_len(j - 1)]) * sqrt(w)
    sum(qr.resid(qr(others, tol = 1e-11), columns[, j] * sqrt(w))^2) / weighted_ss(columns[, j], w)
  }, 0))
}

possible_moves <- function(x, y, w, formula, chosen, free, rule) {
  current <- fit_terms(x, y, chosen, w)
  moves <- lapply(free, function(term) {
    entering <- !term %in% chosen
    after <- if (entering) c(chosen, term) else setdiff(chosen, term)
    if (rule$method == (if (entering) "backward" else "forward") || !is_hierarchical(after, formula$terms)) return(NULL)
    if (entering && term_tolerance(x, w, current, term) < 1e-4) return(NULL)
    fit <- fit_terms(x, y, after, w)
    test <- if (entering) nested_f(current, fit) else nested_f(fit, current)
    if (fit$perfect || test$df1 == 0) no_answer()
    gain <- if (rule$criterion != "p") information(current, rule$criterion) - information(fit, rule$criterion)
    c(test, list(term = term, entering = entering, after = after, rss = fit$rss, gain = gain))
  })
  Filter(Negate(is.null), moves)
}

best_move <- function(moves, rule) {
  best <- function(moves, score) {
    scores <- vapply(moves, score, 0)
    # The manual does not say which of two equal terms moves.
    if (sum(scores > max(scores) - 1e-9) > 1) undecided()
    moves[[which.max(scores)]]
  }
  if (rule$criterion != "p") {
    moves <- Filter(function(move) move$gain > 0, moves)
    return(if (length(moves)) best(moves, function(move) move$gain))
  }
  leaving <- Filter(function(move) !move$entering && move$p > rule$remove, moves)
  if (length(leaving)) return(best(leaving, function(move) move$log_p))
  entering <- Filter(function(move) move$entering && move$p < rule$enter, moves)
  if (length(entering)) best(entering, function(move) -move$log_p)
}

select_terms <- function(x, y, w, formula, rule) {
  free <- which(term_blocks(formula) == max(formula$block))
  chosen <- setdiff(seq_along(formula$terms), if (rule$method != "backward") free)
  steps <- list()
  while (!is.null(move <- best_move(possible_moves(x, y, w, formula, chosen, free, rule), rule))) {
    if (length(steps) > 50) no_answer()
    chosen <- move$after
    steps <- c(steps, list(move))
  }
  list(chosen = chosen, steps = steps)
}

random_rule <- function() {
  limits <- pick(list(c(0.05, 0.1), c(0.15, 0.2), c(0.4, 0.45), c(0.001, 0.01)))
  list(method = pick(c("forward", "backward", "stepwise")), criterion = pick(c("p", "p", "aic", "bic")), enter = limits[1], remove = limits[2])
}

rule_options <- function(rule) if (rule$criterion == "p") rule else rule[c("method", "criterion")]

excluded_table <- function(full, formula, chosen) {
  final <- fit_terms(full$design, full$y, chosen, full$w)
  expect_rows(key = "term", lapply(setdiff(seq_along(formula$terms), chosen), function(term) {
    row <- list(term = plain_label(term_labels(formula$terms[term])), p = ANY, t = ANY, partial = ANY, beta_in = ANY, tolerance = ANY)
    tolerance <- term_tolerance(full$design, full$w, final, term)
    if (tolerance < 1e-4 || !is_hierarchical(c(chosen, term), formula$terms)) return(row)
    column <- full$design[, attr(full$design, "assign") == term, drop = FALSE]
    larger <- least_squares(cbind(final$x, column), full$y, full$w)
    test <- nested_f(final, larger)
    row$p <- test$p
    if (ncol(column) > 1) return(row)
    b <- larger$b[[larger$rank]]
    t <- sign(b) * sqrt(test$f)
    modifyList(row, list(
      t = t, partial = t / sqrt(t^2 + larger$df), beta_in = b * sqrt(weighted_ss(column[, 1], full$w) / full$tss), tolerance = tolerance
    ))
  }))
}

final_tables <- function(full, chosen) {
  final <- fit_terms(full$design, full$y, chosen, full$w)
  if (final$rank < sum(attr(full$design, "assign") %in% c(0, chosen))) no_answer()
  tests <- linear_combinations(final, diag(final$rank))
  list(
    summary = expect_table(n = final$n, r2 = 1 - final$rss / full$tss, aic = information(final, "aic")),
    coefficients = expect_table(term = colnames(final$x), b = tests$b, se = tests$se, key = "term")
  )
}

selection_formula <- function(d) {
  formula <- if (chance(0.4)) new_formula("y", sample(PREDICTORS)) else random_formula(d, no_intercept = 0, powers = 0, bare_products = 0)
  if (chance(0.2)) split_into_blocks(formula) else formula
}

families$selection <- function() {
  d <- random_data(smallest = 8)
  formula <- selection_formula(d)
  rule <- random_rule()
  weights <- if (chance(0.15)) "w"
  counts <- if (is.null(weights) && chance(0.15)) "f"
  new_case(d, statement("regress", formula_text(formula), rule_options(rule), weights = weights, counts = counts), function(d) {
    full <- fit_formula(formula, model_rows(d, formula, weights, counts), weights)
    path <- select_terms(full$design, full$y, full$w, formula, rule)
    steps <- expect_rows(lapply(path$steps, function(move) {
      list(
        action = if (move$entering) "enter" else "remove", term = plain_label(term_labels(formula$terms[move$term])),
        r2 = 1 - move$rss / full$tss, f_change = move$f, df1 = move$df1, df2 = move$df2, p = move$p
      )
    }))
    list(regress = c(list(steps = steps), final_tables(full, path$chosen), list(excluded = excluded_table(full, formula, path$chosen))))
  })
}

families$subsets <- function() {
  d <- random_data(smallest = 10)
  formula <- if (chance(0.5)) new_formula("y", sample(c(PREDICTORS, "g", "h"), pick(3:6))) else random_formula(d, 0.3, 0, 0, 0)
  criterion <- pick(c("aic", "bic"))
  new_case(d, statement("regress", formula_text(formula), method = "subsets", criterion = criterion), function(d) {
    full <- fit_formula(formula, model_rows(d, formula))
    if (full$rank < ncol(full$design)) no_answer()
    count <- length(formula$terms)
    subsets <- unlist(lapply(0:count, function(size) combn(count, size, simplify = FALSE)), recursive = FALSE)
    subsets <- Filter(function(subset) is_hierarchical(subset, formula$terms), subsets)
    fits <- lapply(subsets, function(subset) fit_terms(full$design, full$y, subset))
    scores <- vapply(fits, information, 0, criterion)
    best_of_size <- function(size) {
      rivals <- which(lengths(subsets) == size)
      rivals[which.min(vapply(fits[rivals], `[[`, 0, "rss"))]
    }
    # With categories, the criterion's choice can be a second model of its size.
    shown <- union(vapply(seq_len(count), best_of_size, 0L), which.min(scores))
    shown <- shown[order(lengths(subsets)[shown])]
    table <- expect_rows(lapply(shown[lengths(subsets)[shown] > 0], function(best) {
      size <- length(subsets[[best]])
      fit <- fits[[best]]
      list(
        size = size, terms = toString(plain_label(term_labels(formula$terms[subsets[[best]]]))), r2 = 1 - fit$rss / full$tss,
        adj_r2 = 1 - fit$rss / fit$df / var(fit$y), cp = fit$rss / (full$rss / full$df) - fit$n + 2 * fit$rank,
        bic = information(fit, "bic")
      )
    }))
    list(regress = c(list(subsets = table), final_tables(full, subsets[[which.min(scores)]])))
  })
}

families$crossvalidate <- function() {
  selecting <- chance(0.35)
  d <- random_data(largest = if (selecting) 25 else 120, smallest = 8)
  formula <- if (selecting) new_formula("y", sample(PREDICTORS, 3)) else random_formula(d)
  rule <- if (selecting) random_rule()
  script <- c(statement("regress", formula_text(formula), if (selecting) rule_options(rule)), "crossvalidate folds=all")
  new_case(d, script, function(d) {
    full <- fit_formula(formula, model_rows(d, formula))
    # A row with leverage 1 cannot be predicted from the others.
    if (any(leverage(full) > 1 - 1e-9)) no_answer()
    errors <- vapply(seq_len(full$n), function(i) {
      x <- structure(full$x[-i, , drop = FALSE], assign = full$term_of)
      if (selecting && full$rank < ncol(full$design)) no_answer()
      chosen <- if (selecting) select_terms(x, full$y[-i], full$w[-i], formula, rule)$chosen else full$term_of
      fit <- fit_terms(x, full$y[-i], chosen)
      full$y[i] - sum(full$x[i, colnames(fit$x)] * fit$b)
    }, 0)
    r2 <- if (formula$intercept) 1 - sum(errors^2) / full$tss
    list(crossvalidate = list(accuracy = expect_table(n = full$n, rmse = sqrt(mean(errors^2)), mae = mean(abs(errors)), r2 = r2)))
  })
}
