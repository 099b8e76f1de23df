# Writes further.jsonl: R's answers for options that the other case files leave out.
# From the project's folder: Rscript tests/cases/further.R
suppressMessages({library(jsonlite); library(sandwich); library(car); library(leaps)})
cars <- read.csv("scripts/data/mtcars.csv")
birds <- read.csv("scripts/data/penguins.csv", na.strings = "", stringsAsFactors = TRUE)
air <- read.csv("scripts/data/airquality.csv")
lines <- character()
case <- function(data, script, ..., tolerance = 1e-7) {
  entry <- list(script = paste0("example ", data, "\n", script), tolerance = tolerance, tables = list(...))
  lines <<- c(lines, toJSON(entry, auto_unbox = TRUE, digits = I(12), na = "null"))
}
rows <- function(...) data.frame(..., row.names = NULL)
new <- data.frame(wt = 3, hp = 120)

weighted <- lm(mpg ~ wt + hp, cars, weights = gear)
fit <- "regress mpg ~ wt + hp weights=gear"
case("mtcars", fit, summary = rows(aic = AIC(weighted), bic = BIC(weighted)))
band <- predict(weighted, new, interval = "prediction", weights = mean(cars$gear), se.fit = TRUE)
case("mtcars", paste0(fit, "\npredict wt=3 hp=120"), predictions = rows(se_mean = band$se.fit, pi_low = band$fit[2]))
case("mtcars", paste0(fit, "\nresiduals"), residuals = rows(
  studentized = rstandard(weighted), leverage = hatvalues(weighted), cook = cooks.distance(weighted), dffits = dffits(weighted)))
case("mtcars", paste(fit, "se=hc3"), coefficients = rows(se = sqrt(diag(vcovHC(weighted, "HC3")))))
case("mtcars", paste(fit, "cluster=carb"), coefficients = rows(se = sqrt(diag(vcovCL(weighted, ~carb, type = "HC1")))))
repeated <- lm(mpg ~ wt + hp, cars[rep(1:32, cars$gear), ])
case("mtcars", "regress mpg ~ wt + hp counts=gear se=hc2", coefficients = rows(se = sqrt(diag(vcovHC(repeated, "HC2")))))

plain <- lm(mpg ~ wt + hp, cars)
robust <- vcovHC(plain, "HC3")
case("mtcars", "regress mpg ~ wt + hp se=hc3", summary = rows(f = linearHypothesis(plain, c("wt", "hp"), vcov. = robust)$F[2]))
case("mtcars", "regress mpg ~ wt + hp se=hc3\npredict wt=3 hp=120",
     predictions = rows(se_mean = sqrt(drop(c(1, 3, 120) %*% robust %*% c(1, 3, 120)))))
days <- lm(Ozone ~ Wind + factor(Day), air)
case("airquality", "regress Ozone ~ Wind + category(Day)", terms = rows(df = 30, f = drop1(days, test = "F")$F[3]))
case("airquality", "regress Ozone ~ Wind + category(Day) cluster=Month",
     coefficients = rows(b = coef(days), se = sqrt(diag(vcovCL(days, air$Month[!is.na(air$Ozone)], type = "HC1")))))
whole <- drop1(lm(body_mass ~ bill_len + species + island, birds), test = "F")
case("penguins", "regress body_mass ~ bill_len + species + island", terms = rows(f = whole$F[3:4], p = whole$`Pr(>F)`[3:4]))
items <- na.omit(read.csv("scripts/data/bfi.csv"))
best <- summary(regsubsets(age ~ ., items, nvmax = 11))
case("bfi", "regress age ~ . method=subsets", subsets = rows(r2 = best$rsq, cp = best$cp))
chosen <- step(lm(mpg ~ 1, cars), formula(lm(mpg ~ ., cars)), trace = 0)
case("mtcars", "regress mpg ~ . method=stepwise criterion=aic", summary = rows(aic = AIC(chosen)))

odds <- glm(am ~ wt + hp, binomial, cars, epsilon = 1e-14)
link <- predict(odds, new, se.fit = TRUE)
case("mtcars", "logistic am ~ wt + hp\npredict wt=3 hp=120", tolerance = 1e-6,
     predictions = rows(predicted = plogis(link$fit), ci_low = plogis(link$fit - qnorm(.975) * link$se.fit)))
case("mtcars", "logistic am ~ wt then hp", blocks = rows(chi2 = anova(odds)$Deviance[2:3]))
case("mtcars", "logistic vs ~ wt + drat counts=gear", tolerance = 1e-6, coefficients = setNames(
  rows(coef(summary(glm(vs ~ wt + drat, binomial, cars, weights = gear, epsilon = 1e-14)))[, 1:2]), c("b", "se")))
case("penguins", "logistic sex ~ bill_len + bill_dep + flipper_len + body_mass + year + island method=backward criterion=aic",
     summary = rows(aic = AIC(step(glm(sex ~ . - species, binomial, na.omit(birds)), trace = 0))))

rank_test <- function(...) suppressWarnings(wilcox.test(..., correct = FALSE))
tied <- rank_test(body_mass ~ sex, birds)
case("penguins", "ttest body_mass ~ sex method=rank", test = rows(u = tied$statistic, p = tied$p.value))
untied <- "data d\na b g\n1.1 2.3 x\n3.4 2.9 x\n2.2 5.1 x\n6.3 4.4 y\n5.5 9.6 y\n4.8 7.0 y\n0.4 3.7 y\nend\n"
a <- c(1.1, 3.4, 2.2, 6.3, 5.5, 4.8, .4); b <- c(2.3, 2.9, 5.1, 4.4, 9.6, 7, 3.7)
case("voice", paste0(untied, "ttest a ~ g method=rank"), test = rows(p = rank_test(a[1:3], a[4:7])$p.value))
case("voice", paste0(untied, "ttest a b method=rank tail=less"), test = rows(p = rank_test(a, b, paired = TRUE, alternative = "less")$p.value))
case("mtcars", "ttest hp mean=123 method=rank", test = rows(p = rank_test(cars$hp, mu = 123, exact = FALSE)$p.value))
kruskal <- kruskal.test(mpg ~ cyl, cars)
case("mtcars", "anova mpg ~ cyl method=rank", test = rows(h = kruskal$statistic, p = kruskal$p.value))
covaried <- Anova(lm(body_mass ~ species * sex + bill_len, birds, contrasts = list(species = "contr.sum", sex = "contr.sum")), type = 3)
case("penguins", "anova body_mass ~ species * sex control=[bill_len]",
     anova = rows(term = rownames(covaried)[2:5], ss = covaried[2:5, 1], f = covaried[2:5, 3]))
tukey <- TukeyHSD(aov(mpg ~ factor(gear), cars))[[1]]
case("mtcars", "anova mpg ~ gear posthoc=tukey", tolerance = 1e-4, posthoc = rows(ci_low = -tukey[, 3], p = tukey[, 4]))
case("mtcars", "crosstab am vs", test = rows(fisher_p = fisher.test(cars$am, cars$vs)$p.value))
case("mtcars", "crosstab am gear", counts = rows(expected = c(t(suppressWarnings(chisq.test(cars$am, cars$gear))$expected))))

moderated <- lm(mpg ~ hp * wt, cars)
t_at <- function(w) { k <- c(0, 1, 0, w); sum(k * coef(moderated)) / sqrt(drop(k %*% vcov(moderated) %*% k)) }
edge <- function(range) uniroot(function(w) abs(t_at(w)) - qt(.975, 28), range, tol = 1e-12)$root
case("mtcars", "regress mpg ~ hp * wt\nslopes hp at=wt", johnson_neyman = rows(boundary = c(edge(c(2, 4.3)), edge(c(4.4, 9)))))
first <- coef(lm(cbind(wt, qsec) ~ hp + am, cars))["hp", ]
second <- coef(lm(mpg ~ hp + am + wt + qsec, cars))[c("wt", "qsec")]
case("mtcars", "mediate mpg ~ hp + am through=[wt, qsec] reps=200",
     effects = rows(effect = c("indirect[wt]", "indirect[qsec]", "indirect"), b = c(first * second, sum(first * second))))

# Given the predictor, r's t is noncentral; the predictor's sum of squares is chi-squared.
one_tailed <- integrate(function(s) dchisq(s, 39) * pt(qt(.95, 38), 38, .3 * sqrt(s / .91), lower.tail = FALSE), 0, 200, rel.tol = 1e-10)
case("voice", "power r=.3 n=40 tail=greater", power = rows(power = one_tailed$value))
small <- shapiro.test(cars$mpg[1:8])
case("mtcars", "normality mpg where row() <= 8", tolerance = 1e-5, normality = rows(shapiro = small$statistic, shapiro_p = small$p.value))

writeLines(lines, "tests/cases/further.jsonl")
