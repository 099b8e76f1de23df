# The workloads in data.table and fixest. Each prints the numbers that are compared.
suppressMessages({library(data.table); library(fixest)})
arguments <- commandArgs(TRUE)
cores <- parallel::detectCores()
setDTthreads(cores)
setFixest_nthreads(cores)
data <- fread(arguments[2], select = c("y", paste0("x", 1:5), "g"))
answer <- switch(arguments[1],
  category = coef(feols(y ~ x1 + x2 + x3 + x4 + x5 | g, data, vcov = "iid")),
  cluster = se(feols(y ~ x1 + x2 + x3 + x4 + x5, data, cluster = ~g))
)
cat(format(answer, digits = 15))
