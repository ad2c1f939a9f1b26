//! Conditions that nothing could meet, whose count of 0 would say nothing of the data.

use super::{Bound, Unbound};
use crate::Op;
use crate::algebra::{Condition, Plan, Value};

fn excludes(first: &Condition, second: &Condition) -> bool {
    use Condition::{Compare, Not, OneOf};
    match (first, second) {
        (Not(inner), other) => **inner == *other,
        (OneOf(value, some), OneOf(same, others)) => {
            value == same && !some.is_empty() && !others.is_empty() && some.iter().all(|one| !others.contains(one))
        }
        (Compare(value, from, Value::Number(low)), Compare(same, to, Value::Number(high))) => {
            let is_span = [Op::Greater, Op::AtLeast, Op::Equal].contains(from) && !to.is_upward();
            value == same && is_span && (low > high || low == high && (*from == Op::Greater || *to == Op::Less))
        }
        _ => false,
    }
}

fn is_impossible(conditions: &[Condition]) -> bool {
    conditions.iter().any(|first| match first {
        Condition::Has(records) if is_impossible(&records.filter) => true,
        _ => conditions.iter().any(|second| excludes(first, second)),
    })
}

/// A condition may contradict the cohort, since 0% of those subjects is a fair answer.
pub(super) fn refuse(plan: &Plan) -> Bound<()> {
    let of_records = plan.records.iter().map(|records| &records.filter);
    if [&plan.cohort, &plan.conditions].into_iter().chain(of_records).any(|conditions| is_impossible(conditions)) {
        let reason = "Two of those conditions rule each other out, so nothing could meet them all.";
        return Err(Unbound::Incoherent(reason.to_owned()));
    }
    Ok(())
}
