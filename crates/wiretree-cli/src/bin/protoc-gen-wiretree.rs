//! The generator as a plugin for protoc and buf: a request on standard input, a response on standard output.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, bail};
use wiretree::descriptor::compiler::code_generator_response::Feature;
use wiretree::descriptor::compiler::{CodeGeneratorRequest, CodeGeneratorResponse, CodeGeneratorResponseBuilder};
use wiretree::descriptor::{Edition, FileDescriptorSet};
use wiretree::prelude::*;
use wiretree_build::{Config, Output};

const USAGE: &str = "\
Generates Rust for wiretree. It is started by protoc or buf:

  protoc -I proto --wiretree_out=src/protos [--wiretree_opt=OPTION]... proto/shop.proto

Options:
  extern_path=PROTO=RUST         Use the types generated elsewhere for a package or type
  non_exhaustive                 Mark enums and oneofs #[non_exhaustive]
  services[=client|server|none]  Generate clients and servers for tonic, or only one side
  default_stubs                  Give each method of a server a body that answers UNIMPLEMENTED
  no_transport                   Leave out the clients' `connect`
  arc_self                       Make the methods of a server take `self: Arc<Self>`

`wiretree generate` writes the same code without protoc.";

fn main() -> ExitCode {
    let result = match env::args_os().nth(1) {
        None if !io::stdin().is_terminal() => serve(),
        Some(flag) if flag == "--version" || flag == "-V" => {
            print(concat!("protoc-gen-wiretree ", env!("CARGO_PKG_VERSION")))
        }
        Some(flag) if flag == "--help" || flag == "-h" => print(USAGE),
        _ => Err(anyhow!(USAGE)),
    };
    if let Err(error) = result {
        eprintln!("protoc-gen-wiretree: {error:#}");
        return ExitCode::from(2);
    }
    ExitCode::SUCCESS
}

fn print(text: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

fn serve() -> Result<()> {
    let request = CodeGeneratorRequest::parse_from(io::stdin()).context("the input is not a CodeGeneratorRequest")?;
    let mut response = CodeGeneratorResponse::builder();
    response
        .set_supported_features((Feature::Proto3Optional.number() | Feature::SupportsEditions.number()) as u64)
        .set_minimum_edition(Edition::Proto2.number())
        .set_maximum_edition(Edition::Edition2024.number());
    match generate(&request) {
        Ok(output) => {
            for (name, text) in output.files() {
                response.file_mut().push_default().set_name(name).set_content(text);
            }
            if is_from_buf(&request) {
                insist_on_one_run(&request, &mut response);
            }
        }
        // The protocol reports a bad schema or option in the response, and keeps the exit status for a broken plugin.
        Err(error) => _ = response.set_error(format!("{error:#}")),
    }
    let mut stdout = io::stdout();
    stdout.write_all(&response.to_vec())?;
    Ok(stdout.flush()?)
}

fn generate(request: &CodeGeneratorRequest) -> Result<Output> {
    let mut config = Config::new();
    config.descriptors(FileDescriptorSet::builder().add_all_file(request.proto_file()));
    config.files(request.file_to_generate());
    let mut mentions_services = false;
    for option in request.parameter().split(',').map(str::trim).filter(|option| !option.is_empty()) {
        let words: Vec<_> = option.split('=').collect();
        mentions_services |= words[0] == "services";
        match words[..] {
            ["extern_path", proto, rust] => config.extern_path(proto, rust),
            ["non_exhaustive"] => config.non_exhaustive(true),
            ["services"] | ["services", "both"] => config.services(true),
            ["services", "none"] => config.services(false),
            ["services", "client"] => config.build_client(true),
            ["services", "server"] => config.build_server(true),
            ["default_stubs"] => config.generate_default_stubs(true),
            ["no_transport"] => config.build_transport(false),
            ["arc_self"] => config.use_arc_self(true),
            _ => bail!("unknown option {option:?}; `protoc-gen-wiretree --help` lists the options"),
        };
    }
    let output = config.generate()?;
    if !mentions_services && !output.services().is_empty() {
        eprintln!(
            "protoc-gen-wiretree: warning: services are left out: {}; \
             give the option `services` to generate them, or `services=none`",
            output.services().join(", ")
        );
    }
    Ok(output)
}

/// Both compilers send the sources' descriptors, but only protoc sends its version.
fn is_from_buf(request: &CodeGeneratorRequest) -> bool {
    !request.has_compiler_version() && !request.source_file_descriptors().is_empty()
}

/// Makes buf fail, with the remedy in its error, if it has split the schema among several runs.
///
/// By default buf starts a plugin once for each folder, and of files with one name it keeps the first, which would give
/// a module that does not compile. No run can see the others. So each marks its own `__schema.rs` and inserts nothing at
/// that mark, which buf cannot find if it has kept another's.
fn insist_on_one_run(request: &CodeGeneratorRequest, response: &mut CodeGeneratorResponseBuilder) {
    const MARKED: &str = "__schema.rs";
    let first = request.file_to_generate().iter().min().unwrap_or_default().escape_debug();
    let mark = format!("one run must have {first} and all other files: set `strategy: all` in buf.gen.yaml");
    for file in response.file_mut().iter_mut().filter(|file| file.name() == MARKED) {
        // buf drops the last line break of a file that it inserts into.
        file.content_mut().push_str(&format!("\n// @@protoc_insertion_point({mark})\n\n"));
    }
    response.file_mut().push_default().set_name(MARKED).set_insertion_point(mark).set_content("");
}
