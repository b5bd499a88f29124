"""Calls the example's shop over gRPC and as JSON, with the schema that the server itself describes."""

import http.client
import json
import sys
import time

import grpc
from google.protobuf import json_format
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

ADDRESS = sys.argv[1]
CHANNEL = grpc.insecure_channel(ADDRESS, options=[("grpc.enable_http_proxy", 0)])
POOL = DescriptorPool(ProtoReflectionDescriptorDatabase(CHANNEL))
SHOP = POOL.FindServiceByName("shop.v1.Shop")


def message_class(name):
    return GetMessageClass(POOL.FindMessageTypeByName(f"shop.v1.{name}"))


def call(name, **fields):
    method = SHOP.methods_by_name[name]
    request = GetMessageClass(method.input_type)(**fields)
    reply = CHANNEL.unary_unary(f"/shop.v1.Shop/{name}")(request.SerializeToString(), timeout=60)
    return GetMessageClass(method.output_type).FromString(reply)


def refusal(name, **fields):
    """The problem that a call is answered with, as JSON."""
    try:
        call(name, **fields)
    except grpc.RpcError as error:
        assert error.code() == grpc.StatusCode.INVALID_ARGUMENT, error
        problem = message_class("Problem").FromString(dict(error.trailing_metadata())["grpc-status-details-bin"])
        return as_json(problem)
    raise AssertionError(f"{name} took {fields}")


def fetch(path, body=None):
    connection = http.client.HTTPConnection(ADDRESS, timeout=60)
    if body is None:
        connection.request("GET", path)
    else:
        connection.request("POST", path, json.dumps(body), {"content-type": "application/json"})
    response = connection.getresponse()
    is_json = response.getheader("content-type") == "application/json"
    return response.status, json.load(response) if is_json else response.read().decode()


def as_json(message):
    return json_format.MessageToDict(message, descriptor_pool=POOL)


def problem(path, reason):
    detail = {"@type": "type.googleapis.com/shop.v1.BadField", "path": path, "reason": reason}
    return {"code": 3, "message": f"in {path}: {reason}", "details": [detail]}


def orders_pass_between_the_protocols():
    cart = {"customer": "a@example.com", "lines": [{"item": "tea", "count": 2}], "note": "", "cash": {}}
    first = call("PlaceOrder", **cart)
    assert (first.id, as_json(first.cart), as_json(first)["state"]) == (1, cart, "STATE_OPEN"), first
    assert abs(first.placed.seconds - time.time()) < 3600, first

    cart = {"customer": "b@example.com", "voucher": "GIFT"}
    status, second = fetch("/v1/orders", cart)
    assert (status, second["id"], second["cart"], second["state"]) == (200, "2", cart, "STATE_PAID"), second

    assert as_json(call("ListOrders")) == {"orders": [as_json(first), second]}
    assert fetch("/v1/orders?limit=1") == (200, {"orders": [as_json(first)]})
    assert fetch("/v1/orders?customer=b%40example.com&state=STATE_PAID") == (200, {"orders": [second]})
    assert fetch("/v1/orders?limit=0") == (200, {})


def both_refuse_what_does_not_fit():
    lines = [{"item": "tea", "count": 1}, {"item": "rice", "count": 70000}]
    for cart, expected in [
        ({"customer": "nobody", "cash": {}}, problem("customer", "an email address has an @")),
        ({"customer": "a@example.com"}, problem("payment", "the field is not set")),
        ({"customer": "a@example.com", "lines": lines}, problem("lines[1].count", "70000 does not fit in u16")),
    ]:
        assert refusal("PlaceOrder", **cart) == expected
        assert fetch("/v1/orders", cart) == (400, expected)

    assert refusal("ListOrders", state=9) == problem("state", "State has no variant for the number 9")
    assert fetch("/v1/orders?limit=-1") == (400, problem("limit", "-1 does not fit in usize"))
    assert fetch("/v1/order")[0] == 404


orders_pass_between_the_protocols()
both_refuse_what_does_not_fit()
print(len(call("ListOrders").orders), "orders")
