//! Mutants that make the same program, so that one verdict serves both.

use std::collections::HashMap;

use candor_core::{
    mutation::result::{Mutant, Operator},
    result::Source,
};

/// Pairs of positions: a function that is emptied, and the removal of its only call or its only return value.
/// `mutants` are in the order of their places.
pub fn twins(mutants: &[&Mutant], sources: &[Source]) -> Vec<(usize, usize)> {
    let texts: HashMap<_, _> = sources.iter().map(|it| (&it.file, &it.text)).collect();
    let twin_of = |index: usize| {
        let body = mutants[index].edit.as_ref().filter(|it| it.replacement == "{}")?;
        let text = texts.get(&body.file)?;
        let statement = text.get(body.start + 1..body.end - 1)?.trim_start();
        let (operator, value) = match statement.strip_prefix("return ") {
            Some(value) => (Operator::ReturnValue, value.trim_start()),
            None => (Operator::RemovedCall, statement),
        };
        let start = body.end - 1 - value.len();
        let end = start + value.trim_end().trim_end_matches(';').len();
        let later = mutants.iter().enumerate().skip(index + 1).map_while(|(at, it)| Some((at, it, it.edit.as_ref()?)));
        let mut near = later.take_while(|(_, _, edit)| edit.file == body.file && edit.start <= start);
        let found = near.find(|(_, it, edit)| it.operator == operator && (edit.start, edit.end) == (start, end));
        found.map(|(at, ..)| (index, at))
    };
    (0..mutants.len())
        .filter(|&index| mutants[index].operator == Operator::EmptiedFunction)
        .filter_map(twin_of)
        .collect()
}
