//! The engine as a reviewer meets it: small invented studies, imported for real and asked in English.

mod conversation;
mod lessons;
mod notation;
mod offers;
mod paraphrases;
mod plans;
mod random;
mod renaming;
mod review;
mod rounds;
mod rules;
mod shapes;
mod support;
