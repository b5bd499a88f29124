//! The shop as JSON. Messages are `Serialize` and `Deserialize`, in ProtoJSON.

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::routing::post;
use axum::{Json, Router};
use wiretree::json::QueryString;

use crate::domain::Store;
use crate::refusal::Refusal;
use crate::shop::v1::{Cart, Order, OrderList, OrderQuery};

pub fn routes(store: Arc<Store>) -> Router {
    Router::new().route("/v1/orders", post(place_order).get(list_orders)).with_state(store)
}

async fn place_order(State(store): State<Arc<Store>>, Json(cart): Json<Cart>) -> Result<Json<Order>, Refusal> {
    Ok(Json(store.place(&cart)?))
}

async fn list_orders(
    State(store): State<Arc<Store>>,
    Query(QueryString(query)): Query<QueryString<OrderQuery>>,
) -> Result<Json<OrderList>, Refusal> {
    Ok(Json(store.list(&query)?))
}
