# Commands that rearrange data: summarize, join and reshape.

as_expected <- function(data) do.call(expect_table, as.list(data))
row_keys <- function(data, columns) ifelse(complete.cases(data[columns]), do.call(paste, data[columns]), NA)

families$summarize <- function() {
  keys <- sample(c("g", "h", "k", "school"), pick(1:2))
  p <- pick(c(0.05, 0.25, 0.6, 0.99))
  summaries <- c(
    rows = "count()", n = "count(y)", total = "sum(y)", m = "mean(y)", middle = "median(y)", s = "sd(y)",
    v = "variance(y, population=true)", low = "min(y)", high = "max(y)", q = sprintf("quantile(y, %s)", p), r = "cor(y, x1)"
  )
  new_case(random_data(), statement("summarize", summaries, "by", keys), function(d) {
    d <- complete_rows(d, keys)
    d <- d[do.call(order, unname(d[keys])), ]
    groups <- split(d, factor(row_keys(d, keys), unique(row_keys(d, keys))))
    list(summarize = list(rows = expect_rows(lapply(groups, function(group) {
      y <- group$y[!is.na(group$y)]
      pairs <- complete_rows(group, c("y", "x1"))
      c(as.list(group[1, keys, drop = FALSE]), list(
        rows = nrow(group), n = length(y), total = if (length(y)) sum(y) else ANY, m = mean(y), middle = median(y), s = sd(y),
        v = mean((y - mean(y))^2), low = min(y), high = max(y), q = quantile(y, p, type = 6),
        r = if (is_constant(pairs$y) || is_constant(pairs$x1)) NA else cor(pairs$y, pairs$x1)
      ))
    }))))
  })
}

families$join <- function() {
  d <- random_data(largest = 400)
  keys <- sample(c("g", "k", "school"), pick(1:2))
  other <- unique(rbind(d[1, keys, drop = FALSE], random_data(largest = 100)[keys]))
  other <- other[sample.int(nrow(other)), , drop = FALSE]
  other$extra <- rnorm(nrow(other))
  other$remark <- sample(c("early", "late"), nrow(other), replace = TRUE)
  new_case(list(d = d, other = other), c(statement("join other by", keys), "show"), function(d, other) {
    partner <- match(row_keys(d, keys), row_keys(other, keys), incomparables = NA)
    list(show = list(rows = as_expected(cbind(d, other[partner, c("extra", "remark")]))))
  })
}

families$reshape <- function() {
  stacked <- sample(PREDICTORS, pick(2:4))
  d <- random_data(largest = 200)
  d <- cbind(id = sample.int(nrow(d)), d[c("g", "y", stacked)])
  back <- chance(0.5)
  script <- c(
    statement("reshape long", stacked, names = "item", values = "score"),
    if (back) statement("reshape wide", names = "item", values = "score", if (chance(0.5)) "by id g y"), "show"
  )
  new_case(d, script, function(d) {
    long <- cbind(d[rep(seq_len(nrow(d)), each = length(stacked)), c("id", "g", "y")], item = stacked, score = c(t(d[stacked])))
    list(show = list(rows = structure(as_expected(if (back) d else long), key = if (back) "id")))
  })
}
