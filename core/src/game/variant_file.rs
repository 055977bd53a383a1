//! The TOML of a variant file, as plain values that know their places in the text.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Where in the file, and what is wrong.
pub(super) type Fault = (Range<usize>, String);

type Text = Spanned<String>;
type Item<'a> = Spanned<DeValue<'a>>;

pub(super) struct File {
    /// Names and coordinates, in the file's order.
    pub points: Spanned<Vec<(Text, [f64; 2])>>,
    pub mills: Vec<Text>,
    pub lines: Vec<Text>,
    /// Keys, and values as people type them after `KEY=`.
    pub rules: Vec<(Text, String)>,
}

impl File {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let file = DeTable::parse(text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let cause = match (error.message(), text.get(span.clone())) {
                ("duplicate key", Some(key)) => format!("{key:?} is defined twice"),
                (message, _) => message.to_owned(),
            };
            (span, cause)
        })?;
        let fields = ["points", "mills", "lines", "rules"];
        if let Some(key) = file.get_ref().keys().find(|key| !fields.contains(&&**key.get_ref())) {
            let known = fields.join(", ");
            return Err((key.span(), format!("unknown field `{key}`; the fields are {known}")));
        }
        let optional = |field: &str| file.get_ref().get(field);
        let required = |field| {
            optional(field).ok_or_else(|| (file.span(), format!("missing field `{field}`")))
        };
        let points = required("points")?;
        let mut sites = entries(points, coordinates)?;
        sites.sort_by_key(|(name, _)| name.span().start);
        let rules = optional("rules").map(|rules| entries(rules, |value| Ok(typed(value))));
        Ok(Self {
            points: Spanned::new(points.span(), sites),
            mills: texts(required("mills")?)?,
            lines: optional("lines").map(texts).transpose()?.unwrap_or_default(),
            rules: rules.transpose()?.unwrap_or_default(),
        })
    }
}

fn expected(wanted: &str, item: &Item<'_>) -> Fault {
    (item.span(), format!("expected {wanted}"))
}

fn entries<T>(
    item: &Item<'_>,
    read: impl Fn(&Item<'_>) -> Result<T, Fault>,
) -> Result<Vec<(Text, T)>, Fault> {
    let table = item.get_ref().as_table().ok_or_else(|| expected("a table", item))?;
    let entry = |(key, value): (&Spanned<_>, _)| {
        Ok((Spanned::new(key.span(), format!("{key}")), read(value)?))
    };
    table.iter().map(entry).collect()
}

fn texts(item: &Item<'_>) -> Result<Vec<Text>, Fault> {
    let list = item.get_ref().as_array().ok_or_else(|| expected("a list in [ and ]", item))?;
    let text = |item: &Item<'_>| match item.get_ref().as_str() {
        Some(text) => Ok(Spanned::new(item.span(), text.to_owned())),
        None => Err(expected(r#"points in quotes, as in "a1 d1 g1""#, item)),
    };
    list.iter().map(text).collect()
}

fn coordinates(item: &Item<'_>) -> Result<[f64; 2], Fault> {
    let number = |item: &Item<'_>| match item.get_ref() {
        DeValue::Integer(_) | DeValue::Float(_) => typed(item).parse().ok(),
        _ => None,
    };
    let pair = match item.get_ref().as_array().map(|list| &list[..]) {
        Some([x, y]) => number(x).zip(number(y)),
        _ => None,
    };
    pair.map(Into::into).ok_or_else(|| expected("two coordinates, as in [1, 7]", item))
}

/// A value without TOML's marks: `[9, 8]` is `9,8`.
fn typed(item: &Item<'_>) -> String {
    match item.get_ref() {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.to_string(), |number| number.to_string()),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(switch) => switch.to_string(),
        DeValue::Array(list) => list.iter().map(typed).collect::<Vec<_>>().join(","),
        other => other.type_str().to_owned(),
    }
}
