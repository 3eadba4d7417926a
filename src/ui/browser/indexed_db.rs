//! IndexedDB's transactions, as futures.

use js_sys::Promise;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DomException, IdbDatabase, IdbRequest, IdbTransaction, IdbTransactionMode};

#[derive(Clone, Copy, PartialEq)]
pub enum StorageError {
    Full,
    Refused,
}

impl From<JsValue> for StorageError {
    fn from(error: JsValue) -> Self {
        let is_full = error.dyn_ref::<DomException>().is_some_and(|error| error.name() == "QuotaExceededError");
        if is_full { Self::Full } else { Self::Refused }
    }
}

pub struct Schema {
    pub name: &'static str,
    pub version: u32,
    pub stores: &'static [&'static str],
}

/// It spans all stores, and ends as soon as its user awaits anything but its own methods.
pub struct Transaction(IdbTransaction);

impl Transaction {
    /// Each has a connection of its own, so one that the browser has cut off never fails the next.
    pub async fn begin(schema: &'static Schema) -> Result<Self, StorageError> {
        let factory = super::dom::window().indexed_db()?.ok_or(StorageError::Refused)?;
        let request = factory.open_with_u32(schema.name, schema.version)?;
        let opening = request.clone();
        let create_stores = Closure::<dyn Fn()>::new(move || {
            let database: IdbDatabase = opening.result().unwrap_throw().unchecked_into();
            schema.stores.iter().for_each(|store| drop(database.create_object_store(store)));
        });
        request.set_onupgradeneeded(Some(create_stores.as_ref().unchecked_ref()));
        let database: IdbDatabase = result_of(&request).await?.unchecked_into();
        let stores: js_sys::Array = schema.stores.iter().map(|store| JsValue::from_str(store)).collect();
        let transaction = database.transaction_with_str_sequence_and_mode(&stores, IdbTransactionMode::Readwrite);
        // This waits for the transaction.
        database.close();
        Ok(Self(transaction?))
    }

    pub async fn get<T: DeserializeOwned>(&self, store: &str, key: &str) -> Result<Option<T>, StorageError> {
        let value = result_of(&self.0.object_store(store)?.get(&key.into())?).await?;
        Ok(serde_wasm_bindgen::from_value(value).ok())
    }

    /// A record that cannot be read is left out, and left alone.
    pub async fn all<T: DeserializeOwned>(&self, store: &str) -> Result<Vec<T>, StorageError> {
        let values: js_sys::Array = result_of(&self.0.object_store(store)?.get_all()?).await?.unchecked_into();
        Ok(values.iter().filter_map(|value| serde_wasm_bindgen::from_value(value).ok()).collect())
    }

    /// If it fails, nothing of the transaction is written.
    pub fn put(&self, store: &str, key: &str, value: &impl Serialize) -> Result<(), StorageError> {
        let value = serde_wasm_bindgen::to_value(value).expect_throw("a record is plain data and blobs");
        self.0.object_store(store)?.put_with_key(&value, &key.into()).inspect_err(|_| drop(self.0.abort()))?;
        Ok(())
    }

    pub fn delete(&self, store: &str, key: &str) -> Result<(), StorageError> {
        self.0.object_store(store)?.delete(&key.into())?;
        Ok(())
    }

    /// Waits until all is written.
    pub async fn commit(self) -> Result<(), StorageError> {
        let ended = Promise::new(&mut |done, failed| {
            self.0.set_oncomplete(Some(&done));
            self.0.set_onabort(Some(&failed));
        });
        JsFuture::from(ended).await.map_err(|_| JsValue::from(self.0.error()))?;
        Ok(())
    }
}

async fn result_of(request: &IdbRequest) -> Result<JsValue, StorageError> {
    let ended = Promise::new(&mut |done, failed| {
        request.set_onsuccess(Some(&done));
        request.set_onerror(Some(&failed));
    });
    JsFuture::from(ended).await.map_err(|_| JsValue::from(request.error().ok().flatten()))?;
    Ok(request.result()?)
}
