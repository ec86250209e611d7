"""The types in `unseen._results` say what the protos say."""

from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

import pytest
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message_factory import GetMessageClass
from typing_extensions import get_type_hints

from unseen import _results
from unseen.v1 import analysis_pb2, results_pb2

SCALARS = {
    FieldDescriptor.TYPE_BOOL: bool,
    FieldDescriptor.TYPE_DOUBLE: float,
    FieldDescriptor.TYPE_INT32: int,
    FieldDescriptor.TYPE_INT64: int,
    FieldDescriptor.TYPE_STRING: str,
}


@pytest.mark.parametrize(
    "message",
    [analysis_pb2.Summary, analysis_pb2.Comparison, analysis_pb2.Ranking, results_pb2.Leaderboard],
)
def test_the_types_agree_with_the_protos(message):
    check_message(getattr(_results, message.__name__), message.DESCRIPTOR)


def check_message(kind, descriptor):
    hints = get_type_hints(kind)
    fields = {field.name.removesuffix("_json"): field for field in descriptor.fields}
    if descriptor.file is analysis_pb2.DESCRIPTOR:
        assert hints.keys() == fields.keys(), descriptor.full_name
    for key, hint in hints.items():
        field = fields[key]
        if get_origin(hint) in (Union, UnionType):
            assert field.has_presence, field.full_name
            (hint,) = set(get_args(hint)) - {NoneType}
        elif field.has_presence and not field.message_type:
            assert kind is _results.Bounded, f"{field.full_name} may be None"
        empty = getattr(GetMessageClass(descriptor)(), field.name)
        if field.name != key:
            assert hint == _results.Json, field.full_name
        elif field.message_type and field.message_type.GetOptions().map_entry:
            assert (get_origin(hint), get_args(hint)[0]) == (dict, str), field.full_name
            check_value(get_args(hint)[1], field.message_type.fields_by_name["value"])
        elif hasattr(empty, "extend"):
            assert get_origin(hint) is list, field.full_name
            check_value(get_args(hint)[0], field)
        else:
            check_value(hint, field)


def check_value(hint, field):
    if field.message_type and field.message_type.name != "Timestamp":
        check_message(hint, field.message_type)
    elif get_origin(hint) is Literal:
        unspecified, *names = (value.name.lower() for value in field.enum_type.values)
        prefix = unspecified.removesuffix("unspecified")
        assert {prefix + name for name in get_args(hint)} == set(names)
    else:
        assert hint is SCALARS.get(field.type, str), field.full_name
