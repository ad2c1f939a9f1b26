//! A dataset in memory, and its SAS transport file.

use std::borrow::Cow;
use std::error::Error;
use std::fs::File;
use std::path::Path;

use sas_xport::sas::xport::{XportMetadata, XportSchema, XportValue, XportVariable, XportVariableBuilder, XportWriter};
use sas_xport::sas::{SasDateTime, SasMonth, SasVariableType};

use crate::content::labels;
use crate::simulate::Date;

#[derive(Clone)]
pub enum Value<'a> {
    Text(&'a str),
    Number(Option<f64>),
    Date(Option<Date>),
}

pub type Row<'a> = Vec<(&'static str, Value<'a>)>;

/// Names and values, after those of any rows that it is given first: `row![shared; AGE: 54]`.
macro_rules! row {
    ($($start:expr)?; $($name:ident: $value:expr),* $(,)?) => {
        [$(&$start[..],)? &[$((stringify!($name), $crate::table::Value::from($value))),*][..]].concat()
    };
}
pub(crate) use row;

macro_rules! value_from {
    ($($source:ty => $variant:ident($convert:expr);)*) => {$(
        impl<'a> From<$source> for Value<'a> {
            fn from(value: $source) -> Self {
                Self::$variant($convert(value))
            }
        }
    )*};
}

value_from! {
    &'a str => Text(std::convert::identity);
    Option<&'a str> => Text(Option::unwrap_or_default);
    bool => Text(|yes| if yes { "Y" } else { "N" });
    f64 => Number(Some);
    Option<f64> => Number(std::convert::identity);
    i32 => Number(|number| Some(f64::from(number)));
    Option<i32> => Number(|number: Option<i32>| number.map(f64::from));
    Date => Date(Some);
    Option<Date> => Date(std::convert::identity);
}

/// A record-level flag, which is blank where it is not set.
pub fn flag(set: bool) -> Option<&'static str> {
    set.then_some("Y")
}

/// Every row holds the same variables in the same order.
pub struct Table<'a> {
    pub name: &'static str,
    pub label: &'static str,
    pub rows: Vec<Row<'a>>,
}

impl Table<'_> {
    pub fn file_name(&self) -> String {
        format!("{}.xpt", self.name.to_lowercase())
    }

    pub fn write(&self, path: &Path) -> Result<(), Box<dyn Error + Send + Sync>> {
        // The clock would make each run's bytes differ.
        let stamp = SasDateTime::builder().year(25).month(SasMonth::June).day(30).build();
        let metadata = XportMetadata::builder().created(stamp).modified(stamp).build();
        let mut schema = XportSchema::builder();
        schema.dataset_name(self.name).dataset_label(format!("{} (Synthetic)", self.label));
        schema.created(stamp).modified(stamp);
        for column in 0..self.rows.first().map_or(0, Vec::len) {
            schema.add_variable(self.variable(column));
        }
        let mut writer = XportWriter::from_file(File::create(path)?, metadata)?.write_schema(schema.try_build()?)?;
        for row in &self.rows {
            writer.write_record(&row.iter().map(|(_, value)| value.to_xport()).collect::<Vec<_>>())?;
        }
        writer.finish()?;
        Ok(())
    }

    fn variable(&self, column: usize) -> XportVariableBuilder {
        let (name, first) = &self.rows[0][column];
        let mut variable = XportVariable::builder();
        variable.short_name(*name).short_label(labels::of(name)).value_type(SasVariableType::Numeric).value_length(8);
        match first {
            Value::Text(_) => {
                let width = self.rows.iter().map(|row| row[column].1.text_length()).fold(1, usize::max);
                variable.value_type(SasVariableType::Character).value_length(width as u16);
            }
            Value::Date(_) => {
                variable.short_format("DATE").format_length(9);
            }
            Value::Number(_) => {}
        }
        variable
    }
}

impl<'a> Value<'a> {
    fn text_length(&self) -> usize {
        if let Self::Text(text) = self { text.len() } else { 0 }
    }

    fn to_xport(&self) -> XportValue<'a> {
        match self {
            Self::Text(text) => XportValue::Character(Cow::Borrowed(text)),
            Self::Number(number) => XportValue::Number(number.unwrap_or(f64::NAN)),
            Self::Date(date) => XportValue::Number(date.map_or(f64::NAN, |date| f64::from(date.0))),
        }
    }
}
