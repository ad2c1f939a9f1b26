# Writes models.json: seeded designs with ties, dropout, empty cells and unequal arms, and R's results for them.
# Run it here with survival, mmrm, emmeans and jsonlite installed.
suppressMessages({library(survival); library(mmrm); library(emmeans); library(jsonlite)})

design <- function(seed) {
  set.seed(seed)
  n <- sample(60:130, 1)
  arms <- sample(2:3, 1)
  arm <- sample(arms, n, TRUE, prob = runif(arms, 1, 3)) - 1
  data.frame(arm, age = round(rnorm(n, 60, 10)), sex = sample(c("F", "M"), n, TRUE),
             stratum = sample(0:4, n, TRUE, prob = c(10, 8, 5, 1, 0.5)))
}
wald <- function(fit, level) {
  own <- grep("arm", names(coef(fit)))
  b <- unname(coef(fit)[own]); se <- unname(sqrt(diag(vcov(fit)))[own]); z <- qnorm(0.5 + level / 200)
  lapply(seq_along(b), function(i) c(b[i], b[i] - z * se[i], b[i] + z * se[i], 2 * pnorm(-abs(b[i] / se[i]))))
}

survival_case <- function(seed) {
  d <- design(seed); level <- sample(c(80, 90, 95, 97.5), 1)
  time <- ceiling(rexp(nrow(d), exp(0.3 * d$arm + (d$age - 60) / 30) / 8)); end <- sample(4:20, nrow(d), TRUE)
  d$time <- pmin(time, end); d$event <- time <= end
  exact <- coxph.control(eps = 1e-11)
  list(data = d, level = level,
       breslow = wald(coxph(Surv(time, event) ~ factor(arm), d, ties = "breslow", control = exact), level),
       efron = wald(coxph(Surv(time, event) ~ factor(arm) + age + sex + strata(stratum), d, control = exact), level),
       log_rank = survdiff(Surv(time, event) ~ arm + strata(stratum), d)$chisq)
}

binary_case <- function(seed) {
  d <- design(seed); level <- sample(c(90, 95, 99), 1)
  d$event <- runif(nrow(d)) < plogis(-0.5 + 0.4 * d$arm + (d$age - 60) / 25)
  pair <- d[d$arm < 2, ]; pair <- pair[ave(pair$arm, pair$stratum, FUN = length) > 1, ]
  common <- mantelhaen.test(table(pair$arm, pair$event, pair$stratum), correct = FALSE, conf.level = level / 100)
  fit <- glm(event ~ factor(arm) + age + sex, binomial, d, control = list(epsilon = 1e-14))
  list(data = d, level = level, logistic = wald(fit, level),
       common_odds = unname(c(log(c(common$estimate, common$conf.int)), common$p.value)),
       trend = unname(suppressWarnings(prop.trend.test(tapply(d$event, d$arm, sum), table(d$arm)))$statistic))
}

rank_case <- function(seed) {
  d <- design(seed)
  d$value <- round(rexp(nrow(d)) * 4 + d$arm + d$age / 10)
  own <- d$value[d$arm == 1]; control <- d$value[d$arm == 0]; line <- cor.test(d$value, d$age)
  list(data = d, wilcoxon = c(median(outer(own, control, "-")), wilcox.test(own, control, exact = FALSE)$p.value),
       kruskal = unname(kruskal.test(d$value, d$arm)$statistic),
       pearson = unname(c(line$estimate, line$conf.int, line$p.value)),
       spearman = with(cor.test(d$value, d$age, method = "spearman", exact = FALSE), unname(c(estimate, p.value))))
}

repeated_case <- function(seed) {
  d <- design(seed)[1:60, 1:3]; visits <- sample(2:5, 1)
  d$subject <- seq_len(nrow(d)); own <- rnorm(nrow(d), 0, 2); last <- sample(visits + 4, nrow(d), TRUE)
  d <- merge(d, data.frame(visit = seq_len(visits) - 1))
  d$value <- round(own[d$subject] + d$arm * d$visit / 2 + d$age / 10 + rnorm(nrow(d), 0, 1 + d$visit / 2), 1)
  is_empty <- seed %% 3 == 0 & d$arm == 1 & d$visit == visits - 1
  d <- d[d$visit < last[d$subject] & runif(nrow(d)) > 0.08 & !is_empty, ]
  f <- transform(d, arm = factor(arm), visit = factor(visit), subject = factor(subject))
  fit <- mmrm(value ~ arm * visit + age + sex + us(visit | subject), f, optimizer = "BFGS",
              optimizer_control = list(reltol = 1e-15, maxit = 1000))
  means <- emmeans(fit, ~ arm | visit)
  differences <- summary(contrast(means, "trt.vs.ctrl", adjust = "none"))
  list(data = d, means = unname(as.matrix(summary(means)[c("emmean", "SE")])),
       differences = unname(as.matrix(differences[c("estimate", "SE", "df", "p.value")])))
}

cases <- list(survival = lapply(1:12, survival_case), binary = lapply(21:32, binary_case),
              ranks = lapply(41:48, rank_case), repeated = lapply(61:72, repeated_case))
write_json(cases, "models.json", dataframe = "columns", auto_unbox = TRUE, digits = I(10), na = "null")
