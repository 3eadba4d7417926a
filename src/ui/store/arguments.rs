//! The arguments that Run passes.

use super::Store;
use super::queue::Job;
use crate::ui::browser::files::NamedBlob;
use crate::workspace::protocol::{InputFile, Request, Response};

impl Store {
    pub fn set_argument(&self, position: usize, text: String) {
        self.set_options(|options| {
            let arguments = &mut options.run.arguments;
            arguments.resize(arguments.len().max(position + 1), String::new());
            arguments[position] = text;
        });
    }

    pub fn read_argument(&self, position: usize, file: &NamedBlob) {
        let request = Request::ReadArray(InputFile { name: file.name.clone(), bytes: Vec::new() });
        let mut job = Job::new(request, move |store, _, response| {
            if let Response::Text(literal) = response {
                store.set_argument(position, literal);
            }
        });
        job.blobs.push(file.blob.clone());
        self.enqueue(job);
    }
}
