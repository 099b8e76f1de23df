//! Parquet files. Labels and categories travel in each field's metadata.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema, TimeUnit};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::arrow::{ArrowWriter, ProjectionMask};
use parquet::file::properties::WriterProperties;

use super::arrow::{Gatherer, to_array};
use super::{Account, Failed, Request, assemble, layout};
use crate::activity::Job;
use crate::data::{Column, Dataset, Role};
use crate::parallel;

pub(super) fn read(path: &Path, request: &Request, account: &mut Account) -> Result<Dataset, Failed> {
    let metadata = ArrowReaderMetadata::load(&File::open(path)?, ArrowReaderOptions::new())?;
    let metadata = with_wide_dates(metadata);
    let (fields, length) =
        (metadata.schema().fields(), usize::try_from(metadata.metadata().file_metadata().num_rows())?);
    let names =
        layout::distinct_names(&fields.iter().map(|field| field.name().clone()).collect::<Vec<_>>(), true, account);
    let (readable, nested): (Vec<usize>, Vec<usize>) =
        (0..fields.len()).partition(|&at| Gatherer::can_read(fields[at].data_type()));
    if !nested.is_empty() {
        account.warn(
            "columns_skipped",
            format!(
                "Left out what holds lists or records, not single values: {}.",
                crate::diagnostic::some_of(nested.iter().map(|&at| &names[at]))
            ),
        );
    }
    let job = Job::start(readable.len() as u64);
    let read_column = |at: usize| -> Result<Option<Gatherer>, Failed> {
        job.advance(1);
        if !request.wants(&names[at]) {
            return Ok(None);
        }
        let only = ProjectionMask::roots(metadata.parquet_schema(), [at]);
        let mut gatherer = Gatherer::with_capacity(length);
        for batch in ParquetRecordBatchReaderBuilder::new_with_metadata(File::open(path)?, metadata.clone())
            .with_projection(only)
            .with_batch_size(1 << 13)
            .build()?
        {
            gatherer.add(batch?.column(0))?;
        }
        Ok(Some(gatherer))
    };
    let mut columns = Vec::new();
    for (&at, gathered) in
        readable.iter().zip(parallel::map(length > parallel::LIGHT_ROWS / 4, readable.iter().copied(), read_column))
    {
        let column =
            gathered?.map(|gathered| with_metadata(gathered.finish(&names[at], account), fields[at].metadata()));
        if column.as_ref().is_some_and(|column| column.len() != length) {
            return Err(io::Error::other("its columns have different lengths").into());
        }
        columns.push((names[at].clone(), column));
    }
    Ok(assemble(length, columns))
}

/// Nanoseconds only reach the years 1677 to 2262, and older files' timestamps wrap round outside them.
fn with_wide_dates(metadata: ArrowReaderMetadata) -> ArrowReaderMetadata {
    let is_old = |field: &Field| {
        metadata
            .parquet_schema()
            .columns()
            .iter()
            .any(|leaf| leaf.name() == field.name() && leaf.physical_type() == parquet::basic::Type::INT96)
    };
    let widened = |field: &Arc<Field>| match field.data_type() {
        DataType::Timestamp(_, zone) if is_old(field) => {
            (**field).clone().with_data_type(DataType::Timestamp(TimeUnit::Millisecond, zone.clone()))
        }
        _ => (**field).clone(),
    };
    let schema = Arc::new(Schema::new(metadata.schema().fields().iter().map(widened).collect::<Vec<_>>()));
    ArrowReaderMetadata::try_new(metadata.metadata().clone(), ArrowReaderOptions::new().with_schema(schema))
        .unwrap_or(metadata)
}

fn with_metadata(column: Column, stored: &HashMap<String, String>) -> Column {
    column.with_meta(|meta| {
        meta.label = stored.get("label").cloned();
        meta.value_labels =
            stored.get("value_labels").and_then(|labels| serde_json::from_str(labels).ok()).unwrap_or_default();
        meta.text_labels =
            stored.get("text_labels").and_then(|labels| serde_json::from_str(labels).ok()).unwrap_or_default();
        meta.role = match stored.get("role").map(String::as_str) {
            Some("category") => Role::Category { reference: stored.get("reference").cloned() },
            Some("scale") => Role::Scale,
            _ => Role::Unstated,
        };
    })
}

fn metadata_of(column: &Column) -> HashMap<String, String> {
    let meta = column.meta();
    let (role, reference) = match &meta.role {
        Role::Category { reference } => (Some("category"), reference.clone()),
        Role::Scale => (Some("scale"), None),
        Role::Unstated => (None, None),
    };
    let value_labels = (!meta.value_labels.is_empty()).then(|| serde_json::json!(meta.value_labels).to_string());
    let entries = [
        ("label", meta.label.clone()),
        ("value_labels", value_labels),
        ("text_labels", (!meta.text_labels.is_empty()).then(|| serde_json::json!(meta.text_labels).to_string())),
        ("role", role.map(String::from)),
        ("reference", reference),
    ];
    entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

pub(super) fn write(data: &Dataset, out: impl Write + Send) -> io::Result<()> {
    let arrays: Vec<_> = data.columns.values().map(to_array).collect();
    let fields = data.columns.iter().zip(&arrays).map(|((name, column), array)| {
        Field::new(name, array.data_type().clone(), true).with_metadata(metadata_of(column))
    });
    let schema = Arc::new(Schema::new(fields.collect::<Vec<_>>()));
    let properties = WriterProperties::builder().set_compression(parquet::basic::Compression::SNAPPY).build();
    let mut writer = ArrowWriter::try_new(out, schema.clone(), Some(properties))?;
    writer.write(&RecordBatch::try_new(schema, arrays).map_err(io::Error::other)?)?;
    Ok(writer.close().map(drop)?)
}
