//! Readings, plans, the clinical defaults between them, and SQL and English from a plan.
//!
//! A reader emits a [`Reading`], which says only what the question said. [`bind`] applies the clinical defaults and
//! gives a [`Plan`] of real columns. [`sql`] writes a plan down and makes no clinical decision.

pub mod algebra;
mod analysis;
mod bind;
pub mod english;
pub mod notation;
mod reading;
pub mod sql;
pub mod standard;

pub use algebra::Plan;
pub use analysis::{Analysis, Method, Standard, Variant};
pub use bind::{
    Alternative, Assumption, Binding, CONTROL, Caveat, Choice, Effect, UNNAMED_ACTIVE, UNNAMED_CONTROL, Unbound, arms,
    bind, can_add_up_doses, control_arm, control_choice, exits, is_control, is_placebo, populations, sibling_labs,
    single_doses, stratification_factors,
};
pub use reading::*;
