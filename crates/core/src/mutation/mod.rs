//! Mutation testing: what a mutant is, what became of it, and the score.

pub mod result;
