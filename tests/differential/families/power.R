# power, solved for each of its three unknowns.

r2_power <- function(r2, n, predictors, alpha) {
  df <- n - predictors - 1
  if (df < 1) return(0)
  pf(qf(alpha, predictors, df, lower.tail = FALSE), predictors, df, ncp = n * r2 / (1 - r2), lower.tail = FALSE)
}

# Given x, the t of r is noncentral. Averaging over the chi-squared spread of x is exact, without Fisher's series.
r_power <- function(r, n, alpha, tail) {
  critical <- qt(alpha / if (tail == "two") 2 else 1, n - 2, lower.tail = FALSE)
  given_spread <- function(spread) {
    shift <- r / sqrt(1 - r^2) * sqrt(spread)
    above <- function(shift) pt(critical, n - 2, ncp = shift, lower.tail = FALSE)
    dchisq(spread, n - 1) * ((tail != "less") * above(shift) + (tail != "greater") * above(-shift))
  }
  integrate(given_spread, qchisq(1e-13, n - 1), qchisq(1e-13, n - 1, lower.tail = FALSE), rel.tol = 1e-9, stop.on.error = FALSE)$value
}

smallest_n <- function(reaches, low) {
  high <- low
  while (!reaches(high)) high <- 2 * high
  while (low < high) if (reaches(middle <- (low + high) %/% 2)) high <- middle else low <- middle + 1
  low
}

families$power <- function() {
  measure <- pick(c("r", "r2"))
  predictors <- if (measure == "r2") pick(c(1:6, 20))
  tail <- if (measure == "r") random_tail()
  unknown <- pick(c("power", "n", measure))
  direction <- if (identical(tail, "less")) -1 else 1
  given <- list(direction * round(runif(1, 0.15, 0.95)^2, 3), n = sum(predictors) + pick(c(5:40, 100, 500, 3000)), power = pick(c(0.5, 0.8, 0.9, 0.99)))
  names(given)[1] <- measure
  alpha <- pick(c(0.05, 0.05, 0.01, 0.001))
  power_of <- function(effect, n) if (measure == "r") r_power(effect, n, alpha, tail) else r2_power(effect, n, predictors, alpha)
  script <- statement("power", given[names(given) != unknown], predictors = predictors, alpha = alpha, tail = tail)
  new_case(data.frame(unused = 1:2), script, function(d) {
    solved <- given
    if (unknown == "n") solved$n <- smallest_n(function(n) power_of(given[[1]], n) >= given$power, if (measure == "r") 3 else predictors + 2)
    if (unknown == measure) {
      if (power_of(direction * 0.995, given$n) < given$power) no_answer()
      solved[[1]] <- direction * uniroot(function(size) power_of(direction * size, given$n) - given$power, c(0, 0.995), tol = 1e-13)$root
    }
    solved$power <- power_of(solved[[1]], solved$n)
    # R sums the noncentral distributions to an absolute error of 1e-9.
    list(power = list(power = do.call(expect_table, c(solved, list(accuracy = list(power = 1e-8, r = 1e-7, r2 = 1e-7))))))
  })
}
