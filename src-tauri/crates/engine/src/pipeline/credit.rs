//! Says where an answer rests on a reviewer's description of a column.

use sage_api::Methodology;
use sage_catalog::{Catalog, Column, Documentation};

/// Names each column of an answer's SQL that a reviewer described. A role changes who and what is counted, so it is
/// also a warning.
pub fn columns(catalog: &Catalog, methodology: &mut Methodology, warnings: &mut Vec<String>) {
    let label =
        |column: &Column| column.label.clone().filter(|_| column.documentation == Some(Documentation::Reviewer));
    let columns =
        catalog.datasets.iter().flat_map(|dataset| dataset.columns.iter().map(move |column| (dataset, column)));
    let noted: Vec<_> = columns.filter(|(_, column)| column.role.is_some() || label(column).is_some()).collect();
    if noted.is_empty() {
        return;
    }
    let whole = methodology.parts.is_empty().then_some(&methodology.sql);
    let queries = methodology.parts.iter().map(|part| &part.sql).chain(whole);
    let queries: Vec<_> = queries.filter_map(|sql| sage_sql::validate(sql, catalog).ok()).collect();
    for (dataset, column) in noted {
        let is_it = |(table, name): &(String, String)| {
            [&dataset.name, &dataset.relation].contains(&table) && name.eq_ignore_ascii_case(&column.name)
        };
        if queries.iter().any(|sql| sql.columns().iter().any(is_it)) {
            let role = column.role.map(|role| format!("the {}", role.title()));
            warnings.extend(role.iter().map(|role| {
                format!("{}.{} is taken as {role}, because a reviewer said so.", dataset.name, column.name)
            }));
            let said: Vec<_> = label(column).map(|label| format!("\"{label}\"")).into_iter().chain(role).collect();
            let (dataset, column) = (&dataset.name, &column.name);
            methodology.defaults.push(format!("A reviewer described {dataset}.{column} as {}.", said.join(" and as ")));
        }
    }
}
