"""What crosses the process border: size-capped MessagePack with numeric arrays, never pickle."""

from typing import IO, Any

import msgspec
import numpy as np

MAX_MESSAGE_BYTES = 32 * 2**20


def _encode_array(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        raise TypeError(f"cannot send a {type(value).__name__}")
    parts = f"{value.dtype.kind}{value.itemsize}", value.shape, value.tobytes()
    return msgspec.msgpack.Ext(1, msgspec.msgpack.encode(parts))


def _decode_array(_code: int, data: memoryview) -> Any:
    dtype, shape, raw = msgspec.msgpack.decode(data)
    if dtype not in ("b1", "i8", "f4", "f8"):
        raise ValueError(f"unsupported dtype {dtype}")
    return np.frombuffer(bytearray(raw), dtype).reshape(shape)


encode = msgspec.msgpack.Encoder(enc_hook=_encode_array).encode
decode = msgspec.msgpack.Decoder(ext_hook=_decode_array).decode


def send(stream: IO[bytes], message: Any) -> None:
    data = encode(message)
    stream.write(len(data).to_bytes(4) + data)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """The next message. Raises EOFError if the other side is gone, and ValueError for nonsense."""
    header = stream.read(4)
    size = int.from_bytes(header)
    if size > MAX_MESSAGE_BYTES:
        raise ValueError("message too large")
    data = stream.read(size)
    if len(header) < 4 or len(data) < size:
        raise EOFError
    try:
        return decode(data)
    except (msgspec.DecodeError, TypeError, RecursionError) as error:
        raise ValueError(str(error)) from None
