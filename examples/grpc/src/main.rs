//! A small shop with its own structs, served over gRPC and as JSON on one port of the loopback address.
//!
//! ```text
//! cargo run -p shop -- [PORT]
//! ```

mod domain;
mod grpc;
mod refusal;
mod web;

use std::env;
use std::error::Error;
use std::net::Ipv4Addr;
use std::sync::Arc;

use axum::http::StatusCode;
use tokio::net::TcpListener;

wiretree::include_protos!();

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let port = env::args().nth(1).map_or(Ok(0), |port| port.parse()).map_err(|_| "usage: shop [PORT]")?;
    let store = Arc::new(domain::Store::default());
    let routes = grpc::routes(store.clone())?.into_axum_router().merge(web::routes(store));

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    println!("listening on {}", listener.local_addr()?);
    // tonic answers any other path with 200 and a gRPC status, which a web client would take for success.
    Ok(axum::serve(listener, routes.fallback(StatusCode::NOT_FOUND)).await?)
}
