id: drifting-sensor
description: The sensor read 0.2 ft high until it was cleaned
datastreams: [creek-level]
begins_at: 2021-03-01T00:00:00Z
ends_before: 2021-03-08T00:00:00Z
evaluate: v - 0.2
flags: [drift]
