//! The documents in IndexedDB. Each function is one transaction, so tabs cannot come between its steps.

use super::{Content, Document, Origin, Summary};
use crate::ui::browser::indexed_db::{Schema, StorageError, Transaction};

const SUMMARIES: &str = "summaries";
const CONTENTS: &str = "contents";
static SCHEMA: Schema = Schema { name: "opscope", version: 2, stores: &[SUMMARIES, CONTENTS] };

/// A browser that is short of space clears all of a site's data at once, so old logs must not pile up beside typed text.
const MAX_BYTES_OF_FILE_COPIES: u64 = 1_000_000_000;

pub enum Saved {
    InPlace,
    /// Another tab had changed it, so it was saved as [`Document::as_copy`].
    AsCopy,
}

/// The most recently used first.
pub async fn list() -> Result<Vec<Summary>, StorageError> {
    summaries(&Transaction::begin(&SCHEMA).await?).await
}

pub fn sort_by_use(summaries: &mut [Summary]) {
    summaries.sort_unstable_by_key(|summary| std::cmp::Reverse(summary.used.unwrap_or(0.0) as u64));
}

async fn summaries(transaction: &Transaction) -> Result<Vec<Summary>, StorageError> {
    let mut summaries = transaction.all(SUMMARIES).await?;
    sort_by_use(&mut summaries);
    Ok(summaries)
}

pub async fn load(id: &str) -> Result<Option<Document>, StorageError> {
    let transaction = Transaction::begin(&SCHEMA).await?;
    let (summary, content) = (transaction.get(SUMMARIES, id).await?, transaction.get(CONTENTS, id).await?);
    Ok(summary.zip(content).map(|(summary, content)| Document { summary, content, text: None, base: None }))
}

pub async fn save(document: &Document) -> Result<Saved, StorageError> {
    let transaction = Transaction::begin(&SCHEMA).await?;
    let (mut saved, mut document) = (Saved::InPlace, document.clone());
    while let Some(stored) = transaction.get::<Content>(CONTENTS, &document.summary.id).await?
        && !document.succeeds(stored.revision.as_ref())
    {
        (saved, document) = (Saved::AsCopy, document.as_copy());
    }
    let Document { mut summary, content, .. } = document;
    if let Some(stored) = transaction.get::<Summary>(SUMMARIES, &summary.id).await? {
        summary.title = stored.title;
    }
    transaction.put(CONTENTS, &summary.id, &content)?;
    transaction.put(SUMMARIES, &summary.id, &summary)?;
    if is_file_copy(&summary) {
        drop_old_file_copies(&transaction).await?;
    }
    transaction.commit().await?;
    Ok(saved)
}

/// Does nothing if the document is not there.
pub async fn amend(id: &str, change: &dyn Fn(&mut Summary)) -> Result<(), StorageError> {
    let transaction = Transaction::begin(&SCHEMA).await?;
    if let Some(mut summary) = transaction.get(SUMMARIES, id).await? {
        change(&mut summary);
        transaction.put(SUMMARIES, id, &summary)?;
    }
    transaction.commit().await
}

pub async fn delete(id: &str) -> Result<(), StorageError> {
    let transaction = Transaction::begin(&SCHEMA).await?;
    erase(&transaction, id)?;
    transaction.commit().await
}

fn erase(transaction: &Transaction, id: &str) -> Result<(), StorageError> {
    SCHEMA.stores.iter().try_for_each(|store| transaction.delete(store, id))
}

fn is_file_copy(summary: &Summary) -> bool {
    matches!(summary.origin, Origin::File | Origin::Served) && summary.title.is_none()
}

/// A file that another document leads back to stays.
async fn drop_old_file_copies(transaction: &Transaction) -> Result<(), StorageError> {
    let all = summaries(transaction).await?;
    let is_parent = |id: &str| all.iter().filter_map(|other| other.parent.as_ref()).any(|parent| parent.id == id);
    let mut bytes = 0;
    for summary in all.iter().filter(|summary| is_file_copy(summary) && !is_parent(&summary.id)) {
        bytes += summary.bytes;
        if bytes > MAX_BYTES_OF_FILE_COPIES {
            erase(transaction, &summary.id)?;
        }
    }
    Ok(())
}
