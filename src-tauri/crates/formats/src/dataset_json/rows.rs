//! Streams Dataset-JSON rows into columns without building a tree.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::table::{Rows, Values};
use crate::{FieldType, FormatError};

pub struct Target<'a> {
    pub rows: Rows<'a>,
    /// Leading cells of each row that are not data.
    pub skipped: usize,
    pub stated_rows: Option<u64>,
    /// Our own reason for stopping, which serde's error cannot carry.
    pub failure: Option<FormatError>,
}

impl Target<'_> {
    pub fn explain(&mut self, outcome: Result<(), FormatError>) -> Result<(), FormatError> {
        match (self.failure.take(), outcome) {
            (Some(failure), _) => Err(failure),
            (None, Err(FormatError::Damaged(cause))) => {
                Err(FormatError::Damaged(format!("in row {}, {cause}", self.rows.count + 1)))
            }
            (None, outcome) => outcome,
        }
    }

    fn keep<E: Error>(&mut self, outcome: Result<(), FormatError>) -> Result<(), E> {
        outcome.map_err(|failure| {
            self.failure = Some(failure);
            E::custom("stopped")
        })
    }
}

/// An object that holds the rows, at its top or further down.
pub struct Document<'t, 'a>(pub &'t mut Target<'a>);
/// Version 1.0's datasets, by identifier.
struct Groups<'t, 'a>(&'t mut Target<'a>);
struct RowList<'t, 'a>(&'t mut Target<'a>);
pub struct Row<'t, 'a>(pub &'t mut Target<'a>);
struct Cell<'t>(&'t mut Values);

macro_rules! seed {
    ($($seed:ty),*) => {$(
        impl<'de> DeserializeSeed<'de> for $seed {
            type Value = <Self as Visitor<'de>>::Value;

            fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
                deserializer.deserialize_any(self)
            }
        }
    )*};
}
seed!(Document<'_, '_>, Groups<'_, '_>, RowList<'_, '_>, Row<'_, '_>, Cell<'_>);

impl<'de> Visitor<'de> for Document<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a dataset")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "rows" | "itemData" => map.next_value_seed(RowList(self.0))?,
                "clinicalData" | "referenceData" => map.next_value_seed(Document(self.0))?,
                "itemGroupData" => map.next_value_seed(Groups(self.0))?,
                _ => map.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for Groups<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("datasets by identifier")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_key::<IgnoredAny>()?.is_some() {
            map.next_value_seed(Document(self.0))?;
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for RowList<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<(), A::Error> {
        while rows.next_element_seed(Row(self.0))?.is_some() {}
        Ok(())
    }
}

impl<'de> Visitor<'de> for Row<'_, '_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a row with one value for each column")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<(), A::Error> {
        for _ in 0..self.0.skipped {
            cells.next_element::<IgnoredAny>()?;
        }
        for index in 0..self.0.rows.columns.len() {
            let pushed = cells.next_element_seed(Cell(&mut self.0.rows.columns[index]))?;
            self.0.keep(pushed.ok_or_else(|| A::Error::custom("there are fewer values than columns"))?)?;
        }
        if cells.next_element::<IgnoredAny>()?.is_some() {
            return Err(A::Error::custom("there are more values than columns"));
        }
        let done = self.0.stated_rows.map_or(0.0, |stated| self.0.rows.count as f64 / stated.max(1) as f64);
        let advanced = self.0.rows.advance(1, done);
        self.0.keep(advanced)
    }
}

impl Visitor<'_> for Cell<'_> {
    type Value = Result<(), FormatError>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a value of {}", self.0.name)
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        self.0.push_null();
        Ok(Ok(()))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(self.0.push_text(if value { "Y" } else { "N" }))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        Ok(self.0.push_number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        // An identifier sent as a number may have more digits than a float keeps.
        let is_text = self.0.field_type == FieldType::Text;
        Ok(if is_text { self.0.push_text(&value.to_string()) } else { self.0.push_number(value as f64) })
    }

    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        Ok(self.0.push_number(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Self::Value, E> {
        Ok(self.0.push_text(value))
    }
}
