//! Transit over JSON, to and from plain JSON. A keyword is a string with its colon; a tagged value is what it wraps.

use serde_json::{Map, Value, json};

const MAP: &str = "^ ";
const CACHE_BASE: usize = 44;
const CACHE_SIZE: usize = CACHE_BASE * CACHE_BASE;
/// A reference of two bytes can stand for a long string.
const MAX_EXPANSION: usize = 64 << 20;

/// `serde_json` bounds the nesting.
pub fn read(text: &str) -> Result<Value, String> {
    let encoded = serde_json::from_str(text).map_err(|error| error.to_string())?;
    Reader { cache: Vec::new(), expanded: 0 }.value(encoded)
}

/// Writers need not cache.
pub fn write(value: &Value) -> Value {
    match value {
        Value::String(text) if text.starts_with([':', '~', '^', '`']) => json!(format!("~{text}")),
        Value::Array(items) => items.iter().map(write).collect(),
        Value::Object(map) => {
            let entries = map.iter().flat_map(|(key, value)| [write(&json!(key)), write(value)]);
            [json!(MAP)].into_iter().chain(entries).collect()
        }
        other => other.clone(),
    }
}

struct Reader {
    cache: Vec<String>,
    expanded: usize,
}

impl Reader {
    fn value(&mut self, encoded: Value) -> Result<Value, String> {
        match encoded {
            Value::String(text) => Ok(scalar(&self.resolve(text, false)?)),
            Value::Array(items) if items.first().is_some_and(|first| first == MAP) => {
                self.map(items.into_iter().skip(1))
            }
            Value::Array(items) => self.sequence(items),
            Value::Object(map) => self.map(map.into_iter().flat_map(|(key, value)| [key.into(), value])),
            other => Ok(other),
        }
    }

    fn map(&mut self, mut items: impl Iterator<Item = Value>) -> Result<Value, String> {
        let mut map = Map::new();
        while let Some(key) = items.next() {
            let (Value::String(key), Some(value)) = (key, items.next()) else {
                return Err("a map is not made of keys and values".to_owned());
            };
            let key = as_key(scalar(&self.resolve(key, true)?));
            map.insert(key, self.value(value)?);
        }
        Ok(map.into())
    }

    fn sequence(&mut self, items: Vec<Value>) -> Result<Value, String> {
        let (mut items, mut read) = (items.into_iter(), Vec::new());
        match items.next() {
            Some(Value::String(first)) => {
                let first = self.resolve(first, false)?;
                if let Some(tag) = first.strip_prefix("~#") {
                    return Ok(untagged(tag, self.value(items.next().unwrap_or_default())?));
                }
                read.push(scalar(&first));
            }
            Some(first) => read.push(self.value(first)?),
            None => {}
        }
        for item in items {
            read.push(self.value(item)?);
        }
        Ok(read.into())
    }

    /// Follows a reference into the cache, or puts the text there if the writer did.
    fn resolve(&mut self, text: String, is_key: bool) -> Result<String, String> {
        if let Some(digits) = text.strip_prefix('^') {
            let add = |index: usize, digit: u8| Some(index * CACHE_BASE + usize::from(digit.checked_sub(b'0')?));
            let index = (1..=2).contains(&digits.len()).then(|| digits.bytes().try_fold(0, add)).flatten();
            let cached = index.and_then(|index| self.cache.get(index)).ok_or("a reference leads nowhere")?;
            self.expanded += cached.len();
            return if self.expanded > MAX_EXPANSION { Err("it is too large".to_owned()) } else { Ok(cached.clone()) };
        }
        // Writers measure in UTF-16.
        let is_long = text.encode_utf16().nth(3).is_some();
        if is_long && (is_key || matches!(text.get(..2), Some("~:" | "~$" | "~#"))) {
            if self.cache.len() == CACHE_SIZE {
                self.cache.clear();
            }
            self.cache.push(text.clone());
        }
        Ok(text)
    }
}

fn scalar(text: &str) -> Value {
    let Some(escaped) = text.strip_prefix('~') else { return text.into() };
    match escaped.split_at_checked(1) {
        Some((":" | "~" | "^" | "`", _)) | None => escaped.into(),
        Some(("_", _)) => Value::Null,
        Some(("?", truth)) => (truth == "t").into(),
        Some(("i" | "m" | "d" | "n" | "f", digits)) => digits.parse().map_or_else(|_| digits.into(), Value::Number),
        Some((_, rest)) => rest.into(),
    }
}

fn untagged(tag: &str, inner: Value) -> Value {
    match inner {
        Value::Array(items) if tag == "cmap" => pairs(items),
        other => other,
    }
}

/// A map from keys and values in turn. Those whose key is a collection are left out: nothing here reads one.
pub fn pairs(items: Vec<Value>) -> Value {
    let mut items = items.into_iter();
    let entries = std::iter::from_fn(|| Some((items.next()?, items.next()?)));
    entries.filter(|(key, _)| !key.is_array() && !key.is_object()).map(|(key, value)| (as_key(key), value)).collect()
}

fn as_key(key: Value) -> String {
    if let Value::String(text) = key { text } else { key.to_string() }
}
