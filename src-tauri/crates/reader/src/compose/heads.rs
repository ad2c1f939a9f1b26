//! The names of records: which dataset each means, and how "A and B" go together.

use sage_catalog::{Dataset, Role, Structure, Topic};
use sage_plan::english::{listed, records_noun};
use sage_plan::{Check, Detail, Field, Filter, Logic, Quality, sibling_labs};

use super::Composer;
use super::frame::{Head, Junction, Modifier, either};
use super::parts::Part;
use super::times::test;
use crate::follow::Mode;
use crate::memory::{Doubt, Taught};
use crate::sense::{Sense, Term, Word};
use crate::weights;

const JOINS: &[Word] = &[Word::Comma, Word::And, Word::Or, Word::Versus];
/// Words that may stand between a term and the verb or noun that governs it.
const LEAD_IN: &[Word] = &[
    Word::Of,
    Word::All,
    Word::Exists,
    Word::Both,
    Word::Either,
    Word::For,
    Word::Only,
    Word::Occurrences,
    Word::Also,
    Word::No,
    Word::One,
];

fn topic_name(topic: Topic) -> &'static str {
    match topic {
        Topic::Events => "adverse event",
        Topic::Medications => "medication",
        Topic::History => "medical history",
        Topic::Labs => "lab",
        Topic::Vitals => "vital signs",
        Topic::Ecg => "ECG",
        _ => "exposure",
    }
}

impl<'a> Composer<'a> {
    pub(super) fn heads(&mut self) {
        self.each_place(Self::terms);
        self.each_place(Self::parameters);
        self.each_place(Self::noun);
    }

    fn term(&self, place: usize) -> Option<&Term> {
        if let Sense::Term(term) = self.sense(place)? { Some(term) } else { None }
    }

    /// The places of a list of like things that begins here.
    fn run(&self, place: usize, is_like: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut places = vec![place];
        let mut end = place;
        loop {
            let join = self.skip(end + 1, &[Word::Disorder]);
            let next = self.skip(self.skip(join, JOINS), &[Word::Also, Word::All]);
            if !self.is(join, JOINS) || !is_like(next) {
                return places;
            }
            places.push(next);
            end = next;
        }
    }

    fn terms(&mut self, place: usize) -> Option<usize> {
        let topic = self.term(place)?.topic;
        let is_cued_apart = |next: usize| {
            self.cue_after(place).is_none()
                && self
                    .cue_before(place)
                    .is_some_and(|before| self.cue_after(next).is_some_and(|after| after.name != before.name))
        };
        let places =
            self.run(place, |next| self.term(next).is_some_and(|term| term.topic == topic) && !is_cued_apart(next));
        let last = *places.last()?;
        let terms: Vec<_> = places.iter().filter_map(|place| self.term(*place).cloned()).collect();
        let is_named_arm = |place: usize| {
            ["arm", "group", "cohort"].iter().any(|word| self.typed(place).to_lowercase().ends_with(word))
        };
        if topic == Topic::Medications
            && (self.is_arm_field(last + 1) || matches!(self.part(last + 1), Some(Part::Criterion(_))))
            && is_named_arm(last + 1)
        {
            self.out.cost += weights::ABSENT;
            self.out.absent = Some(format!("This study has no {} arm.", terms[0].name));
        }
        let dataset = self.dataset_of_terms(place, last, &terms)?;
        let mut end = self.skip(last + 1, &[Word::Disorder]) - 1;
        // "Application site terms" and "the preferred term rash" name terms without grouping by them.
        let is_called_terms = self.plays(end + 1, Role::Term) && terms.iter().all(|term| !term.is_class);
        end += usize::from(is_called_terms);
        let start = self
            .back(place, &[Word::Of, Word::With, Word::That])
            .filter(|before| {
                self.plays(*before, Role::Term)
                    && terms.iter().all(|term| !term.is_class)
                    && !self.follows(
                        *before,
                        &[Word::Different, Word::Of],
                        &[Word::By, Word::Each, Word::Which, Word::HowMany, Word::List],
                    )
            })
            .unwrap_or(place);
        let members: Vec<_> = places
            .iter()
            .zip(&terms)
            .map(|(place, term)| self.member(*place, term, dataset, is_called_terms))
            .collect();
        let junction = self.junction(&places);
        if let Some(except) = self.back(start, &[Word::Of, Word::All, Word::Those]).filter(|before| {
            // "Everyone except diabetics" leaves out subjects, and not records.
            let is_of_subjects = self.follows(*before, &[], &[Word::Subjects])
                || self.typed(before.wrapping_sub(1)).to_lowercase().starts_with("every");
            self.is(*before, &[Word::Except, Word::Differs]) && !is_of_subjects
                || self.is(*before, &[Word::Not]) && self.is_exception(*before)
        }) {
            self.replace(
                except..=end,
                Part::Modifier(Modifier::Filter(vec![dataset.name.clone()], either(members).negated())),
            );
            return Some(except);
        }
        self.replace(start..=end, Part::Head(Head { dataset: Some(dataset.name.clone()), members, junction }));
        Some(start)
    }

    /// "Non-cardiac events" are events of other kinds, where "but not nausea" denies nausea of the subject.
    fn is_exception(&self, not: usize) -> bool {
        self.typed(not).eq_ignore_ascii_case("non") || self.follows(not, &[], &[Word::Be])
    }

    fn topic_at(&self, place: usize) -> Option<&'a Dataset> {
        let dataset = match self.sense(place)? {
            Sense::Topic(topic) => self.question.catalog.preferred(*topic),
            Sense::Dataset(name) => self.dataset(name),
            _ => None,
        };
        dataset.filter(|dataset| dataset.structure() == Structure::Occurrence)
    }

    fn cue_before(&self, place: usize) -> Option<&'a Dataset> {
        let before = (0..place)
            .rev()
            .find(|before| !self.is(*before, LEAD_IN) && !self.is(*before, &[Word::Stop, Word::Be, Word::In]))?;
        self.topic_at(before)
    }

    fn cue_after(&self, place: usize) -> Option<&'a Dataset> {
        let is_between = |after: &usize| {
            self.is(*after, &[Word::Disorder, Word::Occurrences, Word::In, Word::Those, Word::On, Word::Had])
                || matches!(self.sense(*after), Some(Sense::Quality(_)))
        };
        let after = (place + 1..self.items.len()).find(|after| !is_between(after))?;
        let is_new_clause =
            self.is(place + 1, &[Word::Had]) && self.term(place).is_some_and(|term| term.topic == Topic::Medications);
        let governs_another = self.is(after + 1, &[Word::Of]) && self.term(after + 2).is_some();
        self.topic_at(after).filter(|_| !governs_another && !is_new_clause)
    }

    /// A noun beside the terms says where to look; failing that, what is said of them; failing that, where they are.
    fn dataset_of_terms(&mut self, first: usize, last: usize, terms: &[Term]) -> Option<&'a Dataset> {
        let catalog = self.question.catalog;
        let topic = terms[0].topic;
        let holds = |dataset: &Dataset, term: &Term| {
            term.found.iter().any(|(name, _)| *name == dataset.name)
                || term.found.is_empty() && term.containing.iter().any(|(name, _)| *name == dataset.name)
        };
        let homes: Vec<_> = self
            .question
            .lexicon
            .terms
            .iter()
            .filter_map(|index| self.dataset(&index.dataset))
            .filter(|dataset| terms.iter().any(|term| holds(dataset, term)))
            .collect();
        let suits = |dataset: &&Dataset| {
            (dataset.topic() == Topic::Medications) == (topic == Topic::Medications)
                || homes.iter().any(|home| home.name == dataset.name)
        };
        if let Some(named) = self.cue_before(first).filter(suits).or_else(|| self.cue_after(last).filter(suits)) {
            // "Events" is said of any occurrence, such as an exacerbation in a dataset of its own.
            let elsewhere = homes
                .iter()
                .find(|home| home.topic() == Topic::Other)
                .filter(|_| named.topic() == Topic::Events && !homes.iter().any(|home| home.name == named.name));
            return Some(elsewhere.copied().unwrap_or(named));
        }
        if self.cue_after(last).is_some() && self.topic_at(last + 1).is_some() {
            return None;
        }
        let is_said = |composer: &Self, place: usize| {
            composer.is(place, LEAD_IN)
                || matches!(
                    composer.part(place),
                    Some(Part::Modifier(_) | Part::Amount(_) | Part::Sense(Sense::Quality(_)))
                )
        };
        let verb = (0..first).rev().find(|before| !is_said(self, *before));
        let next = self.skip(last + 1, &[Word::Disorder, Word::At, Word::Be, Word::That]);
        let around = || (verb.map_or(0, |verb| verb + 1)..first).chain([next]);
        let is_earlier = around().any(|place| {
            matches!(self.sense(place), Some(Sense::Quality(Quality::BeforeTreatment | Quality::Baseline)))
        });
        let is_of_events = |place: usize| match self.part(place) {
            Some(Part::Sense(Sense::Quality(quality))) => [
                Quality::Serious,
                Quality::Related,
                Quality::Unrelated,
                Quality::Emergent,
                Quality::Fatal,
                Quality::OnTreatment,
                Quality::PostBaseline,
            ]
            .contains(quality),
            Some(Part::Modifier(Modifier::Filter(datasets, _))) => datasets
                .first()
                .and_then(|name| self.dataset(name))
                .is_some_and(|dataset| dataset.topic() == Topic::Events),
            Some(Part::When(_) | Part::Relation { .. }) => true,
            _ => {
                self.is(place, &[Word::Occurrences, Word::Onset, Word::Rate, Word::Lasting])
                    || self.topic_at(place).is_some_and(|dataset| dataset.topic() == Topic::Events)
                    || [Role::Severity, Role::Grade, Role::StartDay, Role::Outcome, Role::Causality, Role::Duration]
                        .iter()
                        .any(|role| self.plays(place, *role))
            }
        };
        let names_another = self.items.iter().enumerate().any(|(place, item)| {
            (place < first || place > last) && matches!(item.part, Part::Head(_) | Part::Sense(Sense::Term(_)))
        });
        let is_event = around().any(is_of_events) || !names_another && (0..self.items.len()).any(is_of_events);
        let is_had = verb.is_some_and(|verb| {
            self.is(verb, &[Word::Had]) || self.is(verb, &[Word::Have]) && self.typed(0).to_lowercase().contains("did")
        }) || self.is(next, &[Word::Had]) && !self.is_content(self.skip(next + 1, LEAD_IN));
        let is_taken =
            verb.is_some_and(|verb| self.is(verb, &[Word::Took, Word::On])) || self.is(last + 1, &[Word::Took]);
        let home_about = |wanted| homes.iter().copied().find(|home| home.topic() == wanted);
        let neighbour = self.items[..first]
            .iter()
            .rev()
            .find_map(
                |item| if let Part::Head(head) = &item.part { self.dataset(head.dataset.as_ref()?) } else { None },
            )
            .filter(|_| verb.is_some_and(|verb| self.is(verb, &[Word::But, Word::Not, Word::Or, Word::And])));
        let earlier = self
            .previous_dataset()
            .filter(|_| matches!(self.draft.mode, Mode::Swap | Mode::Correct) && !is_had)
            .or(neighbour)
            .filter(|dataset| dataset.structure() == Structure::Occurrence && suits(dataset));
        let wanted = match topic {
            Topic::Medications => Some(topic),
            _ if is_taken && home_about(Topic::Medications).is_some() => Some(Topic::Medications),
            _ if is_earlier && !is_event => Some(Topic::History),
            _ if earlier.is_some() && !is_event => return earlier,
            _ if (is_event || is_had) && home_about(Topic::Events).is_none() && home_about(Topic::Other).is_some() => {
                return home_about(Topic::Other);
            }
            _ if is_event
                || is_had && (home_about(Topic::Events).is_some() || homes.is_empty())
                || homes.is_empty() =>
            {
                Some(Topic::Events)
            }
            _ => None,
        };
        if let Some(wanted) = wanted {
            return self.required(wanted);
        }
        let mut choices = homes.clone();
        choices.extend(catalog.preferred(Topic::Events).filter(|_| is_had));
        if topic == Topic::Events && choices.len() > 1 {
            choices.retain(|dataset| dataset.topic() != Topic::Medications);
        }
        let text = |dataset: &&Dataset| match dataset.topic() {
            Topic::Events => "As an adverse event".to_owned(),
            Topic::History => "In the medical history".to_owned(),
            Topic::Medications => "As a medication".to_owned(),
            _ => format!("In {}", dataset.title()),
        };
        let doubt = Doubt::new(
            self.question.quote(&self.span(first..=last)),
            choices.iter().map(|dataset| (dataset.name.clone(), text(dataset))),
        );
        // Equal counts of events and of history would be a coincidence, and of different subjects.
        let doubt = Doubt { always_ask: true, ..doubt };
        Some(choices[if choices.len() > 1 { self.decide(doubt) } else { 0 }])
    }

    /// The dataset about a topic, or else a note that the study cannot answer.
    fn required(&mut self, topic: Topic) -> Option<&'a Dataset> {
        let dataset = self.question.catalog.preferred(topic);
        if dataset.is_none() {
            self.out.cost += weights::ABSENT;
            self.out.absent = Some(format!("This study has no {} data.", topic_name(topic)));
        }
        dataset
    }

    /// A saved group may hold terms that only another dataset recorded, and those are not in the count.
    fn note_members_elsewhere(&mut self, term: &Term, dataset: &Dataset, counted: &[&String]) {
        let is_saved =
            |(phrase, meaning): &(String, Taught)| *phrase == term.name && matches!(meaning, Taught::Terms(_));
        let others = term
            .found
            .iter()
            .filter(|(name, _)| *name != dataset.name && self.question.memory.taught.iter().any(is_saved));
        for (name, filter) in others.collect::<Vec<_>>() {
            let (Logic::Is(Detail::Terms(terms)), Some(other)) = (filter, self.dataset(name)) else { continue };
            let left: Vec<_> =
                terms.iter().filter(|one| counted.iter().all(|own| !own.eq_ignore_ascii_case(one))).collect();
            if !left.is_empty() {
                self.out.guesses += 1;
                self.out.notes.push(format!(
                    "\"{}\" also holds {}, found only in the {} and not counted here.",
                    term.name,
                    listed(&left, "and"),
                    records_noun(other)
                ));
            }
        }
    }

    /// The filter for one term. Words that are only part of the study's terms are asked about.
    fn member(&mut self, place: usize, term: &Term, dataset: &Dataset, is_called_terms: bool) -> Filter {
        let containing: Vec<_> = term
            .containing
            .iter()
            .filter(|(name, _)| *name == dataset.name)
            .flat_map(|(_, terms)| terms.clone())
            .collect();
        let terms = |terms: Vec<String>| Logic::Is(Detail::Terms(terms));
        if let Some((_, filter)) = term.found.iter().find(|(name, _)| *name == dataset.name) {
            let own: Vec<_> = filter
                .leaves()
                .into_iter()
                .flat_map(|detail| if let Detail::Terms(terms) = detail { terms.as_slice() } else { &[] })
                .collect();
            self.out
                .neighbours
                .extend(containing.iter().chain(&term.neighbours).filter(|other| !own.contains(other)).cloned());
            self.note_members_elsewhere(term, dataset, &own);
            // In the plural, "injection site reactions" may well name the whole family and not its one general term.
            let last = &self.question.tokens[self.items[place].span.end - 1];
            let is_family = last.key == "reaction" && last.is_plural() && term.neighbours.len() > 2;
            self.out.guesses += u8::from(is_family && own.len() == 1);
            return filter.clone();
        }
        let never = if term.is_class {
            test(Field::Role(Role::Class), Check::OneOf(vec![term.name.clone()]))
        } else {
            terms(vec![term.name.clone()])
        };
        // A close term may be what was meant, unless it is just a broader one: sinus headache is not headache.
        let is_broader =
            |other: &&String| crate::text::contains_phrase(&crate::text::key(&term.name), &crate::text::key(other));
        let is_here =
            |other: &&String| dataset.role(Role::Term).is_some_and(|column| column.texts().any(|text| text == *other));
        let close: Vec<_> = term.neighbours.iter().filter(|other| !is_broader(other)).filter(is_here).collect();
        if containing.is_empty() && !close.is_empty() {
            let exact = ("exact".to_owned(), format!("Exactly \"{}\", which was never recorded", term.name));
            let chosen = self.decide(Doubt::new(
                self.typed(place),
                [exact].into_iter().chain(close.iter().map(|one| ((*one).clone(), (*one).clone()))),
            ));
            return close.get(chosen.wrapping_sub(1)).map_or(never, |one| terms(vec![(*one).clone()]));
        }
        if containing.is_empty() {
            self.out.cost += weights::NEVER_RECORDED;
            // "Are smokers" asks what subjects are, which no count of events can say.
            if term.found.is_empty()
                && self.follows(place, &[], &[Word::Be])
                && self.follows(place - 1, &[], &[Word::Subjects, Word::HowMany])
            {
                self.out.absent = Some(format!("This study does not record who is \"{}\".", term.name));
            }
            self.out.neighbours.extend(term.neighbours.iter().cloned());
            self.out.guesses += u8::from(!term.neighbours.is_empty() || !term.found.is_empty() || term.is_class);
            for (name, _) in &term.found {
                self.out.notes.extend(
                    self.dataset(name)
                        .map(|other| format!("\"{}\" does occur in the {}.", term.name, records_noun(other))),
                );
            }
            return never;
        }
        let is_plural_kind = !term.is_recognised
            && (self.is(place + 1, &[Word::Disorder]) || matches!(self.sense(place + 1), Some(Sense::Topic(_))));
        if is_called_terms
            || is_plural_kind && term.name.contains(' ')
            || containing.len() == 1 && (dataset.topic() == Topic::Medications || !term.is_recognised)
        {
            self.out.notes.push(format!("\"{}\" was taken as {}.", term.name, listed(&containing, "or")));
            self.out.guesses += u8::from(!is_called_terms && dataset.topic() != Topic::Other);
            return terms(containing);
        }
        let mut choices = vec![(
            "any".to_owned(),
            format!("Any term containing it: {}", listed(&containing, "or")),
            terms(containing.clone()),
        )];
        choices.extend(
            containing
                .iter()
                .take(5)
                .filter(|_| containing.len() > 1)
                .map(|one| (one.clone(), format!("Only {one}"), terms(vec![one.clone()]))),
        );
        choices.extend(
            term.is_recognised
                .then(|| ("exact".to_owned(), format!("Exactly \"{}\", which was never recorded", term.name), never)),
        );
        let chosen = self
            .decide(Doubt::new(self.typed(place), choices.iter().map(|(key, text, _)| (key.clone(), text.clone()))));
        choices.swap_remove(chosen).2
    }

    /// A bare "A and B" is asked about, unless the question is one that takes them side by side.
    fn junction(&mut self, places: &[usize]) -> Junction {
        let (first, last) = (places[0], places[places.len() - 1]);
        let joined_by = |words: &[Word]| (first..last).any(|place| self.is(place, words));
        let lead = |words: &[Word]| {
            (first.saturating_sub(4)..first)
                .rev()
                .take_while(|place| !self.is(*place, &[Word::Subjects, Word::Comma]))
                .any(|place| self.is(place, words))
        };
        let is_measurement = matches!(self.sense(first), Some(Sense::Parameter { .. }));
        let is_thresholded = self
            .items
            .iter()
            .any(|item| matches!(item.part, Part::Amount(_) | Part::Modifier(_) | Part::Sense(Sense::Side(_))));
        if first == last
            || lead(&[Word::Except, Word::Either])
            || is_measurement && (self.has_statistic() || !is_thresholded) && !self.has(&[Word::Percent, Word::Rate])
        {
            Junction::Either
        } else if joined_by(&[Word::Versus])
            || self.has(&[Word::Compare]) && !self.has(&[Word::Versus]) && !joined_by(&[Word::Or])
            || self.is(last + 1, &[Word::Each]) && !self.is_content(last + 2)
        {
            Junction::SideBySide
        } else if lead(&[Word::Both])
            || self.has(&[Word::Together])
            || joined_by(&[Word::Also])
            || self.is(last + 1, &[Word::Both])
        {
            Junction::Both
        } else if joined_by(&[Word::Or]) {
            Junction::Either
        } else {
            let words = self.question.quote(&self.span(first..=last));
            let (both, either) = if places.len() == 2 {
                ("Both, in the same subject", "Either one")
            } else {
                ("Each of them, in the same subject", "Any of them")
            };
            let doubt = Doubt::new(words, [("both", both), ("either", either), ("apart", "Counted separately")]);
            [Junction::Both, Junction::Either, Junction::SideBySide][self.decide(doubt)]
        }
    }

    fn parameters(&mut self, place: usize) -> Option<usize> {
        let dataset_at = |place: usize| {
            if let Sense::Parameter { dataset, .. } = self.sense(place)? { self.dataset(dataset) } else { None }
        };
        let dataset = dataset_at(place)?;
        let family = sibling_labs(self.question.catalog, dataset);
        let places = self.run(place, |next| {
            dataset_at(next).is_some_and(|other| family.iter().any(|member| member.name == other.name))
        });
        let members = places.iter().filter_map(|place| {
            let Sense::Parameter { codes, results, .. } = self.sense(*place)? else { return None };
            let result =
                (!results.is_empty()).then(|| test(Field::Role(Role::TextValue), Check::OneOf(results.clone())));
            Some(Logic::all([Logic::Is(Detail::Parameters(codes.clone()))].into_iter().chain(result).collect()))
        });
        let head =
            Head { dataset: Some(dataset.name.clone()), members: members.collect(), junction: self.junction(&places) };
        if self.sense(places[places.len() - 1] + 1) == Some(&Sense::Topic(Topic::Medications)) {
            self.out.unplaced.push(self.span(place..=places[places.len() - 1] + 1));
        }
        if self.cue_before(place).is_some() && dataset.structure() != Structure::TimeToEvent
            || self.follows(place, LEAD_IN, &[Word::Took, Word::On]) && dataset.topic() != Topic::Exposure
            || self.is(place + 1, &[Word::Took])
            || self.topic_at(places[places.len() - 1] + 1).is_some() && dataset.structure() != Structure::TimeToEvent
        {
            self.out.cost += weights::STRAINED;
        }
        self.replace(place..=*places.last()?, Part::Head(head));
        Some(place)
    }

    fn noun(&mut self, place: usize) -> Option<usize> {
        let dataset = match self.sense(place)? {
            Sense::Topic(topic) => match self.required(*topic) {
                Some(dataset) => Some(dataset.name.clone()),
                None => {
                    self.mark_used(place);
                    return None;
                }
            },
            Sense::Dataset(name) => Some(name.clone()),
            Sense::Word(Word::Records | Word::Occurrences | Word::Disorder) => None,
            _ => return None,
        };
        self.items[place].part = Part::Head(Head { dataset, members: Vec::new(), junction: Junction::Either });
        None
    }
}
