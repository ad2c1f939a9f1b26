//! Which rows are real, whose they are, and their order in time.

use sage_catalog::repair::{KeptRows, RECORD_ORDER};
use sage_catalog::values::plain_words;
use sage_catalog::{Column, Dataset, Kind, Repair, Role, Structure, Topic};

use super::{Found, Site, addition, rewrite, stating};
use crate::sql;

/// What may follow "no" in a row that says that there was nothing to record.
const NOTHING: &str = "adverse event events ae aes concomitant prior medication medications conmeds relevant \
                       significant medical history reported recorded taken";

/// A subject's id in another letter case, or with outer spaces, is that subject's.
pub(super) fn subject_ids(site: &mut Site) -> Found<()> {
    let table = site.study.subject_table().filter(|_| !site.is_subject_table());
    let ids = table.and_then(|table| Some((table, table.role(Role::SubjectId)?, site.dataset.role(Role::SubjectId)?)));
    let Some((table, known, own)) = ids.filter(|(_, known, own)| [known.kind, own.kind] == [Kind::Text; 2]) else {
        return Ok(());
    };
    let (id, known) = (sql::name(&own.name), sql::name(&known.name));
    let ids = format!("(SELECT {known} AS known FROM main.{}) AS ids", sql::name(&table.relation));
    let alike = format!(
        "(SELECT min(known) FROM {ids} WHERE upper(trim(known)) = upper(trim({id})) HAVING count(DISTINCT known) = 1)"
    );
    let strangers = format!("SELECT DISTINCT {id} FROM {} ANTI JOIN {ids} ON known = {id}", site.source());
    let found = sql::count(site.db, &format!("SELECT count({alike}) FROM ({strangers})"))?;
    let text = format!(
        "{} writes the ids of {found} subjects in another case or with spaces. SAGE matches them.",
        site.dataset.name
    );
    let rewrites = vec![rewrite(&own.name, format!("coalesce({alike}, {id})"))];
    site.repair((found > 0).then(|| Repair { rewrites, rows: None, statements: stating(text) }))
}

fn says_nothing_happened(term: &str) -> bool {
    let words = plain_words(term);
    let mut words = words.split(' ');
    matches!(words.next(), Some("no" | "none" | "nil")) && words.all(|word| NOTHING.split(' ').any(|own| own == word))
}

/// A row with no term at all, or whose term is "none", did not happen.
pub(super) fn placeholders(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let terms: Vec<_> = dataset.candidates(Role::Term).chain(dataset.candidates(Role::LowerLevelTerm)).collect();
    let is_full = |term: &&Column| term.filled == dataset.rows && !term.texts().any(says_nothing_happened);
    if !dataset.parameters.is_empty() || terms.is_empty() || terms.iter().all(is_full) {
        return Ok(());
    }
    let named = terms.iter().map(|term| {
        let marks: Vec<_> = term.texts().filter(|text| says_nothing_happened(text)).map(sql::literal).collect();
        let name = sql::name(&term.name);
        if marks.is_empty() { format!("{name} IS NOT NULL") } else { format!("{name} NOT IN ({})", marks.join(", ")) }
    });
    let dosed = dataset.role(Role::Dose).filter(|_| dataset.topic() == Topic::Exposure);
    let dosed = dosed.map(|dose| format!("{} IS NOT NULL", sql::name(&dose.name)));
    let real = named.chain(dosed).collect::<Vec<_>>().join(" OR ");
    let blank = sql::count(site.db, &format!("SELECT count(*) FROM {} WHERE ({real}) IS NOT TRUE", site.source()))?;
    let text = format!(
        "{} has rows that name nothing, and only hold a subject's place: {blank}. They are not counted.",
        dataset.name
    );
    let rows = Some(KeptRows::Where(real));
    site.repair((blank > 0).then(|| Repair { rewrites: Vec::new(), rows, statements: stating(text) }))
}

/// An exact copy of a row counts once. So does a dated result that differs from another only in its number, unless
/// results at one moment mostly differ: then they are replicates that happen to agree.
pub(super) fn copies(site: &mut Site) -> Found<()> {
    let (dataset, table) = (&site.dataset, site.source());
    let surplus = |columns: &[&Column]| {
        let row = sql::list(columns.iter().map(|column| sql::name(&column.name)));
        sql::count(site.db, &format!("SELECT count(*) - count(DISTINCT hash({row})) FROM {table}"))
    };
    let roles = |roles: &[Role]| roles.iter().filter_map(|role| dataset.role(*role)).collect::<Vec<_>>();
    let is_dated = !roles(&[Role::StartDate, Role::StartDay]).is_empty();
    let is_of_results = is_dated && dataset.parameters.iter().any(|parameter| parameter.repeats_at_visit);
    let is_number = |column: &&Column| column.name.ends_with("SEQ") && is_of_results;
    let (numbers, compared): (Vec<_>, Vec<_>) = dataset.columns.iter().partition(is_number);
    // With nothing to number them, two like occurrences may both have happened.
    let is_identified = site.is_subject_table()
        || dataset.structure() == Structure::TimeToEvent
        || dataset.role(Role::Sequence).is_some()
        || is_dated && dataset.structure() == Structure::Findings;
    if !is_identified || !dataset.keys.is_empty() && numbers.is_empty() {
        return Ok(());
    }
    let copies = surplus(&compared)?;
    let mut moment = roles(&[Role::SubjectId, Role::ParameterCode, Role::Visit, Role::TimePoint, Role::Position]);
    moment.extend(roles(&[Role::StartDate, Role::Specimen, Role::Evaluator, Role::Derivation]));
    moment.extend(dataset.column("BASETYPE"));
    if copies == 0 || is_of_results && 2 * copies < surplus(&moment)? {
        return Ok(());
    }
    let text = format!("{} has rows that are copies of others: {copies}. Each counts once.", dataset.name);
    let rows = Some(KeptRows::Distinct(numbers.iter().map(|column| column.name.clone()).collect()));
    site.repair([Repair { rewrites: Vec::new(), rows, statements: stating(text) }])
}

/// The columns that put a subject's records in order of time, and then break every tie.
fn time_order(dataset: &Dataset) -> Vec<&Column> {
    let mut order: Vec<_> = dataset.role(Role::StartDay).filter(|day| day.filled == dataset.rows).into_iter().collect();
    order.extend(dataset.candidates(Role::StartDate).chain(dataset.role(Role::StartDay)));
    let keys: Vec<_> = dataset.keys.iter().filter_map(|key| dataset.column(key)).collect();
    order.extend(dataset.role(Role::Sequence));
    order.extend(if keys.is_empty() { dataset.columns.iter().collect() } else { keys });
    let is_first = |(place, column): &(usize, &&Column)| order[..*place].iter().all(|other| other.name != column.name);
    order.iter().enumerate().filter(is_first).map(|(_, column)| *column).filter(|column| !column.is_empty()).collect()
}

pub(super) fn record_order(site: &mut Site) -> Found<()> {
    let dataset = &site.dataset;
    let series = [Role::SubjectId, Role::ParameterCode].into_iter().filter_map(|role| dataset.role(role));
    let [series, order] = [series.collect(), time_order(dataset)]
        .map(|columns| sql::list(columns.iter().map(|own| sql::name(&own.name))));
    if !site.is_subject_table() && !series.is_empty() {
        site.add_helpers(vec![addition(
            RECORD_ORDER,
            format!("row_number() OVER (PARTITION BY {series} ORDER BY {order})"),
        )]);
    }
    Ok(())
}

pub(super) fn partial_dates(site: &mut Site) -> Found<()> {
    let dated =
        [Role::StartDate, Role::EndDate, Role::DeathDate].into_iter().filter_map(|role| site.dataset.role(role));
    let mut partial = Vec::new();
    for date in dated.filter(|date| date.kind == Kind::Text) {
        let query =
            format!("SELECT count({}) - count({}) FROM {}", sql::name(&date.name), sql::as_date(date), site.source());
        partial.extend((sql::count(site.db, &query)? > 0).then(|| date.name.clone()));
    }
    site.dataset.shape.partial_dates = partial;
    Ok(())
}

pub(super) fn times_of_day(site: &mut Site) -> Found<()> {
    let role = if site.is_subject_table() { Role::FirstDose } else { Role::StartDate };
    let dataset = &site.dataset;
    let mut timed = None;
    for date in dataset.candidates(role).filter(|date| matches!(date.kind, Kind::Text | Kind::Timestamp)) {
        let query = format!(
            "SELECT count(*) FROM {} WHERE substr({}, 12, 5) NOT IN ('', '00:00')",
            site.source(),
            sql::as_text(date)
        );
        if timed.is_none() && sql::count(site.db, &query)? > 0 {
            timed = Some(date.name.clone());
        }
    }
    site.dataset.shape.timed = timed;
    Ok(())
}
