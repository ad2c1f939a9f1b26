//! The functions and types that a query may name. None reads a file, a setting or the database's own catalog, runs
//! text as SQL, waits, or gives a random result.

use std::collections::HashSet;
use std::sync::LazyLock;

const AGGREGATE: &str = "any_value approx_count_distinct approx_quantile arbitrary arg_max arg_max_null arg_min
    arg_min_null argmax argmin array_agg avg bit_and bit_or bit_xor bool_and bool_or count count_if count_star countif
    favg first fsum group_concat grouping grouping_id histogram kahan_sum last list listagg max max_by mean min min_by
    product string_agg sum wavg weighted_avg";

const STATISTICAL: &str = "corr covar_pop covar_samp entropy geomean geometric_mean kurtosis kurtosis_pop mad median
    mode percentile_cont percentile_disc quantile quantile_cont quantile_disc regr_avgx regr_avgy regr_count
    regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy sem skewness stddev stddev_pop stddev_samp var_pop
    var_samp variance";

const WINDOW: &str =
    "cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank rank_dense row_number";

const GENERAL: &str = "coalesce greatest if ifnull least nullif row struct_extract struct_pack try typeof";

const NUMERIC: &str = "abs acos add asin atan atan2 binom cbrt ceil ceiling cos cosh cot degrees divide even exp
    factorial fdiv floor fmod gamma gcd isfinite isinf isnan lcm lgamma ln log log10 log2 mod multiply pi pow power
    radians round round_even roundbankers sign sin sinh sqrt subtract tan tanh trunc xor";

const TEXT: &str = "ascii char_length character_length chr concat concat_ws contains damerau_levenshtein ends_with
    format hamming instr jaccard jaro_similarity jaro_winkler_similarity lcase left len length levenshtein lower lpad
    ltrim md5 nfc_normalize position prefix printf regexp_escape regexp_extract regexp_extract_all regexp_full_match
    regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table replace reverse right rpad rtrim split
    split_part starts_with str_split str_split_regex string_split string_split_regex string_to_array strip_accents
    strlen strpos substr substring suffix translate trim ucase unicode upper";

const DATE: &str = "age century date date_add date_diff date_part date_sub date_trunc datediff datepart datesub
    datetrunc day dayname dayofmonth dayofweek dayofyear days_in_month decade epoch epoch_ms hour isodow isoyear julian
    last_day make_date make_time make_timestamp microsecond millisecond minute month monthname now quarter second
    strftime strptime time_bucket to_days to_hours to_minutes to_months to_seconds to_timestamp to_weeks to_years today
    try_strptime week weekday weekofyear year yearweek";

const LIST: &str = "array array_append array_cat array_concat array_contains array_distinct array_extract array_filter
    array_has array_has_all array_has_any array_intersect array_length array_position array_prepend array_reverse
    array_slice array_sort array_to_string array_transform array_unique cardinality flatten generate_subscripts
    list_aggr list_aggregate list_any_value list_append list_apply list_avg list_bool_and list_bool_or list_cat
    list_concat list_contains list_count list_distinct list_element list_extract list_filter list_first list_grade_up
    list_has list_has_all list_has_any list_indexof list_intersect list_last list_max list_median list_min list_mode
    list_pack list_position list_prepend list_product list_reduce list_reverse list_reverse_sort list_select list_slice
    list_sort list_stddev_pop list_stddev_samp list_string_agg list_sum list_transform list_unique list_value
    list_var_pop list_var_samp list_where list_zip map_entries map_keys map_values";

/// Also allowed in `FROM`.
const TABLE: &str = "generate_series range unnest";

/// Also allowed without brackets.
const CLOCK: &str = "current_date current_timestamp";

const TYPES: &str = "bigint bool boolean bpchar char character date datetime dec decimal double float float4 float8
    hugeint int int1 int2 int4 int8 integer interval long numeric real short smallint string text time timestamp
    timestamptz tinyint ubigint uhugeint uinteger usmallint utinyint varchar";

static FUNCTIONS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let groups = [AGGREGATE, STATISTICAL, WINDOW, GENERAL, NUMERIC, TEXT, DATE, LIST, TABLE, CLOCK];
    groups.into_iter().flat_map(str::split_ascii_whitespace).collect()
});

fn listed(list: &'static str, name: &str) -> Option<&'static str> {
    list.split_ascii_whitespace().find(|known| known.eq_ignore_ascii_case(name))
}

pub(super) fn function(name: &str) -> Option<&'static str> {
    FUNCTIONS.get(name.to_ascii_lowercase().as_str()).copied()
}

pub(super) fn table_function(name: &str) -> Option<&'static str> {
    listed(TABLE, name)
}

pub(super) fn clock(name: &str) -> Option<&'static str> {
    listed(CLOCK, name)
}

pub(super) fn is_type(name: &str) -> bool {
    listed(TYPES, name).is_some()
}

/// Whether an argument says how large a value the function builds.
pub(super) fn takes_size(name: &str) -> bool {
    matches!(name, "generate_series" | "range" | "lpad" | "rpad")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_allowed_function_is_in_duckdb_and_has_no_side_effects() {
        const SYNTAX: &str = "array coalesce current_timestamp date grouping grouping_id ifnull percentile_cont
            percentile_disc try";
        let connection = duckdb::Connection::open_in_memory().unwrap();
        let harmless = "SELECT function_name FROM duckdb_functions()
            GROUP BY 1 HAVING bool_or(has_side_effects) IS NOT TRUE";
        let mut statement = connection.prepare(harmless).unwrap();
        let harmless: HashSet<String> = statement.query_map([], |row| row.get(0)).unwrap().flatten().collect();
        let odd: Vec<_> =
            FUNCTIONS.iter().filter(|name| !harmless.contains(**name) && listed(SYNTAX, name).is_none()).collect();
        assert!(odd.is_empty(), "{odd:?}");
    }
}
