//! A question that asks for more than one measure.

use sage_plan::{Grouping, Standard};

use super::{Meant, Piece, resolve};
use crate::chart::need;
use crate::follow::Mode;
use crate::link::Question;
use crate::logic::describes_subjects;
use crate::phrase::{Asker, Phrase, Slot};
use crate::sense::Word;

/// "Mean age and number of deaths by arm" is two measures, which share the groups and the subgroup.
pub(super) fn measures(question: Question, pieces: &[Piece]) -> Option<Meant> {
    let is_measure = |piece: &Piece| {
        matches!(
            piece.phrase,
            Phrase::Statistics(_) | Phrase::Slot(Slot::Ask(Asker::HowMany | Asker::Percent | Asker::Rate, _))
        )
    };
    let is_join = |piece: &Piece| matches!(piece.phrase, Phrase::Word(Word::And | Word::Comma));
    let starts = (1..pieces.len())
        .filter(|at| is_measure(&pieces[*at]) && is_join(&pieces[at - 1]) && pieces[..*at].iter().any(is_measure));
    let bounds: Vec<_> = [0].into_iter().chain(starts).chain([pieces.len()]).collect();
    need(bounds.len() > 2 && pieces.iter().all(|piece| *piece.phrase != Phrase::Word(Word::It)))?;
    let mut parts = Vec::new();
    for bound in bounds.windows(2) {
        let [part] = <[Meant; 1]>::try_from(resolve(question, None, &pieces[bound[0]..bound[1]])).ok()?;
        need(part.absent.is_none() && part.is_whole && part.reading.standard.is_none() && part.mode == Mode::New)?;
        parts.push(part);
    }
    let mut whole = Meant { is_whole: true, has_matter: true, ..Meant::default() };
    for Meant { mut reading, cost, doubts, notes, is_guess, .. } in parts {
        let shared = &mut whole.reading;
        let is_column = |group: &mut Grouping| group.splits_subjects();
        shared.groups.extend(
            reading.groups.extract_if(.., is_column).filter(|own| !shared.groups.contains(own)).collect::<Vec<_>>(),
        );
        shared.cohort.extend(reading.cohort.extract_if(.., |own| describes_subjects(own)));
        (shared.population, shared.arm_basis) =
            (shared.population.or(reading.population.take()), shared.arm_basis.or(reading.arm_basis.take()));
        shared.measures.push(reading);
        whole.doubts.extend(doubts);
        whole.notes.extend(notes);
        (whole.cost, whole.is_guess) = (whole.cost + cost, whole.is_guess || is_guess);
    }
    whole.reading.standard = Some(Standard::Measures);
    Some(whole)
}
