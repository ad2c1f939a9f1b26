//! The shapes that sponsors' data take. Each study is small enough to work its answers out by eye.

mod events;
mod grain;
mod periods;
mod public;
mod reshaped;
mod results;
mod subjects;

use crate::support::Table;

const FOUR_SUBJECTS: Table = (
    "adsl",
    "USUBJID, TRT01P,  TRT01A,  SAFFL, ITTFL, TRTSDT,     TRTEDT
     01,      Placebo, Placebo, Y,     Y,     2024-03-10, 2024-06-17
     02,      Placebo, Placebo, Y,     Y,     2024-03-10, 2024-06-17
     03,      Zorvex,  Zorvex,  Y,     Y,     2024-03-10, 2024-06-17
     04,      Zorvex,  Zorvex,  Y,     Y,     2024-03-10, 2024-06-17",
);
