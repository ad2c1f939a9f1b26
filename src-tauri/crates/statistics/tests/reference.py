"""Writes reference.json: seeded inputs, and what scipy, statsmodels and lifelines make of them.

    python reference.py

An expected value is null where the crate documents that it has none. Each such departure is commented here.
"""

import json
import warnings
from pathlib import Path

import lifelines
import numpy as np
import pandas as pd
import scipy
import statsmodels
import statsmodels.api as sm
from lifelines.statistics import multivariate_logrank_test
from lifelines.utils import qth_survival_time
from scipy import stats
from statsmodels.stats import proportion, rates

random = np.random.default_rng(20_260_101)
PROBE_TIMES = [-1, 0, 2.5, 4, 10, 1000]
HALF = 0.5 + 1e-9


def whole(low, high):
    return int(random.integers(low, high + 1))


def difference(estimate, se=None, interval=None, p_value=None):
    return [estimate, se, interval, p_value]


def proportion_interval(hits, of):
    return proportion.proportion_confint(hits, of, method="beta") if 0 < of >= hits else None


def risk_difference(group, control):
    if not all(0 < of >= hits for hits, of in (group, control)):
        return None
    interval = proportion.confint_proportions_2indep(*group, *control, method="newcomb", compare="diff")
    test = stats.fisher_exact([[hits, of - hits] for hits, of in (group, control)])
    return difference(group[0] / group[1] - control[0] / control[1], None, interval, test.pvalue)


def chi_square(*rows):
    table = np.array(rows)
    table = table[table.any(axis=1)][:, table.any(axis=0)]  # scipy rejects empty rows and columns
    if min(table.shape) < 2:
        return None
    test = stats.chi2_contingency(table, correction=False)
    return [[test.statistic, test.dof, test.pvalue], test.expected_freq.min()]


def mean_interval(n, mean, sd):
    return stats.t.interval(0.95, n - 1, mean, sd / n**0.5) if n > 1 and sd else None


def welch(group, control):
    (n1, mean1, sd1), (n2, mean2, sd2) = group, control
    if not n1 or not n2:
        return None
    if min(n1, n2) < 2 or not (sd1 or sd2):  # scipy gives NaN, or a p-value of 0
        return difference(mean1 - mean2)

    def sample(n, mean, sd):
        return mean + sd * stats.zscore(np.arange(n), ddof=1)

    test = stats.ttest_ind(sample(*group), sample(*control), equal_var=False)
    return difference(mean1 - mean2, np.sqrt(sd1**2 / n1 + sd2**2 / n2), test.confidence_interval(), test.pvalue)


def rate_interval(events, time):
    return rates.confint_poisson(events, time, method="exact-c") if time > 0 else None


def rate_difference(group, control):
    (events1, time1), (events2, time2) = group, control
    if min(time1, time2) <= 0:
        return None
    interval = rates.confint_poisson_2indep(*group, *control, method="mover", compare="diff")
    total = events1 + events2  # scipy rejects a total of 0
    p_value = stats.binomtest(events1, total, time1 / (time1 + time2)).pvalue if total else 1
    return difference(events1 / time1 - events2 / time2, None, interval, p_value)


def ancova(values, groups, control, covariates):
    arms = np.eye(max(*groups, control) + 1)
    blocks, typical = [arms[groups]], []
    for covariate in covariates:
        if isinstance(covariate[0], str):
            blocks.append(pd.get_dummies(covariate).to_numpy(float))
            typical += [1 / blocks[-1].shape[1]] * blocks[-1].shape[1]
        else:  # A change of origin and unit changes no result, and keeps the reference itself accurate.
            centred = np.array(covariate) - np.mean(covariate)
            blocks.append(centred[:, None] / (np.ptp(covariate) or np.inf))
            typical.append(0)
    design = np.hstack(blocks)
    _, singular_values, directions = np.linalg.svd(design, full_matrices=False)
    span = directions[singular_values > 1e-9]
    fit = sm.OLS(np.array(values, float), design @ span.T).fit()

    def estimable(weights):  # statsmodels answers regardless
        return np.allclose(weights, span.T @ span @ weights, atol=1e-8)

    def adjusted_mean(weights):
        return span @ weights @ fit.params if estimable(weights) else None

    def contrast(weights):
        if not weights.any() or not estimable(weights):
            return None
        if fit.ssr < 1e-18:  # statsmodels tests against rounding error
            return difference(span @ weights @ fit.params)
        test = fit.t_test(span @ weights)
        return difference(test.effect.item(), test.sd.item(), test.conf_int()[0], test.pvalue.item())

    means = [adjusted_mean(np.r_[arm, typical]) for arm in arms]
    return [means, [contrast(np.r_[arm - arms[control], np.zeros(len(typical))]) for arm in arms], fit.df_resid]


def large_ancova(rows, levels):
    """The Rust test builds the same rows, which are too many to store."""
    index = np.arange(rows)
    groups, sites, baseline = index * index % 7 % 3, index * index // 11 % levels, index * 37 % 101
    values = index * 7919 % 1009 + baseline + sites + groups
    return ancova(values, groups, 0, [baseline, list(map(str, sites))])


def subjects(exits):
    """One (time, had the event) row a subject."""
    rows = [(time, had) for time, *counts in exits for had, count in zip((1, 0), counts) for _ in range(count)]
    return pd.DataFrame(rows, columns=["time", "event"])


def kaplan_meier(*exits):
    rows = subjects(exits)
    fit = lifelines.KaplanMeierFitter().fit(rows.time, rows.event)
    table = fit.event_table[fit.event_table.removed > 0]
    curve, band = fit.survival_function_.iloc[:, 0], fit.confidence_interval_
    inside = (curve > 0) & (curve < 1)  # lifelines gives intervals of no width at 0 and 1
    steps = [
        [time, row.at_risk, row.observed, row.censored, curve[time], band.loc[time].values if inside[time] else None]
        for time, row in table.iterrows()
    ]
    limits = [side.index[inside & (side <= HALF)].min() for _, side in band.items()]
    at_risk = [(rows.time >= time).sum() for time in PROBE_TIMES]
    surviving = [fit.predict(time) if time >= rows.time.min() else None for time in PROBE_TIMES]
    # Where the curve rests on one half, lifelines takes the start of that stretch and SAS its middle.
    median = (qth_survival_time(HALF, curve) + qth_survival_time(HALF - 2e-9, curve)) / 2
    return [steps, median, limits, at_risk, surviving]


def log_rank(*groups):
    rows = pd.concat([subjects(exits).assign(group=index) for index, exits in enumerate(groups) if exits])
    first_event = rows.time[rows.event == 1].min()
    # lifelines counts a degree of freedom for a group that left before the first event.
    rows = rows[rows.groupby("group").time.transform("max") >= first_event]
    informative = (rows.time > first_event) | ((rows.time == first_event) & (rows.event == 0))
    if rows.group.nunique() < 2 or not informative.any():  # lifelines gives NaN, or a p-value of 1
        return None
    test = multivariate_logrank_test(rows.time, rows.group, rows.event)
    return [test.test_statistic, test.degrees_of_freedom, test.p_value]


def some_proportion(of, risk):
    return [int(random.binomial(of, risk)), of]


def some_sample():
    return [whole(2, 120), round(random.normal(50, 3), 2), round(random.uniform(0.5, 20), 2)]


def some_rate(scale):
    time = round(random.uniform(0.5, 3) * scale, 2)
    return [int(random.poisson(time)), time]


def some_exits():
    times = random.permutation(np.arange(0, 25))[: whole(1, 9)]
    exits = [[time, int(random.poisson(2)), int(random.poisson(1))] for time in times]
    return [exit for exit in exits if exit[1] + exit[2]] or [[3, 1, 1]]


def some_numbers(n):
    return random.normal(20, 6, n).round(1)


def some_labels(n, levels):
    return random.choice(list("abcdefgh")[:levels], n).tolist()


def ancova_inputs():
    for _ in range(20):
        n, arms = whole(8, 36), whole(2, 4)
        covariates = [some_numbers(n) for _ in range(whole(0, 2))]
        covariates += [some_labels(n, whole(2, 5)) for _ in range(whole(0, 2))]
        yield [some_numbers(n), random.integers(0, arms, n), whole(0, arms - 1), covariates]

    values, base, site, groups = some_numbers(24), some_numbers(24), some_labels(24, 5), np.arange(24) % 3
    special_covariates = {
        "repeated": [base, base, site, site],
        "rescaled": [base, base * 1.8 + 32],
        "constant": [[0.1] * 24, ["a"] * 24, base],
        "nested": [["x" if label == "a" else "y" for label in site], site],
        "a number that codes a category": [[float(label == "a") for label in site], site],
        "the dose": [groups * 54.0],
        "the arm": [list(map(str, groups))],
        "one arm at its own site": [["z" if group == 2 else label for group, label in zip(groups, site)]],
        "a level for each subject": [list(map(str, range(24)))],
        "far from zero, and tiny": [base + 1e9, some_numbers(24) * 1e-12],
        "nearly collinear": [base, base + some_numbers(24) / 1000],
        "an exact fit": [base, values + base],
    }
    yield from ([values, groups, 0, covariates] for covariates in special_covariates.values())
    yield [values, groups * 2, 2, [base]]  # groups without rows
    yield [values, groups, 3, [base]]  # no control
    yield [values, groups * 0, 0, [base, site]]  # one arm
    yield [[0.1] * 24, groups, 0, [base]]  # no variance
    yield [[3.0, 5.5], [0, 1], 0, []]  # one subject an arm
    yield [[3.0], [0], 0, [[1.0]]]


def inputs():
    edge_proportions = [[0, 1], [1, 1], [0, 20], [20, 20], [10, 20], [3, 20], [0, 0], [3, 2]]
    large_proportions = [[0, 25_000], [1, 25_000], [12_400, 25_000], [12_600, 25_000], [24_999, 25_000]]
    huge_proportions = [[3, 5_000_000], [2_000_000, 5_000_000], [2_003_000, 5_000_000]]
    edge_samples = [[0, 0, None], [1, 4, None], [2, 1, 3], [5, 4, 0], [6, 7, 0], [25_000, 4.01, 2]]
    edge_rates = [[0, 10], [1, 10], [5, 10], [5, 0.001], [3, 0], [40_000, 9_000.5], [40_500, 9_000.5]]
    edge_exits = {
        "one event": [[4, 1, 0]],
        "one censored": [[4, 0, 1]],
        "no events": [[1, 0, 5], [9, 0, 5]],
        "all at once": [[4, 12, 0]],
        "median not reached": [[2, 1, 0], [5, 2, 3], [9, 0, 30]],
        "ends at zero": [[time, 1, 0] for time in range(1, 8)],
        "drops to zero from high up": [[1, 1, 40], [9, 1, 0]],
        "rests on one half": [[time, 1, 0] for time in range(1, 13)] + [[20, 0, 12]],
        "ends on one half": [[0, 1, 0], [4, 2, 3]],
        "a time given twice, and an empty one": [[4, 1, 0], [2, 0, 0], [6, 3, 1], [4, 2, 2]],
        "large": [[1, 9_000, 100], [4, 4_000, 2_000], [10, 5_000, 4_900]],
    }

    def pairs(items):
        return [[a, b] for a in items for b in items]

    def two_arms(size):
        risk = random.uniform(0, 0.8) ** 2
        return [some_proportion(whole(1, size), risk) for _ in range(2)]

    yield proportion_interval, edge_proportions + large_proportions + huge_proportions
    yield proportion_interval, [some_proportion(whole(1, 300), random.random()) for _ in range(20)]
    yield risk_difference, pairs(edge_proportions) + pairs(large_proportions) + pairs(huge_proportions)
    yield risk_difference, [two_arms(size) for size in (10, 100, 25_000) for _ in range(15)]
    yield chi_square, [[[4, 5]], [[4, 0], [5, 0]], [[0, 0], [0, 0]], [[5, 5], [5, 5]], [[9, 0], [0, 9]]]
    yield chi_square, [[[3, 0, 4], [0, 0, 0], [7, 0, 1]], [[4_000_000, 4_003_000], [4_001_000, 4_000_000]]]
    yield chi_square, [random.poisson(mean, (whole(2, 5), whole(2, 4))) for mean in (0.7, 8, 900) for _ in range(8)]
    yield mean_interval, edge_samples + [[5_000_000, 0, 1]] + [some_sample() for _ in range(15)]
    yield welch, pairs(edge_samples) + [[some_sample(), some_sample()] for _ in range(25)]
    yield rate_interval, edge_rates + [[5_000_000, 7]] + [some_rate(scale) for scale in (1, 20, 900) for _ in range(5)]
    yield rate_difference, pairs(edge_rates)
    yield rate_difference, [[some_rate(scale), some_rate(scale)] for scale in (1, 20, 900) for _ in range(8)]
    yield ancova, ancova_inputs()
    yield large_ancova, [[25_000, 300]]
    yield kaplan_meier, [*edge_exits.values()] + [some_exits() for _ in range(25)]
    yield log_rank, [[exits, other] for exits in edge_exits.values() for other in (exits, edge_exits["ends at zero"])]
    yield log_rank, [[some_exits()], [some_exits(), []], [[[0, 0, 5]], [[2, 3, 1]], [], [[1, 1, 0], [5, 2, 2]]]]
    yield log_rank, [[some_exits() for _ in range(whole(2, 5))] for _ in range(25)]


def plain(value, digits):
    if isinstance(value, (list, tuple, np.ndarray)):
        return [plain(item, digits) for item in value]
    if value is None or isinstance(value, str):
        return value
    if not np.isfinite(value):
        return None
    return int(value) if value == int(value) else float(f"{value:.{digits}g}")


def main():
    warnings.simplefilter("ignore")  # The edge cases divide by zero on purpose.
    lines = [[f"{library.__name__} {library.__version__}" for library in (scipy, statsmodels, lifelines)]]
    for function, cases in inputs():
        for case in cases:
            arguments = plain(case, 15)
            lines.append([function.__name__, arguments, plain(function(*arguments), 11)])
    text = ",\n".join(json.dumps(line, separators=(",", ":")) for line in lines)
    Path(__file__).with_name("reference.json").write_text(f"[\n{text}\n]\n")


if __name__ == "__main__":
    main()
