# Statistics of columns: describe, normality, frequencies and reliability.

describe_column <- function(values) {
  x <- values[!is.na(values)]
  n <- length(x)
  z <- (x - mean(x)) / if (is_constant(x)) NA else sd(x)
  quartiles <- quantile(x, 1:3 / 4, type = 6, names = FALSE)
  list(
    n = n, missing = sum(is.na(values)), mean = mean(x), sd = sd(x), se = sd(x) / sqrt(n), min = min(x),
    q1 = quartiles[1], median = quartiles[2], q3 = quartiles[3], max = max(x),
    skewness = if (n > 2) n / ((n - 1) * (n - 2)) * sum(z^3) else NA,
    kurtosis = if (n > 3) (n * (n + 1) / (n - 1) * sum(z^4) - 3 * (n - 1)^2) / ((n - 2) * (n - 3)) else NA
  )
}

families$describe <- function() {
  d <- random_data()
  columns <- sample(MEASURES, pick(1:4))
  grouped <- chance(0.4)
  filtered <- chance(0.3)
  new_case(d, statement("describe", columns, if (grouped) "by g", if (filtered) "where k > 4"), function(d) {
    if (filtered) d <- d[which(d$k > 4), ]
    groups <- if (grouped) split(d, d$g) else list(d)
    if (!length(groups) || !nrow(d)) no_answer()
    rows <- lapply(groups, function(group) lapply(columns, function(name) c(column = name, describe_column(group[[name]]))))
    list(describe = list(descriptives = expect_rows(unlist(rows, recursive = FALSE))))
  })
}

families$normality <- function() {
  d <- random_data(largest = 5000, smallest = 3)
  new_case(d, "normality y", function(d) {
    x <- na.omit(d$y)
    if (length(x) < 3 || is_constant(x)) no_answer()
    z <- (x - mean(x)) / sd(x)
    shapiro <- shapiro.test(z)
    list(normality = list(normality = expect_table(
      n = length(x), ks = if (length(x) > 4) ks.test(z, "pnorm")$statistic, shapiro = shapiro$statistic, shapiro_p = shapiro$p.value,
      # For three values R has pi / 3 to 15 digits only.
      accuracy = list(shapiro_p = if (length(x) == 3) 1e-13)
    )))
  })
}

families$frequencies <- function() {
  d <- random_data(largest = 300)
  column <- pick(c("g", "k", "school", "x1"))
  new_case(d, statement("frequencies", column), function(d) {
    values <- sort(unique(d[[column]]))
    n <- tabulate(match(d[[column]], values))
    list(frequencies = list(frequencies = expect_table(value = values, n = n, percent = 100 * n / sum(n), cumulative = 100 * cumsum(n) / sum(n))))
  })
}

cronbach <- function(items) {
  if (ncol(items) < 2 || is_constant(rowSums(items))) return(NA)
  ncol(items) / (ncol(items) - 1) * (1 - sum(apply(items, 2, var)) / var(rowSums(items)))
}

families$reliability <- function() {
  d <- random_data(smallest = 4)
  columns <- sample(MEASURES, pick(2:5))
  new_case(d, statement("reliability", columns), function(d) {
    items <- as.matrix(complete_rows(d, columns)[columns])
    if (nrow(items) < 3 || is_constant(rowSums(items))) no_answer()
    # Without its offset, one item cannot round the others away in a total.
    items <- sweep(items, 2, items[1, ])
    list(reliability = list(
      summary = expect_table(n = nrow(items), alpha = cronbach(items)),
      items = expect_rows(lapply(seq_along(columns), function(j) {
        others <- items[, -j, drop = FALSE]
        list(item = columns[j], item_total = cor(items[, j], rowSums(others)), alpha_if_dropped = cronbach(others))
      }))
    ))
  })
}
