//! Mutation testing: what a mutant is, how it is tried, what became of it, and the score.

pub mod choice;
pub mod judge;
pub mod plan;
pub mod result;
