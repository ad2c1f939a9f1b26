//! Makes a frame of each set of records, and gives each modifier to the nearest frame that can take it.

use sage_catalog::{Dataset, Role, Structure, Topic};
use sage_plan::{Detail, Logic, Quality};

use super::Composer;
use super::frame::{Attached, Frame, Head, Junction, Modifier};
use super::parts::{Item, Part};
use crate::follow::Mode;
use crate::sense::{Sense, Unit, Word};
use crate::weights;

/// Words between two names that make them different sets of records.
const PARTING: &[Word] =
    &[Word::And, Word::Or, Word::Also, Word::But, Word::No, Word::Both, Word::Other, Word::Versus, Word::Not];

pub fn is_findings(dataset: &Dataset) -> bool {
    matches!(dataset.structure(), Structure::Findings | Structure::TimeToEvent)
}

impl Modifier {
    fn suits(&self, dataset: &Dataset) -> bool {
        match self {
            Self::Filter(homes, _) => homes.is_empty() || homes.contains(&dataset.name),
            Self::Amount(amount) => {
                is_findings(dataset)
                    || amount.time_unit().is_some()
                    || matches!(&amount.unit, Some(Unit::Measure(unit)) if dataset.role(Role::DoseUnit).is_none_or(|units| units.texts().any(|own| crate::language::LANGUAGE.unit_key(own) == *unit)))
                        && dataset.role(Role::Dose).is_some()
            }
            Self::When(_) | Self::Count { .. } => true,
            Self::Side(_) | Self::Change { .. } | Self::Shift | Self::Unit(_) => is_findings(dataset),
        }
    }

    pub(super) fn is_timing(&self) -> bool {
        matches!(self, Self::When(_))
            || matches!(self, Self::Filter(_, filter) if filter.leaves().into_iter().any(Detail::is_timing))
    }

    /// Whether it is usually said before what it describes.
    fn leads(&self) -> bool {
        matches!(self, Self::Filter(..) | Self::Side(_) | Self::Count { .. })
    }
}

impl<'a> Composer<'a> {
    pub(super) fn attach(&mut self) {
        self.each_place(Self::units_asked_together);
        self.each_place(Self::parameter_of_unit);
        self.each_place(Self::modifier_at);
        self.repeat_parameter();
        self.open_frames();
        self.attach_modifiers();
        self.share_timing();
        self.share_terms();
        (0..self.frames.len()).for_each(|index| self.finish_frame(index));
        self.each_place(Self::relation);
        self.same_visit();
    }

    pub(super) fn head(&self, place: usize) -> Option<&Head> {
        if let Part::Head(head) = self.part(place)? { Some(head) } else { None }
    }

    /// A noun joins the terms or parameters that it names again. Every other head opens a frame.
    fn open_frames(&mut self) {
        for is_specific in [true, false] {
            for place in 0..self.items.len() {
                let Some(head) = self.head(place).filter(|head| head.members.is_empty() != is_specific).cloned() else {
                    continue;
                };
                let named = head.dataset.as_ref().and_then(|name| self.dataset(name));
                if let Some(index) = self.frame_named_again(place, named).filter(|_| !is_specific) {
                    let name = self.items.iter().position(|item| item.part == Part::Frame(index)).unwrap_or(0);
                    let is_after_verb =
                        (place..name).any(|verb| self.is(verb, &[Word::Be])) && !self.frames[index].members.is_empty();
                    (self.frames[index].has_noun, self.frames[index].is_named_after_verb) = (true, is_after_verb);
                    self.items[place].part = Part::Noun(index);
                } else if let Some(dataset) = named {
                    self.items[place].part = Part::Frame(self.frames.len());
                    // After "those", "the event" is the last answer's.
                    let is_implied = !is_specific
                        && self.draft.refers_back
                        && self.items[place].span.start.checked_sub(1).is_some_and(|before| {
                            ["the", "thos", "thes"].contains(&self.question.tokens[before].key.as_str())
                        });
                    let mut frame = Frame { is_implied, ..Frame::new(dataset, head.members, head.junction) };
                    // "Without that history" denies what the last question asked for.
                    if !is_specific
                        && self.follows(place, &[], &[Word::Those, Word::That])
                        && self.follows(place - 1, &[], &[Word::No])
                    {
                        frame.filters = self
                            .previous
                            .into_iter()
                            .flat_map(|previous| previous.record_sets())
                            .find(|set| set.dataset == dataset.name)
                            .map(|set| set.filters.clone())
                            .unwrap_or_default();
                    }
                    self.frames.push(frame);
                }
            }
        }
        for place in 0..self.items.len() {
            if self.head(place).is_some() {
                self.items[place].part =
                    self.frame_named_again(place, None).map_or(Part::Sense(Sense::Word(Word::Records)), Part::Noun);
            }
        }
    }

    pub(super) fn frame_at(&self, place: usize) -> Option<usize> {
        if let Part::Frame(index) | Part::Noun(index) = self.part(place)? { Some(*index) } else { None }
    }

    fn frame_named_again(&self, noun: usize, named: Option<&Dataset>) -> Option<usize> {
        let is_counted = self
            .back(noun, &[])
            .is_some_and(|before| matches!(self.part(before), Some(Part::Modifier(Modifier::Count { .. }))));
        // "Ignoring mild events" says something of whichever events are named elsewhere.
        let is_excepted = (0..noun)
            .rev()
            .find(|before| self.modifier(*before).is_none())
            .is_some_and(|before| before + 1 < noun && self.is(before, &[Word::Except]));
        let fits = |place: &usize| {
            let Some(frame) = self.frame_at(*place).map(|index| &self.frames[index]) else { return false };
            let between = || noun.min(*place) + 1..noun.max(*place);
            let is_beside = between().all(|between| {
                self.is(between, &[Word::Of, Word::In]) || matches!(self.part(between), Some(Part::Modifier(_)))
            });
            let is_same = named.is_none_or(|named| {
                named.name == frame.dataset.name
                    || is_findings(named) && frame.is_findings()
                    || named.topic() == Topic::Events
                        && (frame.dataset.structure() == Structure::TimeToEvent
                            || is_beside && (frame.is_findings() || frame.dataset.topic() == Topic::Other))
            });
            let is_clause = if noun < *place {
                between().any(|between| self.is(between, &[Word::Subjects, Word::Who, Word::Those]))
            } else {
                between().any(|between| self.is(between, &[Word::Had, Word::Have, Word::Took]))
                    && (is_counted || !self.follows(noun, &[], &[Word::Had]))
                    || between().any(|between| self.is(between, &[Word::Had, Word::Have]))
                        && between().any(|between| matches!(self.part(between), Some(Part::Modifier(_))))
            };
            let is_parted = between().any(|between| {
                self.is(between, PARTING) && !self.joins_modifiers(between)
                    || matches!(self.part(between), Some(Part::Relation { .. }))
            });
            // "..., counting events" comes last, and names the unit of what went before.
            let is_afterword = *place < noun
                && self.follows(noun, &[Word::Both, Word::Of], &[Word::HowMany, Word::Show, Word::Correction])
                && !(noun + 1..self.items.len()).any(|after| {
                    self.is_content(after) && !self.is_arm_field(after) || self.is(after, &[Word::Had, Word::Have])
                })
                && !(0..*place).any(|before| self.is(before, &[Word::Subjects, Word::Those, Word::Among]));
            is_same && (named.is_none() && is_beside || is_excepted || is_afterword || !is_clause && !is_parted)
        };
        (0..self.items.len())
            .filter(fits)
            .min_by_key(|place| place.abs_diff(noun))
            .and_then(|place| self.frame_at(place))
    }

    pub(super) fn modifier(&self, place: usize) -> Option<&Modifier> {
        if let Part::Modifier(modifier) = self.part(place)? { Some(modifier) } else { None }
    }

    fn joins_modifiers(&self, place: usize) -> bool {
        let after = self.skip(place + 1, &[Word::Not, Word::Be]);
        self.modifier(after).is_some()
            && (self.is(place, &[Word::Not]) || self.modifier(place.wrapping_sub(1)).is_some())
    }

    /// How far apart two places are, counting what parts them more than what joins them.
    fn distance(&self, from: usize, to: usize) -> u32 {
        let step = |place: usize| match self.part(place) {
            Some(Part::Sense(Sense::Word(word))) => match word {
                Word::And | Word::Or | Word::Comma | Word::Versus | Word::But if self.joins_modifiers(place) => 12,
                Word::And | Word::Or | Word::Comma | Word::Versus | Word::No => 30,
                Word::Stop | Word::Also | Word::But => 60,
                Word::Subjects | Word::Who => 40,
                Word::Had | Word::Have | Word::Took | Word::With => 20,
                Word::At | Word::Of | Word::Not => 2,
                _ => 8,
            },
            Some(Part::Modifier(_) | Part::Used) => 3,
            Some(Part::Frame(_) | Part::Noun(_) | Part::Relation { .. }) => 60,
            _ => 30,
        };
        (from.min(to) + 1..from.max(to)).map(step).sum()
    }

    fn attach_modifiers(&mut self) {
        let mut owners: Vec<Option<usize>> = vec![None; self.items.len()];
        let places: Vec<_> = (0..self.items.len()).filter(|place| self.modifier(*place).is_some()).collect();
        // Modifiers that imply a dataset go first, so that a window can join the frame that one of them opens.
        let (implying, others): (Vec<usize>, Vec<usize>) = places
            .iter()
            .partition(|place| matches!(self.modifier(**place), Some(Modifier::Filter(homes, _)) if !homes.is_empty()));
        for place in implying.into_iter().chain(others) {
            owners[place] = self.owner(place);
        }
        let mut spent = vec![false; self.items.len()];
        for place in places {
            let (Some(index), Some(modifier)) = (
                owners[place].or(self.frame_at(place)),
                self.modifier(place)
                    .cloned()
                    .or_else(|| self.frames.iter().find_map(|frame| frame.opened_by(&self.items[place].span))),
            ) else {
                continue;
            };
            let head = (0..self.items.len())
                .filter(|other| self.frame_at(*other) == Some(index))
                .min_by_key(|other| other.abs_diff(place))
                .unwrap_or(place);
            let negation = self
                .back(
                    place,
                    &[
                        Word::At,
                        Word::On,
                        Word::Be,
                        Word::LedTo,
                        Word::Took,
                        Word::In,
                        Word::All,
                        Word::Those,
                        Word::Onset,
                        Word::Lasting,
                        Word::For,
                        Word::With,
                    ],
                )
                .filter(|before| {
                    self.is(*before, &[Word::Not, Word::Except, Word::Differs])
                        && !(self.is(before + 1, &[Word::Took, Word::With, Word::On]) && head >= place)
                        || self.is(*before, &[Word::No]) && head < place
                });
            let cancelled = negation.and_then(|inner| {
                self.back(inner, &[]).filter(|outer| self.is(*outer, &[Word::Except]) && self.is(inner, &[Word::Not]))
            });
            let denies_frame =
                negation.is_some_and(|before| self.is(before, &[Word::No])) && self.frames[index].is_findings();
            self.frames[index].is_denied |= denies_frame;
            let lead = self.back(
                negation.unwrap_or(place),
                &[
                    Word::Be,
                    Word::Either,
                    Word::At,
                    Word::In,
                    Word::Onset,
                    Word::That,
                    Word::LedTo,
                    Word::Both,
                    Word::Also,
                ],
            );
            if let (Modifier::Filter(_, filter), Some(or)) = (
                &modifier,
                lead.filter(|or| {
                    self.is(*or, &[Word::Or])
                        && negation.is_none()
                        && self.frame_at(or.wrapping_sub(1)) == Some(index)
                        && !self.frames[index].members.is_empty()
                }),
            ) {
                // "An infection or a malignancy": the second is another name, though a column of its own holds it.
                self.frames[index].members.push(filter.clone());
                (spent[or], spent[place]) = (true, true);
                continue;
            }
            let follows_own = lead.and_then(|lead| self.back(lead, &[Word::Comma])).is_some_and(|earlier| {
                owners[earlier] == Some(index) || self.frame_at(earlier) == Some(index) && self.frames[index].is_implied
            });
            let joined_by = lead.and_then(|lead| self.word(lead)).filter(|word| {
                matches!(word, Word::From | Word::To | Word::By)
                    || follows_own && matches!(word, Word::Or | Word::Versus | Word::And | Word::But | Word::Comma)
            });
            for used in negation
                .into_iter()
                .chain(cancelled)
                .chain(lead.filter(|_| joined_by.is_some()))
                .chain((head != place).then_some(place))
            {
                spent[used] = true;
            }
            for idle in (0..place).rev().take_while(|before| {
                self.is(
                    *before,
                    &[
                        Word::Onset,
                        Word::Lasting,
                        Word::With,
                        Word::For,
                        Word::In,
                        Word::On,
                        Word::At,
                        Word::Be,
                        Word::That,
                        Word::Only,
                        Word::Either,
                    ],
                ) && (head < *before || self.is(*before, &[Word::Onset, Word::Lasting]))
            }) {
                spent[idle] = !self.frames[index].is_implied || self.is(idle, &[Word::Onset, Word::Lasting]);
            }
            self.frames[index].is_exclusive |= head < place
                && self
                    .back(place, &[])
                    .and_then(|before| (head..=before).rev().find(|only| self.modifier(*only).is_none()))
                    .is_some_and(|only| {
                        self.is(only, &[Word::Only, Word::All]) && self.follows(only, &[], &[Word::Be])
                    })
                && self.has(&[Word::Subjects]);
            let is_predicate = head < place
                && ((head..place).any(|between| {
                    self.is(between, &[Word::Be, Word::Had, Word::Have])
                        && !self.follows(between, &[], &[Word::That, Word::Which])
                }) || !(head..self.items.len()).any(|later| self.is(later, &[Word::Be, Word::Had, Word::Have])));
            // In "of the events that ..., what percent ..." only what follows the question is the part.
            let asking =
                self.find(&[Word::Percent]).filter(|asking| self.is(0, &[Word::Of, Word::Among]) && head < *asking);
            let is_predicate = asking.map_or(is_predicate, |asking| asking < place);
            if is_predicate || head < place && self.frames[index].predicate_from.is_some() {
                self.frames[index].predicate_from.get_or_insert(self.items[place].span.start);
            }
            // "Has not resolved" is the outcome of that name, and not every other outcome.
            let is_unresolved = negation.is_some()
                && matches!(&modifier, Modifier::Filter(_, Logic::Is(Detail::Test(sage_plan::Test { field: sage_plan::Field::Role(Role::Outcome), check: sage_plan::Check::OneOf(values) }))) if values.iter().all(|value| value.to_lowercase().starts_with("recovered") || value.to_lowercase().starts_with("resolved")));
            let (modifier, negation) = if is_unresolved {
                (Modifier::Filter(Vec::new(), Logic::Is(Detail::Quality(Quality::Ongoing))), None)
            } else {
                (modifier, negation)
            };
            let span = self.items[place].span.clone();
            self.frames[index].attached.retain(|one| one.span != span);
            self.frames[index].attached.push(Attached {
                modifier,
                is_negated: negation.is_some() && cancelled.is_none() && !denies_frame,
                joined_by,
                span,
            });
        }
        let mut spent = spent.into_iter();
        self.items.retain(|_| !spent.next().unwrap_or(false));
    }

    /// The frame that a modifier belongs to, opening one if its dataset is implied.
    fn owner(&mut self, place: usize) -> Option<usize> {
        let modifier = self.modifier(place)?.clone();
        let suits =
            |other: &usize| self.frame_at(*other).is_some_and(|index| modifier.suits(self.frames[index].dataset));
        let describes_subject = |other: usize| {
            self.field(other).is_some_and(|field| field.is_subject())
                || matches!(self.part(other), Some(Part::Criterion(_)))
        };
        let is_baseline = modifier == Modifier::Filter(Vec::new(), Logic::Is(Detail::Quality(Quality::Baseline)));
        let is_before_treatment =
            modifier == Modifier::Filter(Vec::new(), Logic::Is(Detail::Quality(Quality::BeforeTreatment)));
        let is_post_baseline = modifier
            == Modifier::Filter(Vec::new(), Logic::Is(Detail::Quality(Quality::PostBaseline)))
            && self.frame_at(place + 1).is_none();
        let is_beside_subject_field = describes_subject(place + 1)
            || self.back(place, &[Word::At]).is_some_and(describes_subject) && self.frame_at(place + 1).is_none();
        let cost = |other: &usize| {
            self.distance(place, *other)
                + if (*other > place) == (modifier.leads() && !self.follows(place, &[], &[Word::At])) { 0 } else { 7 }
                + if is_post_baseline
                    && *other > place
                    && self.frame_at(*other).is_some_and(|index| !self.frames[index].is_findings())
                {
                    20
                } else {
                    0
                }
                + if modifier.is_timing()
                    && !is_before_treatment
                    && self.frame_at(*other).is_some_and(|index| self.frames[index].dataset.topic() == Topic::History)
                {
                    60
                } else {
                    0
                }
        };
        let nearest = (0..self.items.len()).filter(suits).min_by_key(cost);
        let is_earlier =
            is_before_treatment && is_beside_subject_field && (nearest.is_none() || describes_subject(place + 1));
        let is_of_subject_field = is_earlier
            || matches!(modifier, Modifier::Unit(_))
                && nearest.is_none()
                && (self.follows(place, &[], &[Word::In]) || is_beside_subject_field)
            || is_baseline
                && (is_beside_subject_field
                    || nearest.is_none()
                        && self.draft.mode == Mode::New
                        && (0..self.items.len()).any(describes_subject));
        if is_of_subject_field
            || nearest.is_none()
                && modifier == Modifier::Filter(Vec::new(), Logic::Is(Detail::Quality(Quality::AnyTime)))
                && self.previous.is_none()
        {
            self.items[place].part = Part::Used;
            return None;
        }
        if let Some(index) = nearest.and_then(|nearest| self.frame_at(nearest)) {
            return Some(index);
        }
        let earlier = self.previous_dataset().filter(|dataset| modifier.suits(dataset));
        let implied = match &modifier {
            Modifier::Filter(
                _,
                Logic::Is(Detail::Quality(Quality::Observed | Quality::WithImputed | Quality::AnyPosition)),
            ) => None,
            // Two things that are said side by side are of one record, if some dataset has both.
            Modifier::Filter(homes, _) => {
                let is_shared = |name: &&String| matches!(self.part(place + 1), Some(Part::Modifier(Modifier::Filter(next, _))) if next.contains(name));
                homes.iter().find(is_shared).or(homes.first()).and_then(|name| self.dataset(name))
            }
            Modifier::Amount(amount) if matches!(amount.unit, Some(Unit::Measure(_))) && self.has(&[Word::Took]) => {
                self.question.catalog.preferred(Topic::Exposure).filter(|dataset| modifier.suits(dataset))
            }
            Modifier::Side(_) if self.has(&[Word::Records]) => self.question.catalog.preferred(Topic::Labs),
            _ => None,
        };
        if let (Modifier::Amount(amount), true) =
            (&modifier, self.previous.is_some() && self.draft.mode != Mode::Narrow && implied.is_none())
        {
            self.draft.loose_amount = Some(amount.clone());
            self.items[place].part = Part::Used;
            return None;
        }
        let dataset = earlier.or(implied)?;
        // A subject-level flag for a dose change says more than the action taken for an event.
        if matches!(&modifier, Modifier::Filter(_, Logic::Is(Detail::Test(test))) if test.field == sage_plan::Field::Role(Role::Action))
            && earlier.is_none()
        {
            self.out.cost += weights::PARTIAL;
        }
        Some(self.imply_frame(dataset, place, Some(modifier)))
    }

    /// Opens a frame for records that the question only says something of. It stands where that was said.
    pub(super) fn imply_frame(&mut self, dataset: &'a Dataset, place: usize, opener: Option<Modifier>) -> usize {
        let (index, span) = (self.frames.len(), self.items[place].span.clone());
        let mut frame =
            Frame { is_implied: true, has_noun: false, ..Frame::new(dataset, Vec::new(), Junction::Either) };
        self.out.cost += weights::IMPLIED_RECORDS;
        match opener {
            Some(modifier) => {
                frame.attached.push(Attached { modifier, is_negated: false, joined_by: None, span });
                self.items[place].part = Part::Frame(index);
            }
            None => self.items.push(Item { part: Part::Frame(index), span }),
        }
        self.frames.push(frame);
        index
    }
}

impl Frame<'_> {
    /// The modifier that opened an implied frame, which stands in its place.
    fn opened_by(&self, span: &std::ops::Range<usize>) -> Option<Modifier> {
        self.attached.iter().find(|one| self.is_implied && one.span == *span).map(|one| one.modifier.clone())
    }
}
