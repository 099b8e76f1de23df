//! Arrow arrays to columns and back, for the formats whose libraries speak Arrow.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float32Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, Date32Array, Float64Array, StringArray, TimestampMicrosecondArray};
use arrow_cast::cast;
use arrow_schema::{ArrowError, DataType, TimeUnit};

use super::cells;
use crate::data::{Column, Extent, Texts, Values, dates, widened};

/// Gathers one column from its arrays.
#[derive(Default)]
pub(super) struct Gatherer {
    numbers: Vec<f64>,
    others: Option<Column>,
    pub infinities: usize,
    /// Whether whole numbers are too long to hold exactly, and so are gathered as text.
    is_spelt: bool,
    expected_rows: usize,
    /// What was done to times, to follow the column's name.
    conversion: Option<&'static str>,
}

impl Gatherer {
    pub fn with_capacity(rows: usize) -> Self {
        // The count comes from the file, which may be damaged.
        Gatherer { expected_rows: rows.min(1 << 26), ..Gatherer::default() }
    }

    pub fn can_read(kind: &DataType) -> bool {
        match kind {
            DataType::Dictionary(_, values) => Self::can_read(values),
            _ => !kind.is_nested() && !matches!(kind, DataType::Interval(_) | DataType::FixedSizeBinary(_)),
        }
    }

    pub fn add(&mut self, array: &dyn Array) -> Result<(), ArrowError> {
        let ticks = |unit: &TimeUnit| match unit {
            TimeUnit::Second => 1.0,
            TimeUnit::Millisecond => 1e3,
            TimeUnit::Microsecond => 1e6,
            TimeUnit::Nanosecond => 1e9,
        };
        let wholes = |value: &dyn Fn(f64) -> f64| -> Result<crate::data::Numbers, ArrowError> {
            Ok(cast(array, &DataType::Int64)?
                .as_primitive::<Int64Type>()
                .iter()
                .map(|whole| whole.map_or(f64::NAN, |whole| value(whole as f64)))
                .collect())
        };
        let column: Column = match array.data_type() {
            DataType::Dictionary(_, values) => return self.add(&cast(array, values)?),
            DataType::Date32 => Values::Date(wholes(&|days| days)?).into(),
            DataType::Date64 => Values::Date(wholes(&dates::from_milliseconds)?).into(),
            DataType::Timestamp(unit, zone) => {
                self.conversion = zone.is_some().then_some("in UTC");
                Values::Date(wholes(&|stamp| dates::from_milliseconds(stamp / (ticks(unit) / 1e3)))?).into()
            }
            DataType::Time32(unit) | DataType::Time64(unit) | DataType::Duration(unit) => {
                self.conversion = Some("in seconds");
                wholes(&|time| time / ticks(unit))?.into()
            }
            kind if !self.is_spelt && (kind.is_numeric() || matches!(kind, DataType::Boolean | DataType::Null)) => {
                return self.add_numbers(array);
            }
            DataType::Binary | DataType::LargeBinary | DataType::BinaryView => {
                let spelt = |bytes: &[u8]| {
                    Some(cells::trim(&super::decode(bytes, None).0).to_string()).filter(|text| !text.is_empty())
                };
                cast(array, &DataType::Binary)?
                    .as_binary::<i32>()
                    .iter()
                    .map(|bytes| spelt(bytes?))
                    .collect::<Texts>()
                    .into()
            }
            _ => cast(array, &DataType::Utf8)?
                .as_string::<i32>()
                .iter()
                .map(|text| text.map(cells::trim).filter(|text| !text.is_empty()))
                .collect::<Texts>()
                .into(),
        };
        match &mut self.others {
            Some(so_far) => so_far.extend(&column),
            None => self.others = Some(column),
        }
        Ok(())
    }

    fn add_numbers(&mut self, array: &dyn Array) -> Result<(), ArrowError> {
        let converted = cast(array, &DataType::Float64)?;
        let (floats, start) = (converted.as_primitive::<Float64Type>(), self.numbers.len());
        if start == 0 {
            crate::activity::require_room::<f64>(self.expected_rows);
            self.numbers.reserve(self.expected_rows);
        }
        match array.as_primitive_opt::<Float32Type>() {
            Some(narrow) => self.numbers.extend(narrow.values().iter().copied().map(widened)),
            None => self.numbers.extend_from_slice(floats.values()),
        }
        let added = &mut self.numbers[start..];
        floats
            .nulls()
            .into_iter()
            .flat_map(|nulls| nulls.iter().zip(0..))
            .filter(|(valid, _)| !valid)
            .for_each(|(_, at): (_, usize)| added[at] = f64::NAN);
        let largest = Extent::of(added).largest();
        let is_whole = array.data_type().is_integer()
            || matches!(
                array.data_type(),
                DataType::Decimal64(_, 0) | DataType::Decimal128(_, 0) | DataType::Decimal256(_, 0)
            );
        if is_whole && largest >= 9_007_199_254_740_992.0 {
            let so_far: Texts = std::mem::take(&mut self.numbers)[..start]
                .iter()
                .map(|value| (!value.is_nan()).then(|| value.to_string()))
                .collect();
            (self.others, self.is_spelt) = (Some(so_far.into()), true);
            return self.add(array);
        }
        for value in added
            .iter_mut()
            .take(if largest.is_infinite() { usize::MAX } else { 0 })
            .filter(|value| value.is_infinite())
        {
            (*value, self.infinities) = (f64::NAN, self.infinities + 1);
        }
        Ok(())
    }

    pub fn finish(self, name: &str, account: &mut super::Account) -> Column {
        account.decisions.extend(self.conversion.map(|how| format!("the times in {name} {how}")));
        if self.infinities > 0 {
            account.warn(
                "undefined",
                format!("`{name}` has {}, now missing.", crate::diagnostic::count(self.infinities, "infinite value")),
            );
        }
        let column = self.others.unwrap_or_else(|| self.numbers.into());
        match column.as_texts().filter(|_| self.is_spelt) {
            Some(texts) => super::typing::Typing::new(&Default::default(), [], None).column(name, texts, account),
            None => column,
        }
    }
}

pub(super) fn to_array(column: &Column) -> ArrayRef {
    let present = |value: &f64| (!value.is_nan()).then_some(*value);
    match &column.values {
        Values::Number(numbers) if numbers.extent().missing == 0 => Arc::new(Float64Array::from(numbers.to_vec())),
        Values::Number(numbers) => Arc::new(numbers.iter().map(present).collect::<Float64Array>()),
        Values::Date(days) if days.iter().filter_map(present).all(|day| day.fract() == 0.0) => {
            Arc::new(days.iter().map(|day| present(day).map(|day| day as i32)).collect::<Date32Array>())
        }
        Values::Date(days) => Arc::new(
            days.iter()
                .map(|day| present(day).map(|day| dates::to_milliseconds(day).saturating_mul(1000)))
                .collect::<TimestampMicrosecondArray>(),
        ),
        Values::Text(texts) => Arc::new((0..column.len()).map(|row| texts.get(row)).collect::<StringArray>()),
    }
}
