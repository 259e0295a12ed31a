"""A second reader and writer of the .glspy file, written from docs/format.md, for making files that no shim would."""
import struct
from dataclasses import dataclass, field
from pathlib import Path

import numpy
import xxhash
import zstandard

MAGIC = b"\x89GLSPY\r\n"
FACTS, OBJECTS, STATE, FRAMES, NAMES, BLOB, END, PROFILE = 0, 1, 2, 3, 16, 17, 18, 19
PLAIN, ZSTD, CHAINED, FILTERED = range(4)
HEADER = struct.Struct("<HHIQQQ")


def chunk_spans(data):
    """The start and end of each whole chunk."""
    at = 16
    while at + 40 <= len(data) and (end := at + 40 + (HEADER.unpack_from(data, at)[3] + 7) // 8 * 8) <= len(data):
        yield at, end
        at = end


def read_chunks(path):
    data, previous, found = Path(path).read_bytes(), {}, []
    for at, _ in chunk_spans(data):
        kind, coding, _, stored_size, _, checksum = HEADER.unpack_from(data, at)
        payload = data[at + 40:at + 40 + stored_size]
        assert xxhash.xxh3_64_intdigest(payload) == checksum
        if coding != PLAIN:
            prefix = zstandard.ZstdCompressionDict(previous[kind], zstandard.DICT_TYPE_RAWCONTENT) \
                if coding == CHAINED else None
            payload = zstandard.ZstdDecompressor(prefix).decompress(payload)
        if coding == FILTERED:
            whole = len(payload) // 4 * 4
            payload = numpy.frombuffer(payload[:whole], numpy.uint8).reshape(-1, 4).cumsum(0, numpy.uint8).tobytes() + \
                payload[whole:]
        previous[kind] = payload
        found.append((kind, payload))
    return found


def write_chunks(path, chunks, version=1):
    """A chunk is a type and a payload, and then perhaps a coding and the size that it claims."""
    start = MAGIC + struct.pack("<I", version)
    parts = [start, struct.pack("<I", xxhash.xxh3_64_intdigest(start) & 0xffffffff)]
    for index, (kind, payload, *claims) in enumerate(chunks):
        coding, size = claims or (PLAIN, len(payload))
        header = HEADER.pack(kind, coding, index, len(payload), size, xxhash.xxh3_64_intdigest(payload))
        parts += [header, struct.pack("<Q", xxhash.xxh3_64_intdigest(header)), payload, bytes(-len(payload) % 8)]
    Path(path).write_bytes(b"".join(parts))
    return Path(path)


@dataclass
class Record:
    """Floats and data are bytes, and a bare pointer is a number. The result is the last of the values."""
    name: str
    signature: str
    values: list = field(default_factory=list)
    context: int = 1
    flags: int = 0
    error: int = 0


class Reader:
    def __init__(self, data):
        self.data, self.at = data, 0

    def take(self, size):
        self.at += size
        return self.data[self.at - size:self.at]

    def varint(self):
        value = shift = 0
        while True:
            [byte] = self.take(1)
            value |= (byte & 127) << shift
            shift += 7
            if byte < 128:
                return value

    def value(self, letter, blobs):
        if letter in "fdv":
            return self.take({"f": 4, "d": 8, "v": 0}[letter])
        number = self.varint()
        if letter != "p":
            return number >> 1 ^ -(number & 1) if letter == "i" else number
        kind, number = number, self.varint()
        if kind == 1:
            self.take(-self.at % 4 if number >= 4 else 0)
        return number if kind == 0 else self.take(number) if kind == 1 else blobs[number]


def read_streams(path):
    chunks = read_chunks(path)
    words = b"".join(payload for kind, payload in chunks if kind == NAMES).decode().split("\0")
    commands, blobs = list(zip(words[::2], words[1::2])), [payload for kind, payload in chunks if kind == BLOB]
    streams = {kind: [] for kind in (FACTS, OBJECTS, STATE, FRAMES)}
    for kind, payload in chunks:
        reader, context = Reader(payload), 0
        while kind in streams and reader.at < len(payload):
            head = reader.varint()
            if head & 1:
                context, _ = reader.varint(), reader.varint()
            flags, error = (reader.varint(), reader.varint()) if head & 2 else (0, 0)
            name, signature = commands[head >> 2]
            values = [reader.value(letter, blobs) for letter in signature]
            streams[kind].append(Record(name, signature, values, context, flags, error))
    return streams


def varints(*numbers):
    out = bytearray()
    for number in (number % 2**64 for number in numbers):
        while number >= 128:
            out.append(number & 127 | 128)
            number >>= 7
        out.append(number)
    return out


def write_streams(path, streams):
    commands = {(record.name, record.signature): None for records in streams.values() for record in records}
    numbers = {command: number for number, command in enumerate(commands)}
    chunks = [(NAMES, "".join(f"{name}\0{signature}\0" for name, signature in commands).encode())]
    for kind, records in streams.items():
        out = bytearray()
        for record in records:
            out += varints(numbers[record.name, record.signature] << 2 | 3, record.context, 1, record.flags,
                           record.error)
            for letter, value in zip(record.signature, record.values):
                if letter == "p" and isinstance(value, bytes):
                    out += varints(1, len(value))
                    out += bytes(-len(out) % 4 if len(value) >= 4 else 0) + value
                elif letter in "pui":
                    out += varints(0, value) if letter == "p" else varints(value << 1 ^ value >> 63
                                                                           if letter == "i" else value)
                else:
                    out += value
        chunks.append((kind, bytes(out)))
    return write_chunks(path, [*chunks, (END, b"")])
