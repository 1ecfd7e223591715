//! Turns what a step's text gives into the types that its function takes.

use std::{any::type_name, collections::BTreeMap, fmt::Display, str::FromStr, time::Duration};

use candor_core::{
    argument::{Argument, Block},
    fault::Fault,
    locator::Locator,
    pattern::Pattern,
};

use super::{Ctx, Result};

/// An async function or closure that takes a [`Ctx`] and then up to eight [`FromArgument`]s, and returns
/// [`Result<()>`](Result).
#[diagnostic::on_unimplemented(
    note = "write `async |ctx: Ctx, name: String, count: i64| {{ …; Ok(()) }}`, with a type on every parameter"
)]
pub trait StepFunction<Arguments>: Send + Sync + 'static {
    #[doc(hidden)]
    const ARITY: usize;

    #[doc(hidden)]
    fn call(&self, ctx: Ctx, given: Vec<Given>) -> impl Future<Output = Result<()>>;
}

/// A type that a step's function can take. For a type of your own that has `FromStr`, use [`Parsed`].
pub trait FromArgument: Sized {
    #[doc(hidden)]
    fn from_given(given: Given) -> Result<Self>;
}

/// One of a step's arguments; its table or doc string comes last.
pub enum Given {
    Argument(Argument),
    Block(Block),
}

/// An argument read with its type's `FromStr`.
#[derive(Clone, Debug, PartialEq)]
pub struct Parsed<T>(pub T);

/// The table under a step, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Table(pub Vec<Vec<String>>);

impl Table {
    /// Each row after the first, by the names in the first.
    pub fn records(&self) -> Vec<BTreeMap<String, String>> {
        let Some((names, rows)) = self.0.split_first() else { return Vec::new() };
        rows.iter().map(|row| names.iter().cloned().zip(row.iter().cloned()).collect()).collect()
    }
}

macro_rules! step_function {
    ($($argument:ident)*) => {
        impl<F, $($argument: FromArgument),*> StepFunction<($($argument,)*)> for F
        where
            F: AsyncFn(Ctx, $($argument),*) -> Result<()> + Send + Sync + 'static,
        {
            const ARITY: usize = <[&str]>::len(&[$(stringify!($argument)),*]);

            async fn call(&self, ctx: Ctx, given: Vec<Given>) -> Result<()> {
                let _given = &mut given.into_iter();
                self(ctx, $($argument::from_given(_given.next().ok_or_else(too_few)?)?),*).await
            }
        }
    };
}

step_function!();
step_function!(A);
step_function!(A B);
step_function!(A B C);
step_function!(A B C D);
step_function!(A B C D E);
step_function!(A B C D E G);
step_function!(A B C D E G H);
step_function!(A B C D E G H I);

fn too_few() -> Fault {
    Fault::wrong("the step's function takes more arguments than the step gives")
}

impl Given {
    fn mismatch<T>(&self) -> Fault {
        let given = match self {
            Self::Argument(Argument::Element(_)) => "an element",
            Self::Argument(Argument::Regex(_)) => "a regex",
            Self::Argument(Argument::Duration(_)) => "a duration",
            Self::Argument(Argument::Int(_) | Argument::Float(_)) => "a number",
            Self::Argument(Argument::Raw(raw)) if raw.text.is_none() => "nothing, for an optional group",
            Self::Argument(_) => "text",
            Self::Block(Block::Table(_)) => "a table",
            Self::Block(Block::DocString { .. }) => "a doc string",
        };
        Fault::wrong(format!("the step gives {given}, but its function takes {}", short_name::<T>()))
    }

    fn text<T>(self) -> Result<String> {
        let mismatch = self.mismatch::<T>();
        match self {
            Self::Argument(Argument::Text(text) | Argument::Subject(text)) => Ok(text),
            Self::Argument(Argument::Int(number)) => Ok(number.to_string()),
            Self::Argument(Argument::Float(number)) => Ok(number.to_string()),
            Self::Argument(Argument::Raw(raw)) => raw.text.ok_or(mismatch),
            Self::Block(Block::DocString { content, .. }) => Ok(content),
            _ => Err(mismatch),
        }
    }
}

/// Without its module, where that is simple to cut off.
pub fn short_name<T>() -> &'static str {
    let name = type_name::<T>();
    name.rsplit("::").next().filter(|_| !name.contains('<')).unwrap_or(name)
}

impl<T: FromStr<Err: Display>> FromArgument for Parsed<T> {
    fn from_given(given: Given) -> Result<Self> {
        let text = given.text::<T>()?;
        let unreadable = |error| Fault::wrong(format!("{text:?} cannot be read as {}: {error}", short_name::<T>()));
        text.parse().map(Self).map_err(unreadable)
    }
}

/// For an optional group of a regex.
impl<T: FromArgument> FromArgument for Option<T> {
    fn from_given(given: Given) -> Result<Self> {
        match &given {
            Given::Argument(Argument::Raw(raw)) if raw.text.is_none() => Ok(None),
            _ => T::from_given(given).map(Some),
        }
    }
}

macro_rules! parsed {
    ($($type:ty)*) => {$(
        impl FromArgument for $type {
            fn from_given(given: Given) -> Result<Self> {
                Parsed::from_given(given).map(|Parsed(value)| value)
            }
        }
    )*};
}

parsed!(String bool f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! unwrapped {
    ($($type:ty: $given:pat => $value:expr;)*) => {$(
        impl FromArgument for $type {
            fn from_given(given: Given) -> Result<Self> {
                match given {
                    $given => Ok($value),
                    other => Err(other.mismatch::<Self>()),
                }
            }
        }
    )*};
}

unwrapped! {
    Duration: Given::Argument(Argument::Duration(duration)) => duration;
    Locator: Given::Argument(Argument::Element(locator)) => locator;
    Pattern: Given::Argument(Argument::Regex(pattern)) => pattern;
    Table: Given::Block(Block::Table(rows)) => Table(rows);
}
