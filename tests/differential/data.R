# Random datasets, with the features that break statistical code, and random options.
#
#   y, x1..x4  measurements         g, h  text categories     k  number codes     b  0 or 1
#   w          precision weights    f     counts              school  clusters

PREDICTORS <- paste0("x", 1:4)
CATEGORIES <- c("g", "h", "k")
MEASURES <- c("y", PREDICTORS)

chance <- function(p) runif(1) < p
pick <- function(choices, prob = NULL) choices[[sample.int(length(choices), 1, prob = prob)]]

# The largest sizes reach the code that works in blocks, and in ordinary precision.
random_size <- function(largest) {
  sizes <- list(2:6, 7:15, 16:60, 61:250, 380:1200, 20000:30000)
  min(largest, pick(pick(sizes, c(8, 17, 45, 22, 7, 1))))
}

# Gives a standard normal variable the look of real data.
disguise <- function(z) {
  shape <- pick(c("plain", "decimal", "likert", "skewed", "outlier", "binary", "constant"), c(35, 25, 15, 13, 6, 4.5, 1.5))
  x <- switch(shape,
    plain = z,
    decimal = round(10 + 2 * z, 1),
    likert = pmin(5, pmax(1, round(3 + z))),
    skewed = exp(z / sd(z)),
    outlier = replace(z, sample.int(length(z), 1), pick(c(-50, 20, 1e4))),
    binary = as.numeric(z > 0.3),
    constant = rep(pick(c(0, 0.1, 7)), length(z))
  )
  if (chance(0.12)) x <- x + pick(c(100, 2000, 1e6, 1.7e9))
  if (chance(0.12)) x <- x * 10^pick(c(-30, -9, -4, 4, 12, 30))
  x
}

random_category <- function(n, levels) {
  sample(levels, n, replace = TRUE, prob = if (chance(0.3)) 0.4^sample(seq_along(levels)) + 0.01)
}

add_collinearity <- function(d) {
  if (chance(0.08)) d$x2 <- d$x1 + sd(d$x1) * 10^-pick(c(1, 3, 5, 7)) * rnorm(nrow(d))
  if (chance(0.04)) d$x3 <- pick(list(d$x1, 2 * d$x1 + 1, d$x1 + d$x2))
  if (chance(0.02)) d$y <- 3 + 2 * d$x1
  d
}

add_missing <- function(d) {
  for (name in names(d)) {
    # The first row stays whole, so that every column has a type.
    if (chance(0.4)) d[[name]][c(FALSE, runif(nrow(d) - 1) < pick(c(0.03, 0.1, 0.25)))] <- NA
  }
  d
}

random_data <- function(largest = Inf, smallest = 2) {
  n <- max(smallest, random_size(largest))
  z <- matrix(rnorm(4 * n), n) + pick(c(0, 0.5, 1.5)) * rnorm(n)
  g <- random_category(n, letters[seq_len(if (n > 60 && chance(0.15)) 15 else pick(2:5))])
  h <- random_category(n, c("u", "v", "w")[seq_len(pick(c(2, 2, 3)))])
  signal <- drop(z %*% sample(c(0, 0, 0.3, -0.5, 1), 4, TRUE)) + pick(c(0, 1)) * (g == "b") + pick(c(0, 0.5)) * z[, 1] * (h == "v")
  d <- data.frame(y = disguise(signal + rnorm(n) * pick(c(1, 3, 0.2, 1e-4), c(6, 2, 1.5, 0.5))))
  d[PREDICTORS] <- lapply(1:4, function(j) disguise(z[, j]))
  d <- cbind(add_collinearity(d),
    g = g, h = h, k = random_category(n, c(4L, 6L, 10L)), b = rbinom(n, 1, plogis(signal / 2)),
    w = round(rexp(n) + 0.05, 2) * pick(c(1, 1, 1e-6, 1e5)) * c(1, runif(n - 1) > 0.02),
    f = c(1L, sample(0:4, n - 1, TRUE, c(1, 8, 4, 2, 1))), school = sample.int(pick(c(3, 8, 30)), n, TRUE)
  )
  if (chance(0.45)) add_missing(d) else d
}

complete_rows <- function(d, columns) d[complete.cases(d[columns]), , drop = FALSE]
is_constant <- function(x) length(unique(x)) < 2

# Joins the words of a statement. Named ones become options, and NULL ones are left out.
statement <- function(...) {
  words <- unlist(list(...))
  if (!is.null(names(words))) words <- ifelse(nzchar(names(words)), paste0(names(words), "=", words), words)
  paste(words, collapse = " ")
}

bracketed <- function(values) paste0("[", toString(values), "]")
random_level <- function() pick(c(0.95, 0.9, 0.99, 0.5), c(5, 2, 2, 1))
random_tail <- function() pick(c("two", "greater", "less"), c(4, 1, 1))

# The p of a statistic that is symmetric about zero. Infinite df give the normal distribution.
tail_p <- function(t, df, tail = "two") {
  switch(tail, two = 2 * pt(-abs(t), df), greater = pt(-t, df), less = pt(t, df))
}
