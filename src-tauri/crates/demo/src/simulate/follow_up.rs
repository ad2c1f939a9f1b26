//! What the sites report between one data cut and the next. Each report is about a different subject.

use super::{Action, Event, Subject, Visit};
use crate::content::design::{Course, LOST, UNSCHEDULED, WITHDRAWAL};

/// Changes a subject, if they are one to whom it could happen.
type Report = fn(&mut Subject) -> Option<()>;

const REPORTS: [Report; 8] =
    [upgrade, late_admission, death, withdrawal, repeat_test, resolution, resolution, entered_in_error];

fn upgrade(subject: &mut Subject) -> Option<()> {
    subject.events.iter_mut().find(|event| event.hospitalized && event.grade == 3).map(|event| event.grade = 4)
}

/// The subject's last event once more, on their last day in the study.
fn recurrence(subject: &Subject) -> Option<Event> {
    let (exit, last) = (subject.treatment.as_ref()?.exit, subject.events.last().filter(|event| event.term.serious)?);
    Some(Event { start: exit, end: None, grade: 3, hospitalized: true, action: Action::NotApplicable, ..*last })
        .filter(|_| !last.is_fatal())
}

fn late_admission(subject: &mut Subject) -> Option<()> {
    recurrence(subject).map(|event| subject.events.push(event))
}

fn death(subject: &mut Subject) -> Option<()> {
    let event = recurrence(subject).filter(|event| event.term.dangerous)?;
    subject.course = Course::Dies;
    subject.events.push(Event { end: Some(event.start), grade: 5, ..event });
    Some(())
}

fn withdrawal(subject: &mut Subject) -> Option<()> {
    (subject.course == Course::Completes).then(|| subject.course = Course::Leaves(WITHDRAWAL))
}

fn repeat_test(subject: &mut Subject) -> Option<()> {
    let date = subject.treatment.as_ref().filter(|_| subject.course != Course::Leaves(LOST))?.exit;
    let series = subject.labs.iter_mut().find(|series| {
        series.parameter.code == "ALT" && series.results.iter().all(|(visit, _)| visit.is_scheduled())
    })?;
    let (_, upper) = series.normal?;
    series.results.push((Visit { name: UNSCHEDULED.0, number: UNSCHEDULED.1, date }, 6.0 * upper));
    Some(())
}

fn resolution(subject: &mut Subject) -> Option<()> {
    let exit = subject.treatment.as_ref()?.exit;
    subject.events.iter_mut().find(|event| event.end.is_none()).map(|event| event.end = Some(exit))
}

fn entered_in_error(subject: &mut Subject) -> Option<()> {
    subject.events.pop_if(|event| event.grade == 1 && event.action == Action::None && !event.treated).map(drop)
}

pub fn followed_up(mut subjects: Vec<Subject>) -> Vec<Subject> {
    let mut untouched: Vec<_> = subjects.iter_mut().collect();
    for report in REPORTS {
        if let Some(place) = untouched.iter_mut().position(|subject| report(subject).is_some()) {
            untouched.remove(place);
        }
    }
    subjects
}
