//! A place in a script where a mutant can stand, or that must be adjusted for one.

use candor_core::mutation::result::Operator;
use oxc_span::Span;

use crate::signature::Signature;

pub struct Site {
    pub span: Span,
    pub form: Form,
    pub variants: Vec<Variant>,
    pub signature: Signature,
    pub changes: Vec<Change>,
    /// Where the body of the function around it begins.
    pub function: Option<u32>,
    /// It is the whole of a variable's first value.
    pub is_initial: bool,
    /// The variants that can be switched on, each with the id of its mutant.
    pub switches: Vec<(usize, String)>,
}

pub struct Variant {
    /// What takes the place of the value or the operator.
    pub code: String,
    /// An expression that is true only where the variant would change nothing.
    pub proof: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// An expression that is not evaluated under a mutant.
    Value,
    /// Holds the place of the operator.
    Binary(Span),
    Logical(Span),
    Not,
    /// The first statement of a function.
    Entry,
    LoopBody,
    /// A statement or class field that a line break may begin or end.
    Statement,
}

/// The edit to the source that a variant stands for.
pub struct Change {
    pub variant: usize,
    pub operator: Operator,
    pub description: String,
    pub span: Span,
    pub replacement: String,
}

impl Site {
    pub fn new(span: Span, form: Form, signature: Signature) -> Self {
        Self {
            span,
            form,
            variants: vec![],
            signature,
            changes: vec![],
            function: None,
            is_initial: false,
            switches: vec![],
        }
    }

    pub fn variant(mut self, code: impl Into<String>) -> Self {
        self.variants.push(Variant { code: code.into(), proof: None });
        self
    }

    /// Gives the last variant its proof.
    pub fn harmless_if(mut self, proof: Option<String>) -> Self {
        self.variants.last_mut().expect("a variant comes first").proof = proof;
        self
    }

    /// Says what the last variant stands for.
    pub fn change(mut self, operator: Operator, description: impl Into<String>, span: Span, replacement: &str) -> Self {
        let (variant, description) = (self.variants.len() - 1, description.into());
        self.changes.push(Change { variant, operator, description, span, replacement: replacement.to_owned() });
        self
    }
}
