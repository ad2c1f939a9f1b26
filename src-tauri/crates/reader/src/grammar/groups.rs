//! Breakdowns, rankings and limits on groups: "by arm", "top 5", "in at least 5% of subjects".

use sage_catalog::Role;
use sage_plan::{Among, Field as F, Having, Op as O, Tally};

use crate::chart::{need, rules};
use crate::phrase::{
    Amount as A, Attribute, Form, Junction, Noun, Phrase, Phrase::*, Ranking as Rank, Said, Scale, Slot as S,
    Split as By, Tree,
};
use crate::sense::{Place, Unit as U, Word as W};

fn by_arm(here: &crate::chart::Here, field: F) -> By {
    By::Field(Attribute::new(Place::subject(field), here.words.clone()))
}

fn is_arm(split: &By) -> bool {
    matches!(split, By::Field(field) if field.is_arm())
}

fn numbered(ranking: &Rank, n: f64) -> Option<Phrase> {
    need(ranking.n.is_none() && n >= 1.0 && n.fract() == 0.0)?;
    Some(Ranking(Rank { n: Some(n as u32), ..*ranking }))
}

fn limit(tally: Tally, amount: &A) -> Option<Having> {
    need(amount.upper.is_none() && amount.bound.is_none() && amount.others.is_empty())?;
    Some(Having::new(tally, amount.op.unwrap_or(O::AtLeast), amount.number))
}

fn having(slot: &S) -> Option<(Having, &Option<crate::phrase::Subjects>)> {
    if let S::Having(having, who) = slot { Some((*having, who)) } else { None }
}

rules! { here;
    "over the course of the study" [[Course] [Study]] => Word(W::Trend).costing(-crate::weights::LINK);
    "sex" [(Field field)] => Split(By::Field(field.clone()));
    "reason" [[Why]] => Split(By::Reason);
    "medication" [(Records records)] => {
        let has_kinds = |kind: &crate::phrase::Kind| {
            kind.count.is_none()
                && !kind.is_tested()
                && kind.term().is_none_or(|term| term.is_class)
                && !kind.is_implied()
        };
        need(records.every(has_kinds) && records.one().is_some())?;
        Split(By::Kinds(records.clone())).costing(1)
    };
    "across all rash events" [[By] [All] (Records records)] => Slot(S::Only(Records(records.clone()).into()));
    "post-baseline visit" [(Records records)] => {
        let kind = records.one().filter(|kind| {
            kind.noun == Some(Noun::Visits) && kind.is_implied() && kind.count.is_none() && !kind.traits.is_empty()
        })?;
        let homes = here.catalog.datasets.iter().filter(|own| !own.visits.is_empty()).map(|own| own.name.clone());
        let place = Place { datasets: homes.collect(), field: F::Role(Role::Visit) };
        Split(By::Field(Attribute { of: Some(Tree::One(kind.clone())), ..Attribute::new(place, here.words.clone()) }))
    };
    "completion status" [(State said) [Status]] => Split(By::Whether(Tree::One(said.clone())));
    "completion" [(State said)] => {
        matches!(said, Said::Ending(_)).then(|| Split(By::Whether(Tree::One(said.clone()))).costing(1))?
    };
    "whether they had rash" [[Whether] {Or Not Subjects Those Them} (Condition own)] => {
        Split(By::Whether(own.said.clone()))
    };
    "history of gout" [(Records records)] => {
        need(records.one()?.term().is_some() && records.one()?.home.is_some())?;
        Split(By::Whether(Tree::One(Said::Has(records.clone())))).costing(2)
    };
    "men vs women" [(Subjects who)] => {
        matches!(who.whole().junction(), Some(Junction::List | Junction::Versus))
            .then(|| Split(By::Cohorts(who.whole())))?
    };
    "Zorvex dose" [(Condition arms)] => {
        let named = arms.said.arms().filter(|named| named.len() > 1 && arms.form == Form::Bare)?;
        let each = named.iter().map(|arm| Tree::One(Said::Arms(vec![arm.clone()], None)));
        Split(By::Cohorts(Tree::Joined(Junction::List, each.collect())))
    };
    "dose of Zorvex" [[Dose] [Of] (Split split)] => matches!(split, By::Cohorts(_)).then(|| Split(split.clone()))?;
    "by arm" [[By Each Every] {Each Every Of All} (Split split)] => Grouping(vec![split.clone()]);
    "between the arms" not "in sex" [[Between In Among For] {All Both Different} (Split split)] => {
        is_arm(split).then(|| Grouping(vec![split.clone()]).costing(1))?
    };
    "both arms" [[Both] (Split split)] => is_arm(split).then(|| Grouping(vec![split.clone()]))?;
    "by arm and sex" [(Grouping own) [And Comma Times Or] {And Then Also} (Split split)] => {
        Grouping([own.clone(), vec![split.clone()]].concat()).costing(3 * i32::from(matches!(split, By::Kinds(_))))
    };
    "by arm and by sex" [(Grouping own) [And] {Then Also} (Grouping more)] => {
        Grouping([own.clone(), more.clone()].concat())
    };
    "each dose and placebo" [(Grouping own) [And] {In On For} (Condition arms)] => {
        need(arms.said.arms()?.iter().all(|arm| sage_plan::is_control(arm)))?;
        matches!(own.as_slice(), [By::Cohorts(_)] | [By::Field(_)]).then(|| Grouping(vec![by_arm(here, F::Arm)]))?
    };
    "on each arm" [[To In At For On Among Within Of With From Took] (Grouping own)] => Grouping(own.clone());
    "randomised to each arm" [(word @ Randomized Planned Actual) {Took Treated} (Grouping own)] => {
        need(matches!(own.as_slice(), [only] if is_arm(only)))?;
        Grouping(vec![by_arm(here, F::Role(if word == W::Actual { Role::ActualArm } else { Role::PlannedArm }))])
            .costing(1)
    };
    "over time" [[Trend]] => Grouping(vec![By::Visits]);
    "per subject" [[Each Every] [Subjects]] => Slot(S::PerSubject);
    "for each subject" [[For In By Of Within] (Slot slot)] => (*slot == S::PerSubject).then_some(Slot(S::PerSubject))?;
    "by subject" [[By] [Subjects]] => Slot(S::PerSubject).costing(1);
    "in months" [[In] (Unit unit)] => matches!(unit, U::Time(_)).then(|| Slot(S::InUnit(unit.clone())))?;
    "months" [(Unit unit)] => matches!(unit, U::Time(_)).then(|| Slot(S::InUnit(unit.clone())).costing(2))?;
    "most common" [(word @ MostCommon LeastCommon Most Fewest Highest Lowest Worst)] => {
        let scale = match word {
            W::MostCommon | W::LeastCommon => Scale::Frequency,
            W::Most | W::Fewest => Scale::Number,
            _ => Scale::Size,
        };
        Ranking(Rank { n: None, lowest: matches!(word, W::LeastCommon | W::Fewest | W::Lowest), scale })
    };
    "5 most common" [(Number n) (Ranking ranking)] => numbered(ranking, *n)?;
    "top 5" [(Ranking ranking) (Number n)] => numbered(ranking, *n)?;
    "single most common" [[Single] (Ranking ranking)] => numbered(ranking, 1.0)?;
    "top 5 highest" [(Ranking first) (Ranking second)] => {
        (first.scale == Scale::Frequency && second.n.is_none()).then_some(Ranking(Rank { n: first.n, ..*second }))?
    };
    "had the most" [[Had Have With Be Took Enrolled Occurred In Randomized] {By In} (Ranking ranking)] => {
        Ranking(*ranking)
    };
    "most commonly reported" [(Ranking ranking) [Had Took Occurred]] => Ranking(*ranking);
    "highest number of" [(Ranking ranking) [HowMany]] => {
        (ranking.scale == Scale::Size).then_some(Ranking(Rank { scale: Scale::Number, ..*ranking }))?
    };
    "ranked by events" [[RankedBy By] (Records records)] => {
        (records.one()?.is_bare()
            && records
                .one()?
                .home
                .as_ref()
                .is_none_or(|home| here.catalog.dataset(home).is_some_and(|own| own.parameters.is_empty())))
        .then_some(Slot(S::RankedBy(Tally::Records)).costing(2))?
    };
    "by event count" [[RankedBy By] (Records records) [HowMany]] => {
        records.one()?.is_bare().then_some(Slot(S::RankedBy(Tally::Records)))?
    };
    "by number of subjects" [[RankedBy By] {HowMany Of Total} [Subjects]] => Slot(S::RankedBy(Tally::Subjects));
    "by subject count" [[RankedBy By] {Subjects} [HowMany Rate Percent]] => {
        Slot(S::RankedBy(Tally::Subjects)).costing(1)
    };
    "at least 5%" [(Amount amount)] => {
        (amount.unit == Some(U::Percent) && amount.op.is_some())
            .then_some(Slot(S::Having(limit(Tally::Percent, amount)?, None)).costing(1))?
    };
    "at least 5% of subjects" [(Amount amount) {Of In} (Subjects who)] => {
        let tally = if amount.unit == Some(U::Percent) {
            Tally::Percent
        } else {
            amount.op.filter(|_| amount.unit.is_none()).map(|_| Tally::Subjects)?
        };
        Slot(S::Having(limit(tally, amount)?, Some(who.clone()))).costing(amount.is_exact())
    };
    "rate of at least 5%" [[Rate Percent] {Of Be} (Slot slot)] => {
        having(slot).filter(|(own, _)| own.tally == Tally::Percent).map(|_| Slot(slot.clone()))?
    };
    "in at least 5%" [[In By With Had Have Occurred At For Enrolled Randomized Took That Be] (Slot slot)] => {
        having(slot).map(|_| Slot(slot.clone()))?
    };
    "at least 5% in any arm" [(Slot slot) {In Of For Subjects} (word @ Any Either Every All Both) (Field field)] => {
        let (own, who) = having(slot).filter(|_| field.is_arm())?;
        let among = if matches!(word, W::Any | W::Either) { Among::AnyArm } else { Among::EveryArm };
        Slot(S::Having(Having { among, ..own }, who.clone()))
    };
    "by number of events" [[RankedBy By] {Total} [HowMany] {Of} (Records records)] => {
        records.one()?.is_bare().then_some(Slot(S::RankedBy(Tally::Records)))?
    };
    "arm-wise" [(Split split) [Wise]] => Grouping(vec![split.clone()]);
    "by labs" [[By] (Records records)] => {
        let home = here.catalog.dataset(records.one().filter(|kind| kind.is_bare())?.home.as_ref()?)?;
        [sage_catalog::Topic::Labs, sage_catalog::Topic::History]
            .contains(&home.topic())
            .then(|| Records(records.clone()))?
    };
    "by age group (<65, >=65)" [[By Each] (Condition own)] => {
        let Said::Fact(sage_plan::Logic::Is(sage_plan::Fact::Test(sage_plan::Test {
            field,
            check: sage_plan::Check::OneOf(values),
        }))) = own.said.one()?
        else {
            return None;
        };
        let field = Attribute::new(Place::subject(field.clone()), here.words.clone());
        (field.column(here.catalog)?.distinct == values.len() as u64).then(|| Grouping(vec![By::Field(field)]))?
    };
}
