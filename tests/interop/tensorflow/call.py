"""Sends this very file to a debug server with TensorFlow's own client, then asks the server to describe itself."""

import sys
import traceback

import grpc
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from tensorflow.python.debug.lib import source_remote

address = sys.argv[1]
source_remote.send_eager_tracebacks(address, traceback.extract_stack())

with grpc.insecure_channel(address) as channel:
    database = ProtoReflectionDescriptorDatabase(channel)
    print(*sorted(database.get_services()))
    method = DescriptorPool(database).FindServiceByName("tensorflow.EventListener").methods_by_name["SendSourceFiles"]
    print(*method.input_type.fields_by_name["source_files"].message_type.fields_by_name)

    try:
        channel.unary_unary("/tensorflow.EventListener/SendSourceFiles")(b"\x0a\x03\x12\x01\xff")
    except grpc.RpcError as error:
        print(error.code().name, error.details())
