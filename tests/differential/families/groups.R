# Comparisons of groups: ttest, anova and crosstab.

r_alternative <- function(tail) if (tail == "two") "two.sided" else tail

# `second` is NULL for a test of one sample, or of differences.
t_table <- function(first, second, equal, level, tail) {
  # statscript asks for two values in each group, even where a pooled variance would do.
  if (length(first) < 2 || length(second) == 1) no_answer()
  if (is_constant(first) && is_constant(second)) no_answer()
  test <- tryCatch(t.test(first, second, var.equal = equal, conf.level = level), error = function(condition) undecided())
  spread <- function(x) sum((x - mean(x))^2)
  pooled <- if (is.null(second)) sd(first) else sqrt((spread(first) + spread(second)) / (length(first) + length(second) - 2))
  difference <- mean(first) - if (is.null(second)) 0 else mean(second)
  expect_table(
    t = test$statistic, df = test$parameter, p = tail_p(test$statistic, test$parameter, tail), difference = difference,
    ci_low = test$conf.int[1], ci_high = test$conf.int[2], d = difference / pooled
  )
}

# Differences that are equal as decimals can differ as doubles, and R would rank them apart.
decimal_difference <- function(a, b) {
  digits <- 13 - ceiling(log10(pmax(abs(a), abs(b), 1e-200)))
  as.numeric(sprintf("%.0fe%.0f", round((a - b) * 10^digits), -digits))
}

rank_table <- function(first, second, tail) {
  if (is.null(second)) {
    nonzero <- first[first != 0]
    if (length(first) < 2 || !length(nonzero)) no_answer()
    exact <- length(nonzero) < 50 && !anyDuplicated(abs(nonzero)) && all(first != 0)
    test <- wilcox.test(nonzero, alternative = r_alternative(tail), exact = exact, correct = FALSE)
    return(expect_table(w = test$statistic, p = test$p.value, r = 2 * test$statistic / sum(seq_along(nonzero)) - 1))
  }
  # statscript asks for two values in each group, as it does for Welch's test.
  if (is_constant(c(first, second)) || min(length(first), length(second)) < 2) no_answer()
  ranks <- rank(c(first, second))
  exact <- max(length(first), length(second)) < 50 && !anyDuplicated(ranks)
  test <- wilcox.test(head(ranks, length(first)), tail(ranks, length(second)), alternative = r_alternative(tail), exact = exact, correct = FALSE)
  expect_table(u = test$statistic, p = test$p.value, r = 2 * test$statistic / length(first) / length(second) - 1)
}

families$ttest <- function() {
  d <- random_data(smallest = 3)
  d$h[d$h %in% "w"] <- "u"
  form <- pick(c("groups", "groups", "paired", "one"))
  ranks <- chance(0.4)
  equal <- form == "groups" && !ranks && chance(0.4)
  value <- signif(pick(na.omit(d$y)), pick(c(2, 6)))
  level <- random_level()
  tail <- random_tail()
  script <- statement("ttest", switch(form, groups = "y ~ h", paired = "y x1", one = c("y", mean = sprintf("%.17g", value))),
    equal = if (equal) "true", method = if (ranks) "rank", ci = if (!ranks) level, tail = tail
  )
  new_case(d, script, function(d) {
    minus <- if (ranks) decimal_difference else `-`
    samples <- switch(form,
      groups = with(complete_rows(d, c("y", "h")), split(y, h)), paired = list(minus(d$y, d$x1)), one = list(minus(d$y, value))
    )
    if (form == "groups" && length(samples) != 2) no_answer()
    first <- samples[[1]][!is.na(samples[[1]])]
    second <- if (form == "groups") samples[[2]]
    list(ttest = list(test = if (ranks) rank_table(first, second, tail) else t_table(first, second, equal, level, tail)))
  })
}

# Differences of estimated marginal means. With sum-to-zero coding, those depend only on the factor's own columns.
tukey_rows <- function(fit, columns, name, levels) {
  combn(length(levels), 2, simplify = FALSE, function(pair) {
    coding <- contr.sum(length(levels))
    contrast <- replace(numeric(fit$rank), columns, coding[pair[1], ] - coding[pair[2], ])
    test <- linear_combinations(fit, t(contrast))
    list(
      term = name, first = as.character(levels[pair[1]]), second = as.character(levels[pair[2]]), difference = test$b, se = test$se,
      p = if (length(levels) == 2) test$p else ptukey(sqrt(2) * abs(test$t), length(levels), fit$df, lower.tail = FALSE)
    )
  })
}

# ptukey integrates to 1e-8, but does worse with few df, and treats more than 25,000 as infinitely many.
ptukey_accuracy <- function(df) if (df < 5 || df > 2000) 2e-4 else 2e-6

families$anova <- function() {
  d <- random_data(largest = 1200, smallest = 8)
  factors <- sample(c("g", "h", "k"), pick(1:3, c(4, 5, 1)))
  right <- paste(factors, collapse = pick(c(" * ", " + ")))
  control <- sample(PREDICTORS, pick(0:2, c(3, 1, 1)))
  tukey <- chance(0.5)
  script <- statement("anova y ~", right, control = if (length(control)) bracketed(control), posthoc = if (tukey) "tukey")
  new_case(d, script, function(d) {
    rows <- complete_rows(d, c("y", factors, control))
    if (any(vapply(rows[c("y", factors)], is_constant, NA))) no_answer()
    rows[factors] <- lapply(rows[factors], factor)
    model <- terms(reformulate(c(right, control)))
    x <- model.matrix(model, rows, contrasts.arg = lapply(rows[factors], function(column) "contr.sum"))
    fit <- least_squares(x, rows$y)
    # With an empty cell, Type III hypotheses are not defined by the coding alone.
    if (fit$rank < ncol(x) || fit$perfect) no_answer()
    labels <- attr(model, "term.labels")
    effects <- lapply(seq_along(labels), function(i) {
      test <- nested_f(fit_terms(x, rows$y, seq_along(labels)[-i]), fit)
      ss <- test$f * test$df1 * fit$rss / fit$df
      list(term = labels[i], ss = ss, df = test$df1, f = test$f, p = test$p, partial_eta2 = ss / (ss + fit$rss))
    })
    margin <- function(term, ss, df) list(list(term = term, ss = ss, df = df, f = NA, p = NA, partial_eta2 = NA))
    tss <- weighted_ss(rows$y, fit$w)
    tables <- list(anova = expect_rows(
      c(effects, margin("error", fit$rss, fit$df), margin("total", tss, fit$n - 1)),
      key = "term", accuracy = list(ss = 1e-15 * tss)
    ))
    if (tukey && fit$df > 1) {
      pairs <- lapply(factors, function(name) tukey_rows(fit, attr(x, "assign") == match(name, labels), name, levels(rows[[name]])))
      tables$posthoc <- expect_rows(unlist(pairs, recursive = FALSE), key = c("term", "first", "second"), accuracy = list(p = ptukey_accuracy(fit$df)))
    }
    list(anova = tables)
  })
}

families$kruskal_wallis <- function() {
  new_case(random_data(smallest = 5), "anova y ~ g method=rank posthoc=dunn", function(d) {
    rows <- complete_rows(d, c("y", "g"))
    if (is_constant(rows$y) || is_constant(rows$g)) no_answer()
    ranks <- rank(rows$y)
    test <- kruskal.test(ranks, factor(rows$g))
    groups <- split(ranks, rows$g)
    pairs <- combn(names(groups), 2)
    z <- apply(pairs, 2, function(pair) diff(vapply(groups[pair], mean, 0)) / sqrt(var(ranks) * sum(1 / lengths(groups[pair]))))
    list(anova = list(
      test = expect_table(h = test$statistic, df = test$parameter, p = test$p.value, epsilon2 = test$statistic / (nrow(rows) - 1)),
      posthoc = expect_table(first = pairs[1, ], second = pairs[2, ], p = p.adjust(tail_p(z, Inf), "holm"))
    ))
  })
}

families$crosstab <- function() {
  columns <- sample(c("g", "h", "k", "b"), 2, prob = c(1, 2, 1, 2))
  counts <- if (chance(0.3)) "f"
  new_case(random_data(smallest = 4), statement("crosstab", columns, counts = counts), function(d) {
    rows <- complete_rows(d, c(columns, counts))
    if (length(counts)) rows <- rows[rep(seq_len(nrow(rows)), rows$f), ]
    observed <- table(rows[columns])
    if (min(dim(observed)) < 2) no_answer()
    test <- chisq.test(observed, correct = FALSE)
    list(crosstab = list(
      counts = expect_table(n = t(observed), expected = t(test$expected)),
      test = expect_table(
        chi2 = test$statistic, df = test$parameter, p = test$p.value,
        cramers_v = sqrt(test$statistic / nrow(rows) / (min(dim(observed)) - 1)),
        fisher_p = if (all(dim(observed) == 2)) fisher.test(observed, conf.int = FALSE)$p.value
      )
    ))
  })
}
