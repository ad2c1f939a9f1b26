# Prints the median milliseconds of a fit alone, and the high dose's effect. Needs survival and mmrm.
suppressMessages({library(survival); library(mmrm)})
given <- commandArgs(TRUE)
rows <- merge(read.csv(given[2]), read.csv(given[3]), by = "USUBJID")
rows$arm <- relevel(factor(rows$TRT01P), "Placebo")

if (given[1] == "cox") {
  fit <- function() coxph(Surv(AVAL, CNSR == 0) ~ arm + AGE + SEX, rows, ties = "breslow")
  effect <- exp
} else {
  rows <- transform(rows, visit = relevel(factor(AVISIT), "Week 8"), subject = factor(USUBJID))
  fit <- function() mmrm(CHG ~ arm * visit + BASE + us(visit | subject), rows)
  effect <- identity
}
seconds <- replicate(as.integer(given[4]), system.time(fit())[["elapsed"]])
cat(sprintf("[%f, %f]", 1000 * median(seconds), effect(coef(fit())[["armHigh dose"]])))
