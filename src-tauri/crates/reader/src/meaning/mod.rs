//! Resolves one cover of loose phrases into a strict reading. A cover with a phrase left over comes to nothing.

mod clauses;
mod comparisons;
mod correlations;
mod counts;
mod criteria;
mod discourse;
mod finish;
mod groups;
mod loose;
mod missing;
mod models;
mod oddities;
mod outputs;
mod results;
mod sets;
mod several;
mod slots;
mod statistics;
mod summaries;
mod survival;
mod terms;

use std::ops::Range;

use sage_catalog::{Catalog, Dataset};
use sage_plan::{Exit, Field, Grouping, Reading, RecordSet, Standard, TimeUnit};

use crate::follow::{Draft, Mode};
use crate::link::Question;
use crate::memory::{Doubt, Doubts};
use crate::phrase::{Asker, Basis, Form, Head, Kind, Noun, Phrase, Said, Slot, Trait, When};
use crate::sense::Word;
use slots::Slots;

/// One of the phrases that cover a question.
pub struct Piece<'a> {
    pub phrase: &'a Phrase,
    /// The words of the language in it, in order.
    pub words: Vec<Word>,
    /// Its first and its last word, where they are of the language.
    pub opener: Option<Word>,
    pub closer: Option<Word>,
}

/// What one cover comes to.
#[derive(Clone, Default)]
pub struct Meant {
    pub reading: Reading,
    pub mode: Mode,
    pub cost: i32,
    pub doubts: Doubts,
    /// Why the study cannot answer.
    pub absent: Option<String>,
    pub notes: Vec<String>,
    /// Terms of the study that are close to those asked about.
    pub neighbours: Vec<String>,
    pub claims: Vec<f64>,
    /// Whether it rests on a guess, and must be confirmed before it is answered.
    pub is_guess: bool,
    /// Whether a note says something that keeps the answer from being high.
    pub is_shaky: bool,
    pub asks_percent: bool,
    /// Whether it names records, an outcome or a measure of its own.
    pub is_whole: bool,
    /// Whether it is about more than how many subjects each arm has.
    pub has_matter: bool,
    /// Whether it has a pronoun with nothing in the question to stand for.
    pub leans_back: bool,
}

struct Resolver<'a> {
    question: Question<'a>,
    catalog: &'a Catalog,
    previous: Option<&'a Reading>,
    slots: Slots,
    draft: Draft,
    out: Meant,
    /// The records that were named last, which "it" and "then" refer to.
    named_last: Option<RecordSet>,
    named_exit: Option<Exit>,
    named_bases: Vec<Basis>,
    at_risk: Vec<(f64, TimeUnit)>,
    /// Of a curve, besides its median.
    quantiles: Vec<sage_plan::Statistic>,
    /// The other side of a correlation.
    partner: Option<sage_plan::Target>,
    /// Whether "stratified by" was taken for a breakdown.
    splits_by_strata: bool,
    says_versus: bool,
    /// Whether the records in hand are being summarised.
    is_summary: bool,
    /// Whether the records in hand are what another's time is measured against.
    is_timed: bool,
    is_comparing: bool,
    implies_safety: bool,
    is_past: bool,
    says_episode: bool,
    says_measured: bool,
    says_test: bool,
    says_everyone: bool,
    says_also: bool,
    says_baseline: bool,
    says_each: bool,
    says_rather: bool,
    says_treated: bool,
    says_commoner: bool,
    says_both_tallies: bool,
    says_noun: bool,
    names_many: bool,
    names_reason_alone: bool,
    names_subjects: bool,
    opens_with_subjects: bool,
    asks_plain_count: bool,
    has_verb: bool,
    has_predicate: bool,
    ranking_is_last: bool,
    lists_visits: bool,
    counts_events: bool,
}

/// Every reading that a cover can have, as a follow-up to `previous` if it is one.
pub fn read(question: Question, previous: Option<&Reading>, pieces: &[Piece]) -> Vec<Meant> {
    let is_fresh = pieces.iter().any(|piece| *piece.phrase == Phrase::Word(Word::NewQuestion));
    let previous = previous.filter(|_| !is_fresh);
    let whole = resolve(question, previous, pieces);
    let Some(first) = whole.first() else { return Vec::from_iter(several::measures(question, pieces)) };
    // "Subjects by site" may split the last answer, or count everyone afresh.
    let opens_with_subjects = matches!(pieces[0].phrase, Phrase::Subjects(_)) && previous.is_some();
    let may_be_fresh = opens_with_subjects && first.mode == Mode::Swap && !first.leans_back;
    let only_splits = |own: &Meant| own.reading == Reading { groups: own.reading.groups.clone(), ..Reading::default() };
    let fresh = may_be_fresh.then(|| resolve(question, None, pieces)).into_iter().flatten();
    let (cost, fresh) = (first.cost, fresh.filter(|own| !own.reading.groups.is_empty() && only_splits(own)));
    fresh.map(|own| Meant { cost, ..own }).chain(whole).collect()
}

fn resolve<'a>(question: Question<'a>, previous: Option<&'a Reading>, pieces: &[Piece]) -> Vec<Meant> {
    let catalog = question.catalog;
    let slots = Slots::gather(pieces, catalog);
    let last = previous.and_then(|last| catalog.dataset(&last.record_sets().first()?.dataset));
    let ways = slots.into_iter().flat_map(|slots| slots.attached(last, catalog));
    let meant = |slots| {
        let mut resolver = Resolver::new(question, previous, slots, pieces);
        let is_read = resolver.read(pieces).is_some();
        (is_read || resolver.out.absent.is_some()).then_some(resolver.out)
    };
    ways.filter_map(meant).collect()
}

impl<'a> Resolver<'a> {
    fn new(question: Question<'a>, previous: Option<&'a Reading>, slots: Slots, pieces: &[Piece]) -> Self {
        let words: Vec<_> = pieces.iter().flat_map(|piece| piece.words.clone()).collect();
        let said = || slots.clauses.iter().flat_map(|clause| clause.said.leaves());
        let kinds = || slots.clauses.iter().filter_map(|clause| clause.named()).flat_map(|records| records.leaves());
        let all_kinds = || {
            said().filter_map(|own| if let Said::Has(records) = own { Some(records.leaves()) } else { None }).flatten()
        };
        let typed = |starts: &[&str]| {
            question.tokens.iter().any(|token| starts.iter().any(|start| token.key.starts_with(start)))
        };
        let is_plural = |words: &Range<usize>| question.tokens[words.clone()].iter().any(|token| token.is_plural());
        let is_subjects = |piece: &&Piece| {
            matches!(piece.phrase, Phrase::Subjects(_) | Phrase::Slot(Slot::Ask(_, Some(Head::Subjects(_)))))
        };
        let place = |holds: fn(&Phrase) -> bool| pieces.iter().position(|piece| holds(piece.phrase));
        let first = pieces.iter().find(|piece| !matches!(piece.phrase, Phrase::Word(_) | Phrase::Slot(Slot::Aside(_))));
        Self {
            question,
            catalog: question.catalog,
            previous,
            draft: Draft::default(),
            out: Meant { cost: slots.cost, claims: slots.claims.clone(), asks_percent: slots.asks(&[Asker::Percent, Asker::Rate]), ..Meant::default() },
            names_reason_alone: said().any(|own| matches!(own, Said::Ending(own) if own.is_implied && own.words.len() == 1)),
            named_last: None,
            named_exit: said().find_map(|own| if let Said::Ending(own) = own { own.exit.filter(|_| own.way == crate::phrase::Way::Discontinued) } else { None }),
            named_bases: said().filter_map(|own| if let Said::Arms(_, basis) = own { *basis } else { None }).collect(),
            at_risk: Vec::new(),
            quantiles: Vec::new(),
            partner: None,
            splits_by_strata: pieces.iter().any(|piece| {
                let is_by_arm = |split: &crate::phrase::Split| matches!(split, crate::phrase::Split::Field(field) if field.is_arm());
                matches!(piece.phrase, Phrase::Grouping(splits) if !splits.iter().all(is_by_arm)) && piece.words.contains(&Word::Stratified)
            }),
            says_versus: words.contains(&Word::Versus) || words.contains(&Word::Between),
            is_summary: false,
            is_timed: false,
            is_comparing: slots.has(&[Word::Compare, Word::Commoner]),
            implies_safety: false,
            is_past: typed(&["did"]),
            says_episode: typed(&["episod", "bout"]),
            says_measured: typed(&["measur", "assess", "test", "avail", "record", "valu", "result", "data", "evalua"]),
            says_test: typed(&["fisher", "exact"]),
            says_everyone: typed(&["everyon", "everybody"]),
            says_baseline: typed(&["baselin"]),
            says_also: words.contains(&Word::Also),
            says_each: words.contains(&Word::Each) || words.contains(&Word::Every),
            says_rather: words.contains(&Word::RatherThan),
            says_treated: words.contains(&Word::Treated) || words.contains(&Word::Took) && words.contains(&Word::Treatment),
            says_commoner: words.contains(&Word::Commoner),
            says_both_tallies: words.contains(&Word::And),
            says_noun: kinds().any(|kind| kind.noun.is_some() || is_plural(&kind.words)),
            names_many: kinds().any(|kind| is_plural(&kind.words)) || typed(&["ae", "teae", "sae"]) && question.tokens.iter().any(|token| token.is_plural() && token.is_capitals()) || kinds().next().is_none() && slots.fields.iter().all(|field| is_plural(&field.words) || !field.place.is_subject()),
            names_subjects: pieces.iter().any(|piece| is_subjects(&piece)),
            opens_with_subjects: first.is_some_and(|piece| matches!(piece.phrase, Phrase::Subjects(who) if who.has_noun)) && !slots.has(&[Word::Summary]),
            asks_plain_count: pieces.iter().any(|piece| matches!(piece.phrase, Phrase::Slot(Slot::Ask(_, Some(Head::Subjects(who)))) if who.described.is_empty())),
            has_verb: pieces.iter().any(|piece| matches!(piece.phrase, Phrase::Condition(own) if own.form == Form::Verb)),
            has_predicate: kinds().any(|kind| kind.predicate > 0),
            ranking_is_last: place(|own| matches!(own, Phrase::Ranking(_))) > place(|own| matches!(own, Phrase::Statistics(_))),
            lists_visits: all_kinds().any(|kind: &Kind| kind.says(|one| matches!(one, Trait::Time(When::At(moments), _) if moments.len() > 1))) && !words.contains(&Word::Or),
            counts_events: slots.counting == Some(sage_plan::Unit::Records)
                || !words.contains(&Word::Subjects) && !typed(&["incidenc", "eair", "first"]) && kinds().any(|kind| kind.noun == Some(Noun::Episodes) || kind.noun.is_some() && typed(&["per"]) && question.tokens.iter().any(|token| token.is_plural() && ["event", "ae", "teae", "sae"].contains(&token.key.as_str()))),
            slots,
        }
    }

    fn decide(&mut self, doubt: Doubt) -> usize {
        self.out.doubts.decide(doubt, self.question.memory)
    }

    /// Notes why the study cannot answer.
    fn lacks<T>(&mut self, why: String) -> Option<T> {
        self.out.cost += crate::weights::ABSENT;
        self.out.absent = Some(why);
        None
    }

    /// Whether a word of the question begins in one of these ways.
    fn types(&self, starts: &[&str]) -> bool {
        self.question.tokens.iter().any(|token| starts.iter().any(|start| token.key.starts_with(start)))
    }

    fn is_plural(&self, words: &Range<usize>) -> bool {
        self.question.tokens[words.clone()].iter().any(|token| token.is_plural())
    }

    /// The dataset that the last answer's records came from.
    fn last_dataset(&self) -> Option<&'a Dataset> {
        self.catalog.dataset(&self.previous?.record_sets().first()?.dataset)
    }

    fn read(&mut self, pieces: &[Piece]) -> Option<()> {
        self.discourse(pieces)?;
        // "Among women, who had a rash?" asks who.
        let asks_who = self.question.tokens.windows(2).any(|pair| pair[0].key == "," && pair[1].key == "who");
        self.out.cost += if asks_who && self.slots.askers.is_empty() && self.slots.statistics.is_empty() {
            2 * crate::weights::PHRASE
        } else {
            0
        };
        let is_then_alone = self.previous.is_none()
            && self.slots.clauses.iter().flat_map(|own| own.said.leaves()).filter(|own| own.field().is_none()).count()
                < 2;
        self.out.is_guess |= is_then_alone
            && pieces.iter().any(|piece| {
                !matches!(piece.phrase, Phrase::Word(_))
                    && piece.words.contains(&Word::Then)
                    && self.slots.clauses.iter().all(|own| own.records().is_none())
            });
        if let Some(profile) = self.profile() {
            (self.out.reading, self.out.is_whole, self.out.has_matter) = (profile, true, true);
            return Some(());
        }
        let (method, standard) = (self.method()?, self.standard());
        let was_compared = self.previous.is_some_and(|last| {
            last.analysis.is_some()
                || last.standard.is_some()
                || matches!(last.measure, sage_plan::Measure::Survival { .. })
        });
        let is_bare = self.slots.askers.is_empty()
            && self.slots.fields.is_empty()
            && self.slots.clauses.iter().all(|own| own.said.field() == Some(&Field::Arm));
        let sets_against = self.slots.against.is_some()
            || self.slots.control.is_some()
            || self.slots.clauses.iter().any(|own| {
                own.said.junction() == Some(crate::phrase::Junction::Versus) && own.said.field() == Some(&Field::Arm)
            });
        let regroups = was_compared
            && is_bare
            && (sets_against || self.is_comparing || self.slots.pooled.is_some() || self.slots.has(&[Word::Pooled]));
        let compares = method.is_some_and(sage_plan::Method::compares)
            || regroups
            || sets_against && (standard.is_some() || method.is_some());
        let sides = if compares { self.take_sides()? } else { statistics::Sides::default() };
        self.pool();
        // "I meant chills, not fever" takes the one back, and does not count those without it.
        let denies = self
            .slots
            .clauses
            .iter()
            .any(|own| own.said.is_negated() && own.said.any(|said| matches!(said, Said::Has(_))));
        // Of a table of terms, "apart from rash" drops a line, and not the subjects with a rash.
        let had_lines =
            self.previous.is_some_and(|last| last.groups.contains(&crate::logic::across(sage_catalog::Role::Term)));
        self.out.cost += i32::from(denies && had_lines && self.slots.askers.is_empty());
        let denies = denies && self.slots.clauses.len() > 1;
        self.out.cost += if self.draft.mode == Mode::Correct && denies { crate::weights::PHRASE } else { 0 };
        self.pair_sides();
        self.against_the_rest();
        self.take_population();
        self.draft.reading.arm_basis = self.slots.basis.take();
        self.take_why()?;
        self.take_cohorts()?;
        if standard == Some(Standard::LabShifts) {
            let named = self.slots.clauses.iter_mut().flat_map(|own| own.said.leaves_mut());
            let kinds = named
                .filter_map(|own| if let Said::Has(records) = own { Some(records.leaves_mut()) } else { None })
                .flatten();
            kinds.for_each(|kind| {
                kind.traits.retain(|own| !own.every(|one| matches!(one, Trait::Shift | Trait::Change(_))))
            });
        }
        let is_mean = self.previous.is_none() && self.needs_a_value();
        match () {
            () if method.is_some_and(sage_plan::Method::correlates) => self.correlation()?,
            () if standard.is_none() && self.is_survival() => self.survival()?,
            () if standard.is_none() && self.is_missing() => self.missing()?,
            () if standard.is_none() && (self.is_summary() || is_mean) => self.summary()?,
            () => {
                self.says_measured |= standard.is_some();
                self.count()?
            }
        }
        let is_new = self.previous.is_none()
            || self.draft.says_unit
            || self.draft.mode == Mode::New && self.slots.has(&[Word::Distribution]);
        self.complete_groups(is_new && method.is_none());
        self.finish(method, standard, sides)
    }

    /// With nothing on its other side, "versus placebo" is every arm, and "versus women" is them against the rest.
    fn against_the_rest(&mut self) {
        let is_lone_arm = |own: &slots::Clause| {
            own.said.arms().is_some_and(|arms| {
                self.says_commoner && self.slots.against.is_none() && self.slots.asked != slots::Asked::Records
                    || arms.iter().all(|arm| sage_plan::is_control(arm))
            })
        };
        let compares_records =
            self.slots.clauses.iter().filter_map(slots::Clause::records).any(|own| own.junction().is_some());
        if self.is_comparing
            && !compares_records
            && let Some(place) = self.slots.clauses.iter().position(is_lone_arm)
        {
            self.slots.against = Some(self.slots.clauses.remove(place).said);
            self.pair_sides();
        }
        if self.slots.against.take_if(|own| own.arms().is_some()).is_some() {
            self.add_group(Grouping::By(Field::Arm));
        }
    }
}
