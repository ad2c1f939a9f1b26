//! Sorts a question's phrases into slots.

use sage_catalog::Catalog;
use sage_plan::{ArmBasis, Field, Having, Method, Standard, Statistic, Tally};

use super::Piece;
use crate::chart::need;
use crate::phrase::*;
use crate::sense::{Unit, Word};

/// Where a clause stood, which decides whether it narrows the denominator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// "Among women".
    Scope,
    /// Said of the subjects before any verb.
    Describes,
    Predicate,
    /// Records that stand by themselves: "nausea by arm".
    Named,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub said: Conditions,
    pub standing: Standing,
}

impl Clause {
    pub fn records(&self) -> Option<&Records> {
        if let Said::Has(records) = self.said.one()? { Some(records) } else { None }
    }

    pub fn named(&self) -> Option<&Records> {
        self.records().filter(|_| self.standing == Standing::Named)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Asked {
    #[default]
    Unsaid,
    Subjects,
    Records,
    /// The values of a field.
    Values(Box<Attribute>),
}

/// Each is taken out as it is used, and a question with any left over was not understood.
#[derive(Clone, Default)]
pub struct Slots {
    pub askers: Vec<Asker>,
    pub asked: Asked,
    pub is_distinct: bool,
    pub lists_subjects: bool,
    /// Whether it is "how many" that asks for the values of a field.
    pub counts_values: bool,
    pub counts_records: bool,
    pub clauses: Vec<Clause>,
    pub fields: Vec<Attribute>,
    pub splits: Vec<Split>,
    /// Traits with no records beside them, and whether each follows a verb.
    pub loose: Vec<(Traits, bool)>,
    pub amount: Option<Amount>,
    pub statistics: Vec<Statistic>,
    pub ranking: Option<Ranking>,
    /// The number in "which 3 sites".
    size: Option<u32>,
    pub ranked_by: Option<Tally>,
    pub having: Option<Having>,
    pub against: Option<Conditions>,
    needs_comparison: bool,
    /// What a claim asks for, if nothing else does.
    claimed_asker: Option<Asker>,
    pub control: Option<Conditions>,
    pub pooled: Option<Vec<String>>,
    pub basis: Option<ArmBasis>,
    pub is_per_subject: bool,
    pub counting: Option<sage_plan::Unit>,
    pub unit: Option<Unit>,
    pub methods: Vec<Method>,
    pub variants: Vec<sage_plan::Variant>,
    pub level: Option<f64>,
    pub covariates: Option<Vec<Covariate>>,
    pub strata: Option<Vec<Covariate>>,
    pub censoring: Option<(sage_plan::Exit, f64)>,
    pub origin: Option<sage_catalog::Role>,
    pub standard: Option<Standard>,
    pub released: Vec<Field>,
    pub claims: Vec<f64>,
    pub idle: Vec<Idle>,
    pub cues: Vec<Word>,
    /// Whether a pronoun stands for nothing earlier in the question.
    pub has_pronoun: bool,
    pub cost: i32,
}

fn fill<T: Clone + PartialEq>(slot: &mut Option<T>, value: &T) -> Option<()> {
    need(slot.replace(value.clone()).is_none_or(|earlier| earlier == *value))
}

impl Slots {
    pub fn gather(pieces: &[Piece], catalog: &Catalog) -> Option<Self> {
        let mut slots = Self::default();
        for (place, piece) in pieces.iter().enumerate() {
            let is_joined = place > 0 && matches!(pieces[place - 1].phrase, Phrase::Word(Word::And | Word::But));
            // Straight after "subjects", "who" asks nothing.
            need(
                place == 0
                    || piece.opener != Some(Word::Who)
                    || pieces[place - 1].closer != Some(Word::Subjects)
                    || slots.askers.len() == 1,
            )?;
            slots.add(piece.phrase, is_joined)?;
            // "How many events is that?"
            slots.has_pronoun |= *piece.phrase == Phrase::Word(Word::It)
                && !slots.clauses.is_empty()
                && slots.clauses.iter().all(|own| own.named().is_some_and(|own| own.every(Kind::is_bare)));
        }
        let is_size = |amount: &mut Amount| amount.is_bare() && slots.ranking.is_some_and(|own| own.n.is_none());
        if let Some(n) = slots.size.or_else(|| Some(slots.amount.take_if(is_size)?.number as u32)) {
            need(slots.ranking.as_mut()?.n.replace(n).is_none())?;
        }
        need(
            !slots.needs_comparison
                || !slots.methods.is_empty()
                || slots.covariates.is_some()
                || !slots.variants.is_empty()
                || slots.has(&[Word::Compare, Word::Commoner]),
        )?;
        need(slots.claims.is_empty() || slots.ranking.is_none())?;
        if let Some(asker) = slots.claimed_asker {
            slots.askers.retain(|own| *own != Asker::What);
            slots.askers.extend((!slots.lists_subjects && !slots.is_counting()).then_some(asker));
        }
        // "In both sexes? Give it for each" splits by what it seemed to lift.
        if slots.has(&[Word::Each]) && !slots.methods.is_empty() {
            let split = |field| Split::Field(Attribute::new(crate::sense::Place::subject(field), 0..0));
            slots.splits.extend(slots.released.drain(..).map(split));
        }
        slots.take_those_with_a_result(catalog);
        // A correlation may be of one test at two times.
        if !slots.methods.iter().any(|own| own.correlates()) {
            slots.merge_nouns(catalog);
        }
        Some(slots)
    }

    pub fn asks(&self, askers: &[Asker]) -> bool {
        self.askers.iter().any(|own| askers.contains(own))
    }

    pub fn is_counting(&self) -> bool {
        self.asks(&[Asker::HowMany, Asker::Percent, Asker::Rate])
    }

    pub fn has(&self, words: &[Word]) -> bool {
        self.cues.iter().any(|own| words.contains(own))
    }

    pub fn take(&mut self, words: &[Word]) -> bool {
        let had = self.has(words);
        self.cues.retain(|own| !words.contains(own));
        had
    }

    pub(super) fn clause(&mut self, said: Conditions, standing: Standing) {
        self.clauses.push(Clause { said, standing });
    }

    pub(super) fn name(&mut self, records: &Records) {
        self.clause(Tree::One(Said::Has(records.clone())), Standing::Named);
    }

    fn has_predicate(&self) -> bool {
        self.clauses.iter().any(|clause| clause.standing == Standing::Predicate)
    }

    fn condition(&mut self, own: &Condition, is_joined: bool) {
        let standing = match own.form {
            Form::Scope => Standing::Scope,
            Form::Verb => Standing::Predicate,
            _ if self.has_predicate() && !own.said.describes() => Standing::Predicate,
            _ => Standing::Describes,
        };
        // In "felt dizzy and later fell", the first term is a verb too.
        let is_verb = |last: &&mut Clause| {
            is_joined
                && own.form == Form::Verb
                && self.asked != Asked::Records
                && last.named().is_some_and(|own| own.every(|kind| kind.term().is_some()))
        };
        self.clauses.last_mut().filter(is_verb).into_iter().for_each(|last| last.standing = Standing::Predicate);
        // In "subjects taking warfarin had rash", only the last verb is the question's.
        if own.form == Form::Verb && !is_joined && !own.said.describes() {
            let earlier = self.clauses.iter_mut().filter(|clause| clause.standing == Standing::Predicate);
            earlier.for_each(|clause| clause.standing = Standing::Describes);
        }
        // "What percent of the responders had ..." names its subjects by their records.
        if let [first] = &mut self.clauses[..]
            && own.form == Form::Verb
            && self.askers == [Asker::Percent]
            && first.named().is_some_and(|own| own.every(|kind| kind.noun.is_none()))
        {
            (first.standing, self.asked) = (Standing::Describes, Asked::Subjects);
        }
        for (place, part) in own.said.split(&[Junction::And]).into_iter().enumerate() {
            let is_setting = place > 0 && standing == Standing::Predicate && part.arms().is_some();
            self.clause(part.clone(), if is_setting { Standing::Scope } else { standing });
        }
    }

    fn subjects(&mut self, who: &Subjects) {
        self.has_pronoun |=
            who.is_pronoun && self.clauses.iter().all(|own| own.named().is_some_and(|own| own.every(Kind::is_bare)));
        for own in &who.described {
            let standing = if own.form == Form::Scope { Standing::Scope } else { Standing::Describes };
            own.said.split(&[Junction::And]).into_iter().for_each(|part| self.clause(part.clone(), standing));
        }
    }

    fn attribute(&mut self, field: &Attribute) -> Attribute {
        field.of.iter().for_each(|records| self.name(records));
        Attribute { of: None, ..field.clone() }
    }

    fn head(&mut self, head: &Head) -> Asked {
        match head {
            Head::Subjects(who) => {
                self.subjects(who);
                if who.is_pronoun && !who.has_noun { Asked::Unsaid } else { Asked::Subjects }
            }
            Head::Records(records) => {
                self.name(records);
                let is_of_subjects = |kind: &Kind| kind.noun.is_none() && (kind.is_tested() || kind.name.is_none());
                if records.any(is_of_subjects) || records.any(|kind| kind.count.is_some()) {
                    Asked::Unsaid
                } else {
                    Asked::Records
                }
            }
            Head::Field(field) if field.plays(&[sage_catalog::Role::SubjectId]) => {
                self.is_distinct = false;
                Asked::Subjects
            }
            Head::Field(field) => {
                let field = self.attribute(field);
                self.fields.push(field.clone());
                Asked::Values(field.into())
            }
            Head::Numbered(n, head) => {
                self.size = Some(*n);
                self.head(head)
            }
            Head::Distinct(head) => {
                self.is_distinct = true;
                self.head(head)
            }
        }
    }

    /// "How many" says what the question is about, where "what" and "show" only open it.
    fn ask(&mut self, asker: Asker, head: Option<&Head>) {
        let asked = head.map(|head| self.head(head)).unwrap_or_default();
        self.counts_values |= asker == Asker::HowMany && matches!(asked, Asked::Values(_));
        self.counts_records |= asker == Asker::HowMany && asked == Asked::Records;
        let is_opening = |own: &Asker| matches!(own, Asker::Show | Asker::What | Asker::Exists | Asker::List);
        let takes_over = self.askers.iter().all(is_opening) && !is_opening(&asker) && asked != Asked::Unsaid;
        if self.asked == Asked::Unsaid || takes_over && !matches!(self.asked, Asked::Values(_)) {
            self.asked = asked;
        } else if asker == Asker::HowMany && asked == Asked::Records && self.asked == Asked::Subjects {
            self.counting = Some(sage_plan::Unit::Records);
        }
        self.lists_subjects |= matches!((asker, head), (Asker::Which | Asker::List, Some(Head::Subjects(_))));
        self.askers.push(asker);
    }

    fn add(&mut self, phrase: &Phrase, is_joined: bool) -> Option<()> {
        match phrase {
            Phrase::Word(word) => {
                self.has_pronoun |=
                    matches!(word, Word::Their | Word::It) && self.clauses.is_empty() && self.asked != Asked::Subjects;
                self.cues.push(*word);
            }
            Phrase::Subjects(who) => self.subjects(who),
            Phrase::Condition(own) => self.condition(own, is_joined),
            Phrase::Records(records) => self.name(records),
            Phrase::Trait(traits) => self.loose.push((traits.clone(), false)),
            Phrase::Amount(amount) => fill(&mut self.amount, amount)?,
            Phrase::Field(field) => {
                let field = self.attribute(field);
                self.fields.push(field);
            }
            Phrase::Statistics(statistics) => self.statistics.extend(statistics),
            Phrase::Ranking(ranking) => self.rank(*ranking)?,
            Phrase::Grouping(splits) => splits.iter().for_each(|split| self.split(split)),
            Phrase::Slot(slot) => self.slot(slot)?,
            _ => return None,
        }
        Some(())
    }

    /// "Most frequent ..., top 4" is one ranking, and "youngest and oldest" is a range.
    fn rank(&mut self, own: Ranking) -> Option<()> {
        match self.ranking.replace(own) {
            Some(earlier) if earlier.lowest != own.lowest => {
                need(earlier.scale == Scale::Size && own.scale == Scale::Size)?;
                self.statistics.extend([Statistic::Min, Statistic::Max]);
                self.ranking = None;
            }
            Some(earlier) => {
                need(earlier.n.is_none() || own.n.is_none())?;
                let scale = if own.scale == Scale::Frequency { earlier.scale } else { own.scale };
                self.ranking = Some(Ranking { n: earlier.n.or(own.n), scale, ..own });
            }
            None => {}
        }
        Some(())
    }

    fn split(&mut self, split: &Split) {
        match split {
            Split::Cohorts(cohorts) => self.clause(cohorts.clone(), Standing::Scope),
            Split::Field(field) => {
                let field = self.attribute(field);
                self.splits.push(Split::Field(field));
            }
            Split::Kinds(records) => {
                self.name(records);
                self.splits.push(split.clone());
            }
            other => self.splits.push(other.clone()),
        }
    }

    fn slot(&mut self, slot: &Slot) -> Option<()> {
        match slot {
            Slot::Ask(asker, head) => self.ask(*asker, head.as_ref()),
            Slot::Predicate(traits) => self.loose.push((traits.clone(), true)),
            Slot::Having(having, who) => {
                fill(&mut self.having, having)?;
                who.iter().for_each(|who| self.subjects(who));
            }
            Slot::RankedBy(tally) => fill(&mut self.ranked_by, tally)?,
            Slot::Against(other) => fill(&mut self.against, other)?,
            Slot::Reference(arms) => {
                fill(&mut self.against, arms)?;
                self.needs_comparison = true;
            }
            Slot::Control(arms) => fill(&mut self.control, arms)?,
            Slot::Pooled(arms) => fill(&mut self.pooled, arms)?,
            Slot::Basis(basis) => fill(&mut self.basis, basis)?,
            Slot::Only(phrase) => self.add(phrase, false)?,
            Slot::PerSubject => self.is_per_subject = true,
            Slot::Counting(unit) => fill(&mut self.counting, unit)?,
            Slot::InUnit(unit) => fill(&mut self.unit, unit)?,
            Slot::Method(method) => self.methods.push(*method),
            Slot::Variant(variant, level) => {
                self.variants.push(*variant);
                level.iter().try_for_each(|level| fill(&mut self.level, level))?;
            }
            Slot::Level(level) => {
                fill(&mut self.level, level)?;
                self.methods.push(Method::Interval);
            }
            Slot::Strata(strata) => self.strata.get_or_insert_default().extend(strata.iter().cloned()),
            Slot::Censored(exit, days) => fill(&mut self.censoring, &(*exit, *days))?,
            Slot::Adjusted(covariates) => self.covariates.get_or_insert_default().extend(covariates.iter().cloned()),
            Slot::Added(covariates) => {
                self.cues.push(Word::Including);
                self.slot(&Slot::Adjusted(covariates.clone()))?;
            }
            Slot::Origin(role) => fill(&mut self.origin, role)?,
            Slot::Assessed(visit) => {
                self.cues.push(Word::Assessed);
                self.loose.extend(visit.clone().map(|visit| (visit, false)));
            }
            Slot::Standard(standard) => fill(&mut self.standard, standard)?,
            Slot::Release(field) => self.released.extend(field.clone()),
            Slot::Claim(amount, head) => {
                self.claims.push(amount.number);
                let asker = if amount.unit == Some(Unit::Percent) { Asker::Percent } else { Asker::HowMany };
                head.iter().for_each(|head| self.ask(Asker::What, Some(head)));
                self.claimed_asker = head.as_ref().map(|_| asker);
            }
            Slot::Idle(Idle::Rejected(Some(unit))) => {
                let is_records = *unit == sage_plan::Unit::Subjects;
                fill(
                    &mut self.counting,
                    &if is_records { sage_plan::Unit::Records } else { sage_plan::Unit::Subjects },
                )?;
            }
            Slot::Idle(idle) => self.idle.push(idle.clone()),
            Slot::Aside(_) | Slot::Skipped => {}
            Slot::Absent(_) | Slot::Beyond | Slot::Unobserved(_) => return None,
        }
        Some(())
    }
}
