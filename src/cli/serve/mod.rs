//! `opscope [FILE]`: serves the explorer on loopback, with that input.

mod http;
mod input;
mod routes;
#[cfg(test)]
mod tests;
mod tool;

use super::sources::SourceFolder;
use super::trace::LiveTool;
use super::{Failure, files, report, site};
use input::Input;
use routes::Routes;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

/// Where the links of `opscope link` lead by default.
const USUAL_PORT: u16 = 8080;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// IR, a pass log or a folder of dumps to explore; the page follows its changes
    file: Option<PathBuf>,
    #[command(flatten)]
    source: SourceFolder,
    #[command(flatten)]
    server: Server,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Server {
    /// The port to listen on [default: 8080, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    base: site::LinkBase,
}

pub fn run(Arguments { file, source, server }: Arguments) -> Result<(), Failure> {
    serve(server, file.map(|file| Input::open(file)?.with_source(source)).transpose()?)
}

pub fn serve_trace(server: Server, name: String, tool: LiveTool) -> Result<(), Failure> {
    serve(server, Some(Input::of_trace(name, tool)))
}

fn serve(Server { port, no_open, base }: Server, input: Option<Input>) -> Result<(), Failure> {
    let query = input.as_ref().and_then(Input::tool).map(|tool| format!("?token={}", tool.token)).unwrap_or_default();
    let routes = Routes { site: site::embedded()?, input, base };
    let listener = listen(port, USUAL_PORT)?;
    let address = format!("http://{}/{query}", listener.local_addr().map_err(Failure::input)?);
    files::write_output(None, format!("{address}\n"))?;
    report("Serving the explorer. Press Ctrl+C to stop.");
    if !no_open && open::that_detached(&address).is_err() {
        report("No browser could be started; open the address in one.");
    }
    routes.serve(listener).map_err(|error| Failure::input(format!("cannot serve: {error}")))
}

fn listen(chosen: Option<u16>, usual: u16) -> Result<TcpListener, Failure> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match chosen {
        Some(port) => bind(port).map_err(|error| Failure::input(format!("cannot listen on port {port}: {error}"))),
        None => bind(usual).or_else(|_| bind(0)).map_err(|error| Failure::input(format!("cannot listen: {error}"))),
    }
}
