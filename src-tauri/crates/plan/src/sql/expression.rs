//! Values and conditions as SQL. The subject is `s`; records are `r`, and `r2`, `r3` inside subqueries.

pub use sage_catalog::repair::quoted;

use crate::Pick;
use crate::algebra::{Condition, Key, Plan, Records, TREATMENT, Value};

pub fn text(value: &str) -> String {
    format!("'{}'", value.replace('\'', "''"))
}

pub fn text_list(values: &[String]) -> String {
    values.iter().map(|value| text(value)).collect::<Vec<_>>().join(", ")
}

/// Ordinary CDISC names are left bare, for the reviewer who reads the SQL.
pub fn column(alias: &str, name: &str) -> String {
    let plain = name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.chars().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit());
    if plain { format!("{alias}.{name}") } else { format!("{alias}.{}", quoted(name)) }
}

pub fn source(records: &Records) -> String {
    match records.relations.as_slice() {
        [only] => quoted(only),
        several => {
            let parts: Vec<_> = several.iter().map(|relation| format!("SELECT * FROM {}", quoted(relation))).collect();
            format!("({})", parts.join(" UNION ALL BY NAME "))
        }
    }
}

/// Where an expression stands: inside how many sets of records.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub subject_id: &'a str,
    pub depth: usize,
    /// Tests of a subject that are already columns of `s`. See [`repeated_tests`].
    pub tested: &'a [&'a Records],
}

impl Scope<'_> {
    fn alias(self) -> String {
        if self.depth <= 1 { "r".to_owned() } else { format!("r{}", self.depth) }
    }

    fn inner(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn place_of(self, records: &Records) -> Option<usize> {
        self.tested.iter().position(|tested| self.depth == 0 && *tested == records)
    }

    /// The subject table, with a column for each repeated test.
    pub fn subjects(self, plan: &Plan) -> String {
        let (table, periods) = (quoted(&plan.subjects), plan.treatments.iter().map(|name| quoted(name)));
        let plain = match periods.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => format!("{table} AS s"),
            each => format!("(SELECT *, unnest(list_distinct([{each}])) AS {} FROM {table}) AS s", quoted(TREATMENT)),
        };
        let afresh = Self { tested: &[], depth: 0, ..self };
        let column =
            |(place, records)| format!(",\n    EXISTS {} AS {}", afresh.subquery("1", records), test_name(place));
        let columns: String = self.tested.iter().copied().enumerate().map(column).collect();
        if columns.is_empty() { plain } else { format!("(SELECT s.*{columns}\n    FROM {plain}) AS s") }
    }

    fn subquery(self, select: &str, records: &Records) -> String {
        let inner = self.inner();
        let alias = inner.alias();
        let mut filter = vec![format!("{} = {}", column(&alias, self.subject_id), column("s", self.subject_id))];
        filter.extend(records.filter.iter().map(|condition| inner.condition(condition)));
        format!("(SELECT {select} FROM {} AS {alias} WHERE {})", source(records), filter.join(" AND "))
    }

    pub fn condition(self, condition: &Condition) -> String {
        let joined = |parts: &[Condition], word: &str| {
            format!("({})", parts.iter().map(|part| self.condition(part)).collect::<Vec<_>>().join(word))
        };
        match condition {
            Condition::All(parts) if parts.is_empty() => "TRUE".to_owned(),
            Condition::Any(parts) if parts.is_empty() => "FALSE".to_owned(),
            Condition::All(parts) => joined(parts, " AND "),
            Condition::Any(parts) => joined(parts, " OR "),
            Condition::Not(inner) => match inner.as_ref() {
                Condition::Missing(value) => format!("{} IS NOT NULL", self.value(value)),
                Condition::Has(_) => format!("NOT {}", self.condition(inner)),
                _ => format!("({}) IS NOT TRUE", self.condition(inner)),
            },
            Condition::OneOf(value, values) => match values.as_slice() {
                [] => "FALSE".to_owned(),
                [only] => format!("{} = {}", self.value(value), text(only)),
                _ => format!("{} IN ({})", self.value(value), text_list(values)),
            },
            Condition::Compare(left, op, right) => {
                format!("{} {} {}", self.value(left), op.sign(), self.value(right))
            }
            Condition::Same(left, right) => {
                format!("({} IS NOT DISTINCT FROM {})", self.value(left), self.value(right))
            }
            Condition::Missing(value) => format!("{} IS NULL", self.value(value)),
            Condition::Has(records) if let Some(place) = self.place_of(records) => format!("s.{}", test_name(place)),
            Condition::Has(records) => format!("EXISTS {}", self.subquery("1", records)),
            Condition::InGroup { each, keys, having } => {
                let matched = keys.iter().map(|(name, value)| format!("g.{} = {}", quoted(name), self.value(value)));
                let (passes, each) = (super::ranking::passes(each, having, ""), super::query(each));
                format!("(SELECT {passes} FROM (\n{each}\n) AS g WHERE {})", matched.collect::<Vec<_>>().join(" AND "))
            }
        }
    }

    fn values(self, values: &[Value]) -> String {
        values.iter().map(|value| self.value(value)).collect::<Vec<_>>().join(", ")
    }

    pub fn value(self, value: &Value) -> String {
        match value {
            Value::Subject(name) => column("s", name),
            Value::Record(name) => column(&self.alias(), name),
            Value::Outer(inner) => Self { depth: self.depth.saturating_sub(1), ..self }.value(inner),
            Value::Number(number) => number.to_string(),
            Value::Text(words) => text(words),
            Value::Date(date) => format!("CAST({} AS DATE)", text(date)),
            Value::AsDate(inner) => format!("TRY_CAST(left(CAST({} AS VARCHAR), 10) AS DATE)", self.value(inner)),
            Value::Earliest(inner) => format!("TRY_CAST(left({} || '-01-01', 10) AS DATE)", self.value(inner)),
            Value::Latest(inner) => format!(
                "CASE length({0}) WHEN 4 THEN TRY_CAST({0} || '-12-31' AS DATE) \
                 WHEN 7 THEN last_day(TRY_CAST({0} || '-01' AS DATE)) ELSE TRY_CAST(left({0}, 10) AS DATE) END",
                self.value(inner)
            ),
            Value::AsMoment(inner) => {
                format!(
                    "CASE WHEN length(CAST({0} AS VARCHAR)) > 15 THEN TRY_CAST({0} AS TIMESTAMP) END",
                    self.value(inner)
                )
            }
            Value::Least(values) => format!("least({})", self.values(values)),
            Value::Greatest(values) => format!("greatest({})", self.values(values)),
            Value::AsNumber(inner) => format!("TRY_CAST({} AS DOUBLE)", self.value(inner)),
            Value::AsText(inner) => {
                format!("regexp_replace(CAST({} AS VARCHAR), '^(-?[0-9]+)[.]0$', '\\1')", self.value(inner))
            }
            Value::Rounded(inner) => format!("round({}, 10)", self.value(inner)),
            Value::Magnitude(inner) => format!("abs({})", self.value(inner)),
            Value::Difference(left, right) if let Value::Number(number @ ..0.0) = **right => {
                format!("({} + {})", self.value(left), -number)
            }
            Value::Difference(left, right) => format!("({} - {})", self.value(left), self.value(right)),
            Value::Ratio(left, right) => format!("({} / nullif({}, 0))", self.value(left), self.value(right)),
            Value::Product(left, right) => format!("({} * {})", self.value(left), self.value(right)),
            Value::Scaled(factor, inner) => format!("({factor} * {})", self.value(inner)),
            Value::StudyDay(date, first) => {
                let (date, first) = (self.value(date), self.value(first));
                format!("({date} - {first} + CASE WHEN {date} >= {first} THEN 1 ELSE 0 END)")
            }
            Value::Place(inner, order) => format!("list_position([{}], {})", text_list(order), self.value(inner)),
            Value::Cases(cases) => {
                let arm = |(when, then): &(Condition, Value)| {
                    format!("WHEN {} THEN {}", self.condition(when), self.value(then))
                };
                format!("CASE {} END", cases.iter().map(arm).collect::<Vec<_>>().join(" "))
            }
            Value::Case(group) => case_label(group),
            Value::PerSubject { pick, value, order, records } => {
                let value = self.inner().value(value);
                let order = order.as_ref().map_or_else(|| value.clone(), |order| self.inner().value(order));
                // The value breaks a tie between records of one day, so that the same data always give the same answer.
                let end_of = |way: &str| {
                    format!(
                        "first({value} ORDER BY {order} {way}, {value} {way}) FILTER (WHERE {value} IS NOT NULL AND {order} IS NOT NULL)"
                    )
                };
                let select = match pick {
                    Pick::First => end_of("ASC"),
                    Pick::Last => end_of("DESC"),
                    Pick::Highest => format!("max({value})"),
                    Pick::Lowest => format!("min({value})"),
                    Pick::Mean => format!("avg({value})"),
                    Pick::Sum => format!("sum({value})"),
                    Pick::Count => format!("count({value})"),
                    Pick::Distinct => format!("count(DISTINCT {value})"),
                };
                self.subquery(&select, records)
            }
        }
    }
}

fn test_name(place: usize) -> String {
    format!("has_{}", place + 1)
}

/// The sets of records that several of a plan's classes of subject test for. DuckDB would plan and run each mention
/// apart, which for a shift table takes seconds.
pub fn repeated_tests(plan: &Plan) -> Vec<&Records> {
    fn gather<'a>(condition: &'a Condition, found: &mut Vec<&'a Records>) {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => parts.iter().for_each(|part| gather(part, found)),
            Condition::Not(inner) => gather(inner, found),
            Condition::Has(records) => found.push(records),
            _ => {}
        }
    }
    let mut found = Vec::new();
    for group in plan.groups.iter().filter(|group| plan.records.is_none() && !group.splits_denominator) {
        if let Key::Cases(cases) = &group.key {
            cases.iter().for_each(|(_, condition)| gather(condition, &mut found));
        }
    }
    let is_second = |place: &usize| found[..*place].iter().filter(|earlier| **earlier == found[*place]).count() == 1;
    (0..found.len()).filter(is_second).map(|place| found[place]).collect()
}

/// The alias of the list of labels that a group of cases is joined to.
pub fn case_alias(group: &str) -> String {
    quoted(&format!("{group} cases"))
}

pub fn case_label(group: &str) -> String {
    format!("{}.label", case_alias(group))
}
