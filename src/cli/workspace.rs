//! A hidden subcommand that answers the page's requests natively, for the project's own tests and profiles.
//! Its JSON is the page's private protocol, and changes without notice.

use super::Failure;
use super::files::write_json;
use crate::workspace::Workspace;
use crate::workspace::protocol::Request;

/// Reads one request from each line of standard input, and writes one response for each.
pub fn run() -> Result<(), Failure> {
    let mut workspace = Workspace::new();
    for line in std::io::stdin().lines() {
        let mut request: Request = serde_json::from_str(&line.map_err(Failure::input)?).map_err(Failure::input)?;
        for file in request.files_mut() {
            file.bytes = super::files::read_bytes(file.name.as_ref())?;
        }
        write_json(&workspace.handle(request, &mut |_| {}))?;
    }
    Ok(())
}
