openapi: 3.0.3
info:
  title: Cistern
  version: 0.1.0
  description: >-
    Readings in, by InfluxDB line protocol; datapoints, accounts and bills out. Ranges include their
    start and exclude their end. Percent-encode each name in a path, such as `#` as `%23`.
security: [{fullToken: []}]
paths:
  /write:
    post:
      summary: Store line protocol, as InfluxDB 1 does
      description: >-
        Answers 204 once every point is durable. A 400 names the bad lines; the others are stored.
        The body may be gzipped. Other parameters, such as `db`, `org` and `bucket`, are ignored.
      security: [{ingestToken: []}, {fullToken: []}]
      parameters:
        - $ref: '#/components/parameters/precision'
        - $ref: '#/components/parameters/p'
      requestBody:
        required: true
        content:
          text/plain: {schema: {type: string}, example: "water,sensor=m42 liters=12.5,psi=61.2"}
      responses:
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Failure'}
  /api/v2/write:
    post:
      summary: Store line protocol, as InfluxDB 2 does
      description: >-
        The same as `/write`.
      security: [{ingestToken: []}, {fullToken: []}]
      parameters:
        - $ref: '#/components/parameters/precision'
      requestBody:
        required: true
        content:
          text/plain: {schema: {type: string}, example: "water,sensor=m42 liters=12.5,psi=61.2"}
      responses:
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Failure'}
  /query:
    post:
      summary: Accept a collector's CREATE DATABASE, which does nothing
      security: [{ingestToken: []}, {fullToken: []}]
      parameters:
        - $ref: '#/components/parameters/influxql'
        - $ref: '#/components/parameters/p'
      responses:
        '200': {description: Done., content: {application/json: {}}}
        default: {$ref: '#/components/responses/Failure'}
  /ping:
    get:
      summary: Answer as InfluxDB does
      security: []
      responses:
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Failure'}
    head:
      summary: Answer as InfluxDB does
      security: []
      responses:
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Failure'}
  /health:
    get:
      summary: Tell within 3 s whether the store answers and has room; 503 if not
      security: []
      responses:
        '200': {description: Done., content: {application/json: {}}}
        default: {$ref: '#/components/responses/Failure'}
  /metrics:
    get:
      summary: Prometheus metrics
      security: [{ingestToken: []}, {fullToken: []}]
      responses:
        '200': {description: Done., content: {text/plain: {}}}
        default: {$ref: '#/components/responses/Failure'}
  /openapi.yaml:
    get:
      summary: This document
      security: []
      responses:
        '200': {description: Done., content: {application/yaml: {}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/session:
    post:
      x-role: viewer
      summary: Exchange the full token, or a person's, for a `key` that stands for it for 12 hours
      responses:
        '200': {description: Done., content: {application/json: {}}}
        default: {$ref: '#/components/responses/Failure'}
    get:
      summary: Get the caller's `name` and `role`, the server's `zone`, and the last run's `billing_zone`
      responses:
        '200': {description: Done., content: {application/json: {}}}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      x-role: viewer
      summary: End the session whose key is sent
      responses:
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Failure'}
  /api/sensor-prefix:
    get:
      summary: The `prefix` of the sensors' containers, which is `READING_` unless the store has another
      responses:
        '200': {description: Done., content: {application/json: {}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/containers:
    get:
      summary: List containers by name
      parameters:
        - $ref: '#/components/parameters/prefix'
        - $ref: '#/components/parameters/q'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Container'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/containers/{name}:
    get:
      summary: Describe a container
      parameters:
        - $ref: '#/components/parameters/name'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Container'}}}
        default: {$ref: '#/components/responses/Failure'}
    put:
      summary: Create a container, or add the columns that it lacks
      description: Another kind, key, type or unit is refused.
      parameters:
        - $ref: '#/components/parameters/name'
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Container'}}}
      responses:
        '200':
          description: The container as it now is.
          content: {application/json: {schema: {$ref: '#/components/schemas/Container'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/containers/{name}/rows:
    post:
      summary: Put rows, each an object with the key and any other columns
      description: Every row is checked before any is written. A column that a row leaves out keeps its value.
      parameters:
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/zone'
      requestBody:
        required: true
        content:
          application/json: {schema: {type: array, items: {type: object}}}
          application/x-ndjson: {}
      responses:
        '200':
          description: They are stored durably.
          content: {application/json: {schema: {type: object, properties: {rows: {type: integer}}}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/containers/{name}/datapoints:
    get:
      summary: Read one numeric column, with its annotations applied
      description: >-
        Without `limit`, the whole range is streamed, and a failure partway breaks the connection.
      parameters:
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/column'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/order'
        - $ref: '#/components/parameters/unit'
        - $ref: '#/components/parameters/raw'
        - $ref: '#/components/parameters/as_of'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/aggregate'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Datapoint'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/query:
    get:
      summary: Run TQL
      parameters:
        - $ref: '#/components/parameters/tql'
        - $ref: '#/components/parameters/as_of'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Row'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
    post:
      x-role: viewer
      summary: Run TQL, perhaps with values for its parameters
      parameters:
        - $ref: '#/components/parameters/as_of'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/format'
      requestBody:
        required: true
        content:
          text/plain: {schema: {type: string}}
          application/json: {schema: {$ref: '#/components/schemas/BoundQuery'}}
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Row'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/datastreams:
    get:
      summary: List datastreams
      parameters:
        - $ref: '#/components/parameters/q'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Datastream'}}}
        default: {$ref: '#/components/responses/Failure'}
    post:
      x-role: approver
      summary: Store a datastream, or a list of them
      parameters:
        - $ref: '#/components/parameters/zone'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Datastream'}}
          application/yaml: {schema: {$ref: '#/components/schemas/Datastream'}}
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Datastream'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/datastreams/{id}:
    get:
      summary: Get a datastream; `CONTAINER#column` is one without a definition
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Datastream'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/datastreams/{id}/datapoints:
    get:
      summary: Read a datastream, stitched and corrected
      description: >-
        Without `limit`, the whole range is streamed, and a failure partway breaks the connection.
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/order'
        - $ref: '#/components/parameters/unit'
        - $ref: '#/components/parameters/raw'
        - $ref: '#/components/parameters/as_of'
        - $ref: '#/components/parameters/window'
        - $ref: '#/components/parameters/aggregate'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Datapoint'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/datastreams/{id}/extent:
    get:
      summary: Get the range that holds every point; empty if there is none
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Span'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/datastreams/{id}/chart:
    get:
      summary: Get the first, lowest, highest and last point of each step of a range
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/width'
        - $ref: '#/components/parameters/within'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/zone'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Chart'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/datastreams/{id}/meters:
    get:
      summary: Tell whether a row of the meters file reads it, as a `register` or not, and in which `unit`
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200': {description: Done., content: {application/json: {}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/containers/{name}/extent:
    get:
      summary: Get the range that holds every reading of a time series; empty if there is none
      parameters:
        - $ref: '#/components/parameters/name'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Span'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/containers/{name}/runs:
    get:
      summary: Get the newest 200 runs of readings with one value; needs a column
      parameters:
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/column'
        - $ref: '#/components/parameters/within'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/zone'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Runs'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/annotations:
    get:
      summary: List annotations, in the order in which they apply
      parameters:
        - $ref: '#/components/parameters/datastream'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Annotation'}}}
        default: {$ref: '#/components/responses/Failure'}
    post:
      x-role: clerk
      summary: Store an annotation, or a list of them
      parameters:
        - $ref: '#/components/parameters/zone'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Annotation'}}
          application/yaml: {schema: {$ref: '#/components/schemas/Annotation'}}
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Annotation'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/annotations/{id}:
    get:
      summary: Get an annotation
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Annotation'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/annotations/{id}/enable:
    post:
      x-role: clerk
      summary: Switch an annotation on
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Annotation'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/annotations/{id}/disable:
    post:
      x-role: clerk
      summary: Switch an annotation off
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Annotation'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/sensors/{id}:
    get:
      summary: Get a sensor's datastreams, meter settings and accounts
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/tenant'
        - $ref: '#/components/parameters/zone'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sensor'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/sensors/{id}/usage:
    get:
      summary: Get validated litres by hour, day or month; needs both ends and a zone
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/tenant'
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/zone'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Usage'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts:
    get:
      summary: List accounts by id
      parameters:
        - $ref: '#/components/parameters/q'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Account'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}:
    get:
      summary: Get an account, with its `meters`
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      x-role: approver
      summary: Remove an account; its history and its bills stay
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '204': {description: Removed.}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}/erase:
    post:
      x-role: approver
      summary: Remove a person's details from every version and bill, for good
      parameters:
        - $ref: '#/components/parameters/id'
        - {name: 'yes', in: query, required: true, description: Confirms it., schema: {type: boolean}}
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Signed'}}
      responses:
        '200':
          description: The ledger's `entry`, the counts `versions` and `bills`, the attributes `erased` and `kept`, and what may hold the details `elsewhere`.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/invoice-template:
    get:
      summary: Get the Mustache template of invoices
      responses:
        '200': {description: Done., content: {text/plain: {}}}
        default: {$ref: '#/components/responses/Failure'}
    put:
      x-role: approver
      summary: Check a template, and use it for all invoices
      requestBody:
        content: {text/plain: {}}
      responses:
        '204': {description: Saved.}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      x-role: approver
      summary: Go back to the standard template
      responses:
        '204': {description: Done.}
        default: {$ref: '#/components/responses/Failure'}
  /api/runs/{number}/invoices:
    get:
      summary: Get the invoices and reversals that a run or a decision made, as one document
      parameters:
        - $ref: '#/components/parameters/number'
      responses:
        '200': {description: Done., content: {text/html: {}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/meters:
    get:
      summary: List the meters, with a record for each link
      parameters:
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: The columns of `cistern meters list`.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/meters/{id}:
    delete:
      x-role: approver
      summary: Remove a sensor's meter settings and links
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '204': {description: Removed.}
        default: {$ref: '#/components/responses/Failure'}
  /api/imports:
    get:
      summary: List the imported files
      parameters:
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: The columns of `cistern imports`.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
    post:
      x-role: clerk
      summary: Import the file that is the body
      description: The options are those of `cistern import`. A list of columns has commas between them.
      parameters:
        - {name: name, in: query, description: 'What messages and the list of imports call the file.', schema: {type: string}}
        - {name: kind, in: query, description: 'What it holds. The default is readings.', schema: {type: string, enum: [readings, accounts, meters]}}
        - {name: dry_run, in: query, description: 'Store nothing.', schema: {type: boolean}}
        - $ref: '#/components/parameters/zone'
        - {name: date_order, in: query, description: 'The order of dates like 01/02/2026.', schema: {type: string, enum: [dmy, mdy, ymd]}}
        - {name: decimal, in: query, description: 'The decimal mark.', schema: {type: string, enum: [point, comma]}}
        - {name: precision, in: query, description: 'The unit of times that count from 1970.', schema: {type: string, enum: [s, ms, us, ns]}}
        - {name: sensor, in: query, description: 'The sensor of a file that has only one.', schema: {type: string}}
        - {name: sensor_column, in: query, description: 'The column that names the sensor.', schema: {type: string}}
        - {name: wide, in: query, description: 'What to call the values, if each column is a sensor.', schema: {type: string}}
        - {name: time_column, in: query, description: 'The columns of the time.', schema: {type: string}}
        - {name: channel_column, in: query, description: 'The columns that say what a row measures.', schema: {type: string}}
        - {name: columns, in: query, description: 'Names in place of a header.', schema: {type: string}}
        - {name: text_column, in: query, description: 'Columns to keep as text.', schema: {type: string}}
        - {name: number_column, in: query, description: 'Columns to read as numbers.', schema: {type: string}}
        - {name: keep_last, in: query, description: 'Later rows correct earlier ones.', schema: {type: boolean}}
        - {name: replace, in: query, description: 'Undo corrections made since.', schema: {type: boolean}}
        - {name: delimiter, in: query, description: 'What separates cells.', schema: {type: string, enum: [comma, semicolon, tab, space, bar]}}
        - {name: encoding, in: query, description: 'Such as windows-1252.', schema: {type: string}}
        - {name: sheet, in: query, description: 'The sheet of a workbook.', schema: {type: string}}
      requestBody:
        required: true
        content: {application/octet-stream: {}}
      responses:
        '200':
          description: >-
            The `understanding`, `notes` and `first_rows`, with times in `zone`; how many rows were
            `read`, `stored`, `repeated` and `rejected`; and the first 1,000 `rejections`.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/imports/{id}/revert:
    post:
      x-role: clerk
      summary: Take an import's readings back; repeat it if it is cut off
      parameters:
        - $ref: '#/components/parameters/id'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Signed'}}
      responses:
        '200':
          description: The counts `sensors`, `taken` and `left`, the `bills` that it touches, and `notes`.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}/bills:
    get:
      summary: List an account's bills, oldest first
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Bill'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}/bills/{period}:
    get:
      summary: Get a bill, with its `meters` and `revisions`
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/made_in'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Bill'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}/bills/{period}/revisions:
    get:
      summary: List every revision, reversal and hold of a bill, oldest first
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Each with the `run` that made it.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Bill'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}/bills/{period}/explanation:
    get:
      summary: Follow a bill from its reads to its total
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/made_in'
      responses:
        '200': {description: Done., content: {text/plain: {}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}/bills/{period}/invoice:
    get:
      summary: Get a printable invoice
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/revision'
        - $ref: '#/components/parameters/made_in'
      responses:
        '200': {description: Done., content: {text/html: {}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/periods/{period}/bills:
    get:
      summary: List a period's bills as they stand
      parameters:
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/status'
        - $ref: '#/components/parameters/code'
        - $ref: '#/components/parameters/q'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/order'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Bill'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/runs:
    get:
      summary: List bill runs, oldest first
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
    post:
      x-role: clerk
      summary: Bill a period, and answer when the run has ended
      description: >-
        A run that changes nothing, or is dry, is not recorded and has no `number`. While one run is
        under way, another gets 429. A clerk may make a draft or a dry run, or bill one account.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/RunRequest'}}
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/runs/current:
    get:
      summary: Get the run that this server has under way
      responses:
        '200':
          description: Its `period`, `kind`, `by` and the part `done`, from 0 to 1; or an empty object.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/runs/{number}:
    get:
      summary: Get an entry of the ledger, with the `unbilled` water that it found and the entry that it was `ended_by`
      parameters:
        - $ref: '#/components/parameters/number'
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/runs/{number}/bills:
    get:
      summary: List the bills, revisions and holds that a run made
      parameters:
        - $ref: '#/components/parameters/number'
        - $ref: '#/components/parameters/status'
        - $ref: '#/components/parameters/code'
        - $ref: '#/components/parameters/q'
        - $ref: '#/components/parameters/sort'
        - $ref: '#/components/parameters/order'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Bill'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/runs/{number}/queue:
    get:
      summary: Count the holds, flags and revisions of a run or a draft by code
      parameters:
        - $ref: '#/components/parameters/number'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: For each `code`, whether its bills are `held`, how many `bills` have it, the money `at_stake`, and the `release_ways` that can settle it.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/runs/{number}/approve:
    post:
      x-role: approver
      summary: Issue exactly the bills of a draft
      parameters:
        - $ref: '#/components/parameters/number'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Signed'}}
      responses:
        '200':
          description: The new entry of the ledger.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/runs/{number}/discard:
    post:
      x-role: clerk
      summary: Drop a draft
      parameters:
        - $ref: '#/components/parameters/number'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Signed'}}
      responses:
        '200':
          description: The new entry of the ledger.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/runs/{number}/cancel:
    post:
      x-role: approver
      summary: Take back all that a run did
      parameters:
        - $ref: '#/components/parameters/number'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Signed'}}
      responses:
        '200':
          description: The new entry of the ledger.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}/bills/{period}/release:
    post:
      x-role: clerk
      summary: Bill a held account
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/period'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Releasing'}}
      responses:
        '200':
          description: The new entry of the ledger.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}/bills/{period}/adjust:
    post:
      x-role: clerk
      summary: Add a credit or a fee to a bill
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/period'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Adjusting'}}
      responses:
        '200':
          description: The new entry of the ledger.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/accounts/{id}/bills/{period}/cancel:
    post:
      x-role: clerk
      summary: Reverse a bill, and free its period
      parameters:
        - $ref: '#/components/parameters/id'
        - $ref: '#/components/parameters/period'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Signed'}}
      responses:
        '200':
          description: The new entry of the ledger.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/periods/{period}/release:
    post:
      x-role: clerk
      summary: Release all that are held with a `code`; `refused` says why some stay held
      parameters:
        - $ref: '#/components/parameters/period'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/Releasing'}}
      responses:
        '200':
          description: The new entry of the ledger.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/periods/{period}:
    get:
      summary: Get a period as it stands, over all its runs and cycles
      parameters:
        - $ref: '#/components/parameters/period'
      responses:
        '200':
          description: >-
            Its `total`; how many are `billed`, `estimated` and `held`; its `liters`,
            `estimated_liters` and `held_liters`; and its open `drafts`.
          content:
            application/json: {schema: {type: object}}
        default: {$ref: '#/components/responses/Failure'}
  /api/periods:
    get:
      summary: List the periods that have bills or an open draft, by their end
      parameters:
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Each `period` with its `from` and `to`.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/periods/{period}/queue:
    get:
      summary: Count a period's holds and flags by code
      parameters:
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: For each `code`, whether its bills are `held`, how many `bills` have it, the money `at_stake`, and the `release_ways` that can settle it.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/periods/{period}/unbilled:
    get:
      summary: Find the water that no account had, by the links and readings of now
      parameters:
        - $ref: '#/components/parameters/period'
      responses:
        '200':
          description: How many `sensors` the store has, the `cases`, their `liters`, and the `largest` 10,000.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/periods/{period}/ledger:
    get:
      summary: List a period's runs, drafts and decisions, newest first
      parameters:
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: The columns of `cistern ledger`.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/periods/{period}/gaps:
    get:
      summary: List the days of service that no bill of any cycle covers
      parameters:
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: The columns of `cistern month-end`.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/periods/{period}/balance:
    get:
      summary: Compare the water supplied and billed in each district
      parameters:
        - $ref: '#/components/parameters/period'
        - $ref: '#/components/parameters/per'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: The columns of `cistern balance`.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/calendar:
    get:
      summary: List the season and other values of each month
      parameters:
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: The columns of `cistern calendar list`.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
    post:
      x-role: approver
      summary: Store values for some months
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                months:
                  type: array
                  description: Each has a `month`, such as `2026-07` or `7`, and values by name.
                  items: {type: object}
      responses:
        '200':
          description: How many of the months `changed`.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: '#/components/responses/Failure'}
  /api/ledger:
    get:
      summary: List every run, draft and decision
      parameters:
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: The columns of `cistern ledger`.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/postings:
    get:
      summary: List what finance books
      parameters:
        - $ref: '#/components/parameters/run'
        - $ref: '#/components/parameters/after_run'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: The columns of `cistern postings`. The header `Cistern-Through-Run` is the next `after_run`.
          content:
            application/json: {schema: {type: array, items: {type: object}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
  /api/leaks:
    get:
      summary: Find continuous flow; needs both ends and a zone
      parameters:
        - $ref: '#/components/parameters/from'
        - $ref: '#/components/parameters/to'
        - $ref: '#/components/parameters/zone'
        - $ref: '#/components/parameters/format'
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Leak'}}}
            text/csv: {}
            application/x-ndjson: {}
        default: {$ref: '#/components/responses/Failure'}
components:
  securitySchemes:
    fullToken:
      type: http
      scheme: bearer
      description: >-
        The full token, or a person's. A viewer may call every GET; another operation names the
        least role in `x-role`, or else needs the full token. The scheme `Token`, and Basic with
        any user, work too.
    ingestToken: {type: http, scheme: bearer, description: Only sends readings.}
  responses:
    Failure:
      description: >-
        400 a mistake in the request, 401 no valid token, 403 the wrong token or role, 404 no such thing,
        413 past a limit of size, 429 a bill run is under way, 503 too busy, too slow, or the
        store is in trouble.
      content:
        application/json:
          schema:
            type: object
            properties:
              code: {type: string}
              message: {type: string}
              error: {type: string, description: 'The message again, for InfluxDB 1 clients.'}
  parameters:
    id:
      name: id
      in: path
      required: true
      schema: {type: string}
    name:
      name: name
      in: path
      required: true
      schema: {type: string}
    number:
      name: number
      in: path
      required: true
      schema: {type: integer}
    period:
      name: period
      in: path
      required: true
      description: A month like `2026-06`, or a bill's or run's `period`.
      schema: {type: string}
    run:
      name: run
      in: query
      description: Only this run's.
      schema: {type: integer}
    after_run:
      name: after_run
      in: query
      description: Only those of later runs.
      schema: {type: integer}
    per:
      name: per
      in: query
      required: true
      description: The accounts' column that names their district.
      schema: {type: string}
    precision:
      name: precision
      in: query
      description: The unit of the lines' times. The default is nanoseconds.
      schema: {type: string, enum: [ns, 'n', us, u, ms, s, m, h]}
    p:
      name: p
      in: query
      description: The token, for a collector that cannot send a header.
      schema: {type: string}
    influxql:
      name: q
      in: query
      description: The statement, unless it is sent as a form.
      schema: {type: string}
    tql:
      name: q
      in: query
      required: true
      description: The query.
      schema: {type: string}
    q:
      name: q
      in: query
      description: Words that must all occur, in any case.
      schema: {type: string}
    prefix:
      name: prefix
      in: query
      description: How the names begin.
      schema: {type: string}
    from:
      name: from
      in: query
      description: The start, included. An instant, epoch milliseconds, or a date or local time in the zone.
      schema: {type: string}
    to:
      name: to
      in: query
      description: The end, excluded.
      schema: {type: string}
    zone:
      name: zone
      in: query
      description: The zone of dates, local times and windows. The default is the server's, if it has one.
      schema: {type: string}
    limit:
      name: limit
      in: query
      description: The size of a page, whose `Link` header gives the next. Without it, all is streamed.
      schema: {type: integer, minimum: 1, maximum: 100000}
    after:
      name: after
      in: query
      description: The name, id or time of the last record of the page before.
      schema: {type: string}
    format:
      name: format
      in: query
      schema: {type: string, enum: [json, csv, jsonl]}
    order:
      name: order
      in: query
      schema: {type: string, enum: [asc, desc]}
    column:
      name: column
      in: query
      description: The default is the only column, or else `liters`.
      schema: {type: string}
    unit:
      name: unit
      in: query
      description: The unit to convert to.
      schema: {type: string}
    raw:
      name: raw
      in: query
      description: Whether to give values as stored, without formulas or annotations.
      schema: {type: boolean}
    as_of:
      name: as_of
      in: query
      description: See only what had arrived by this time.
      schema: {type: string}
    window:
      name: window
      in: query
      description: Give a record for each window of a length like `15m`, `6h`, `day` or `3months`, with `time`, `ends_before` and the aggregates.
      schema: {type: string}
    aggregate:
      name: aggregate
      in: query
      description: Names with commas between. The default is `count,min,mean,max,sum`.
      schema: {type: string}
    within:
      name: within
      in: query
      description: Only these times, in order, as `FROM/TO,FROM/TO`.
      schema: {type: string}
    tenant:
      name: account
      in: query
      description: Only as far as the sensor serves this account. It needs a zone.
      schema: {type: string}
    width:
      name: width
      in: query
      description: The number of steps.
      schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}
    datastream:
      name: datastream
      in: query
      description: Only the annotations of this datastream.
      schema: {type: string}
    status:
      name: status
      in: query
      schema: {type: string, enum: [billed, estimated, held, not_held]}
    code:
      name: code
      in: query
      description: A hold's code, a flag, or in a run's list `revised`.
      schema: {type: string}
    sort:
      name: sort
      in: query
      schema: {type: string, enum: [account_id, status, liters, adjustment, standing_total, at_stake]}
    revision:
      name: revision
      in: query
      description: An earlier revision. After a cancellation they count from 1 again, and the later is meant.
      schema: {type: integer, minimum: 1}
    made_in:
      name: run
      in: query
      description: The revision, reversal or hold that this run made.
      schema: {type: integer}
  schemas:
    Row: {type: object, additionalProperties: true}
    BoundQuery:
      type: object
      required: [query]
      properties:
        query: {type: string}
        parameters: {type: object}
    Container:
      type: object
      required: [kind, columns]
      properties:
        name: {type: string, readOnly: true}
        kind: {type: string, enum: [collection, time_series]}
        key_columns: {type: integer, default: 1, description: How many of the first columns are the key.}
        columns:
          type: array
          items:
            type: object
            required: [name, type]
            properties:
              name: {type: string}
              type:
                type: string
                description: >-
                  `boolean`, `byte`, `short`, `int`, `long`, `float`, `double`, `string` or `timestamp`,
                  any of those with `_array`, `blob` or `geometry`.
              unit: {type: string}
    Datapoint:
      type: object
      properties:
        time: {type: string, format: date-time}
        value: {type: number}
        flags: {type: string, nullable: true}
        annotations: {type: string, nullable: true}
    Datastream:
      type: object
      required: [id]
      properties:
        id: {type: string}
        description: {type: string}
        station: {type: string}
        quantity: {type: string}
        unit: {type: string}
        attributes: {type: object}
        configs: {type: array, items: {type: object}}
        derived: {type: object}
    Annotation:
      type: object
      required: [id]
      properties:
        id: {type: string}
        description: {type: string}
        datastreams: {type: array, items: {type: string}}
        stations: {type: array, items: {type: string}}
        begins_at: {type: string, format: date-time}
        ends_before: {type: string, format: date-time}
        evaluate: {type: string}
        steps: {type: string}
        exclude: {type: boolean}
        flags: {type: array, items: {type: string}}
        attributes: {type: object}
        enabled: {type: boolean}
    Span:
      type: object
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        label: {type: string}
    Line:
      type: object
      properties:
        times: {type: array, items: {type: integer, description: Milliseconds since 1970.}}
        values: {type: array, items: {type: number, nullable: true}}
        readings: {type: integer}
    Chart:
      type: object
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        unit: {type: string}
        corrected: {$ref: '#/components/schemas/Line'}
        raw: {$ref: '#/components/schemas/Line'}
        gaps: {type: array, items: {$ref: '#/components/schemas/Span'}}
        annotations: {type: array, items: {$ref: '#/components/schemas/Span'}}
        seams: {type: array, items: {$ref: '#/components/schemas/Span'}}
    Usage:
      type: object
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        per: {type: string}
        bars: {type: array, items: {type: object}}
        flags: {type: array, items: {$ref: '#/components/schemas/Span'}}
        problems: {type: array, items: {type: string}, description: Why bills would be held.}
        errors: {type: array, items: {type: string}, description: Why some time has no bars.}
    Runs:
      type: object
      properties:
        runs: {type: array, items: {type: object}}
        more: {type: boolean}
    Sensor:
      type: object
      properties:
        sensor_id: {type: string}
        billed_datastream: {type: string, nullable: true}
        other_datastreams: {type: array, items: {type: string}}
        container: {type: string, nullable: true}
        text_columns: {type: array, items: {type: string}}
        metered: {type: array, items: {type: object}, description: The datastreams that its meters read.}
        linked:
          type: array
          description: When it serves the `account`, if one is given.
          items: {$ref: '#/components/schemas/Span'}
        meters: {type: array, items: {type: object}}
        accounts: {type: array, items: {$ref: '#/components/schemas/Account'}}
    Account:
      type: object
      properties:
        account_id: {type: string}
        billing_name: {type: string}
        billing_address: {type: string}
        billing_email: {type: string}
        sensor_ids: {type: array, items: {type: string}}
        tariff: {type: string}
        class: {type: string}
        attributes: {type: object}
        meter_ids: {type: array, items: {type: string}, description: In a list. Its linked sensors too.}
        earlier_values:
          type: array
          description: The `value` that a `column` had `until` a date. The other fields are the latest.
          items: {type: object}
        meters: {type: array, items: {type: object}}
    Bill:
      type: object
      properties:
        account_id: {type: string}
        period_start: {type: string, format: date}
        period_end: {type: string, format: date}
        status: {type: string}
        liters: {type: number, nullable: true}
        estimated_liters: {type: number, nullable: true}
        total: {type: number, nullable: true}
        revision: {type: integer}
        adjustment: {type: number, nullable: true}
        flags: {type: string, nullable: true}
        standing_total: {type: number, nullable: true}
        zone: {type: string}
        bill_number: {type: string, nullable: true}
        reason_code: {type: string, nullable: true}
        reason: {type: string, nullable: true}
        period: {type: string}
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        tariff: {type: string}
        class: {type: string}
        meters: {type: array, items: {type: object}}
        revisions: {type: array, items: {type: object}}
        run: {type: integer}
        at_stake: {type: number, nullable: true}
        release_ways: {type: string, nullable: true, description: 'The ways that can settle its hold, with spaces between.'}
        account_changed: {type: boolean, description: Whether current terms would take other values of the account.}
    RunRequest:
      type: object
      required: [period]
      properties:
        period: {type: string}
        accounts: {type: array, items: {type: string}}
        tariff: {type: string}
        class: {type: string}
        where: {type: object, description: 'One column of the accounts with its value, like {"cycle": "3"}.'}
        current_terms: {type: boolean}
        dry_run: {type: boolean}
        draft: {type: boolean}
        by: {type: string}
        reason: {type: string}
      example: {period: 2026-06-01/2026-07-01/Europe/Madrid, accounts: [A-1004]}
    Signed:
      type: object
      properties:
        by: {type: string}
        reason: {type: string}
    Releasing:
      type: object
      required: [way, reason]
      properties:
        way: {type: string, enum: [estimate, liters, accept]}
        liters: {type: number}
        code: {type: string}
        by: {type: string}
        reason: {type: string}
    Adjusting:
      type: object
      required: [amount, reason]
      properties:
        amount: {type: number}
        line: {type: string}
        by: {type: string}
        reason: {type: string}
    Run:
      type: object
      properties:
        kind: {type: string}
        number: {type: integer}
        period: {type: string}
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        as_of: {type: string, format: date-time}
        chosen_accounts: {type: boolean}
        of_run: {type: integer, nullable: true}
        at: {type: string, format: date-time}
        by: {type: string}
        reason: {type: string}
        ended_by: {type: object, nullable: true}
        billed: {type: integer}
        estimated: {type: integer}
        held: {type: integer}
        issued: {type: integer}
        revised: {type: integer}
        amount: {type: number}
        adjustments: {type: number}
        metered_liters: {type: number}
        billed_liters: {type: number}
        estimated_liters: {type: number}
        held_liters: {type: number}
        unbilled_liters: {type: number}
        unbilled: {type: array, items: {type: object}}
    Leak:
      type: object
      properties:
        sensor_id: {type: string}
        account_id: {type: string}
        from: {type: string, format: date-time}
        to: {type: string, format: date-time}
        ongoing: {type: boolean}
        liters_per_hour: {type: number}
        leaked_liters: {type: number}
