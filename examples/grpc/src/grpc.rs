//! The shop over gRPC.

use std::sync::Arc;

use tonic::service::Routes;
use tonic::{Request, Response, Status};

use crate::domain::Store;
use crate::refusal::Refusal;
use crate::shop::v1::shop_server::{Shop, ShopServer};
use crate::shop::v1::{Cart, Order, OrderList, OrderQuery, shop_descriptor};

#[tonic::async_trait]
impl Shop for Store {
    async fn place_order(&self, request: Request<Cart>) -> Result<Response<Order>, Status> {
        Ok(self.place(request.get_ref()).map_err(Refusal::from)?.into())
    }

    async fn list_orders(&self, request: Request<OrderQuery>) -> Result<Response<OrderList>, Status> {
        Ok(self.list(request.get_ref()).map_err(Refusal::from)?.into())
    }
}

/// The service, and reflection, with which a client needs no `.proto` file.
pub fn routes(store: Arc<Store>) -> Result<Routes, tonic_reflection::server::Error> {
    let descriptors = wiretree_tonic::file_descriptor_set([shop_descriptor()]);
    let reflection =
        || tonic_reflection::server::Builder::configure().register_encoded_file_descriptor_set(&descriptors);
    Ok(Routes::new(ShopServer::from_arc(store))
        .add_service(reflection().build_v1()?)
        // Python's client knows only the older name of the reflection service.
        .add_service(reflection().build_v1alpha()?))
}
