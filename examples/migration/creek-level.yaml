id: creek-level
description: Water level above the weir
station: weir
quantity: level
unit: ft
configs:
  - ends_before: 2018-01-01T00:00:00Z
    source: {store: legacy, table: levels, time: ts, zone: "-08:00", column: level, where: {site: 7}}
  - begins_at: 2018-01-01T00:00:00Z
    ends_before: 2020-01-01T00:00:00Z
    source: {store: influx, measurement: stage, field: cm, where: {site: 7}}
    evaluate: v / 30.48
  - begins_at: 2020-01-01T00:00:00Z
    source: {container: READING_creek, column: level_m}
    evaluate: v / 0.3048
