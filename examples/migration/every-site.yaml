# One datastream for each site that the old servers have: level-7, level-8 and so on.
id: level-${site}
for_each: [site]
station: site-${site}
quantity: level
unit: ft
configs:
  - ends_before: 2018-01-01T00:00:00Z
    source: {store: legacy, table: levels, time: ts, zone: "-08:00", column: level}
  - begins_at: 2018-01-01T00:00:00Z
    source: {store: influx, measurement: stage, field: cm}
    evaluate: v / 30.48
