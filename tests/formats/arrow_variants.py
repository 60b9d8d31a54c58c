"""Writes one table with Arrow, in each encoding and codec: arrow_variants.py ROW_COUNT DIRECTORY"""

import sys
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

DELTAS = {"id": "DELTA_BINARY_PACKED", "small": "DELTA_BINARY_PACKED", "word": "DELTA_BYTE_ARRAY", "price": "DELTA_BYTE_ARRAY", "flag": "RLE"}
STREAMS = dict.fromkeys(["id", "small", "ratio", "price"], "BYTE_STREAM_SPLIT") | {"word": "DELTA_LENGTH_BYTE_ARRAY"}
VARIANTS = {
    "dictionary": {"compression": "none", "dictionary_pagesize_limit": 2000, "use_deprecated_int96_timestamps": True},
    "delta": {"compression": "none", "use_dictionary": False, "column_encoding": DELTAS, "data_page_version": "2.0"},
    "split": {"compression": "none", "use_dictionary": False, "column_encoding": STREAMS},
    "codecs": {"compression": {"id": "brotli", "small": "gzip", "word": "lz4", "ratio": "zstd", "price": "snappy"},
               "data_page_version": "2.0", "use_dictionary": ["small"]},
}


def make_row(i):
    """The same values as format_variant_row() in parquet_peers_test.cpp."""
    return {
        "id": (i * 0x9E3779B97F4A7C15 + 2**63) % 2**64 - 2**63,
        "small": None if i % 7 == 3 else i - 5,
        "flag": None if i % 11 == 4 else i % 3 == 0,
        "word": None if i % 5 == 2 else f"語{i // 3}",
        "ratio": i + 0.5,
        "price": Decimal(i - 7),
        "time": datetime(1970, 1, 1) + timedelta(seconds=i),
        "span": timedelta(minutes=i),
        "items": None if i % 6 == 5 else [{"sku": f'"{i}', "tags": [None, j][:j]} if j != 3 else None for j in range(i % 6)],
    }


if __name__ == "__main__":
    rows = [make_row(i) for i in range(int(sys.argv[1]))]
    table = pa.Table.from_pylist(rows)
    for name, options in VARIANTS.items():
        pq.write_table(table, Path(sys.argv[2]) / f"{name}.parquet", data_page_size=len(rows) // 4, write_batch_size=len(rows) // 40 + 5,
                       write_page_index=True, **options)
