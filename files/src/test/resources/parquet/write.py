"""Writes the made-up Parquet files of ParquetTest with pyarrow, which shares no code with the reader."""
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

ROWS = range(60)
START = datetime(2026, 6, 13, tzinfo=timezone.utc)


def table(time_type):
    return pa.table({
        "meter": [f"00{row % 2}" for row in ROWS],
        "time": pa.array([START + timedelta(minutes=row) for row in ROWS], time_type),
        "liters": [None if row == 1 else row / 4 for row in ROWS],
        "price": pa.array([Decimal(row) / 100 for row in ROWS], pa.decimal128(9, 2)),
        "count": pa.array([4_000_000_000 + row for row in ROWS], pa.uint32()),
        "bins": [[row, 1] for row in ROWS],
        "radio": [None if row == 1 else {"ok": row > 0} for row in ROWS],
    })


instants = table(pa.timestamp("us", "UTC"))
for name, rows, options in [
    ("snappy", instants, dict(row_group_size=25, write_page_checksum=True)),
    ("zstd-v2", instants, dict(compression="zstd", data_page_version="2.0", use_dictionary=False,
                               column_encoding={"time": "DELTA_BINARY_PACKED", "liters": "BYTE_STREAM_SPLIT"},
                               data_page_size=64, write_batch_size=16, store_decimal_as_integer=True)),
    ("gzip-int96", instants, dict(compression="gzip", use_deprecated_int96_timestamps=True)),
    ("lz4-local", table(pa.timestamp("ns")), dict(compression="lz4")),
    ("plain", instants, dict(compression="none")),
]:
    pq.write_table(rows, name + ".parquet", store_schema=False, write_statistics=False, **options)
