//! A program that uses one message in every way but reflection. `tests/it/reach.rs` looks at what it was linked with.

use std::error::Error;

use wiretree::prelude::*;
use wiretree::well_known::Any;

wiretree::include_protos!("reach");

fn main() -> Result<(), Box<dyn Error>> {
    let mut bytes = Vec::new();
    reach::Order::write(&mut bytes, |order| {
        order.set_customer(|customer| {
            customer.set_name("Ada");
        });
    })?;
    let mut order = reach::Order::parse(bytes)?.to_builder();
    order.extension_mut(&reach::COUPON).set_code("TEA");
    let order: reach::Order = Any::pack(&order.build()?).unpack()?;
    println!("{} {}", order.customer().name(), order.extension(&reach::COUPON).code());
    Ok(())
}
