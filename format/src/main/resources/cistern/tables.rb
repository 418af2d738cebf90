require 'json'

module Cistern
  # A failure whose message says all there is to say.
  class Error < StandardError; end

  # A container's entry in the catalog.
  class Container
    FORMAT = 3
    KEY_LENGTHS = { 'MONTH' => 7, 'DAY' => 10, 'HOUR' => 13 }.freeze

    attr_reader :name

    def initialize(name, json)
      @name = name
      @definition = JSON.parse(json)
      return if @definition['format'] <= FORMAT

      raise Error, "Cannot read #{name}: a newer Cistern wrote it, so load that one's jar"
    end

    def series?
      @definition['kind'] == 'TIME_SERIES'
    end

    # Returns the name of the collection's own table, or nil.
    def table
      @definition['table']
    end

    def keys
      fields.take(key_count).map { |field| name_of(field) }
    end

    # These three describe the columns besides the key, in the same order.
    def columns
      fields.drop(key_count).map { |field| name_of(field) }
    end

    def types
      fields.drop(key_count).map { |field| field['cistern.type'] }
    end

    def stored_names
      @definition['storedNames'].drop(key_count)
    end

    # Returns whether it has changed to shorter rows, which share their times with the longer ones.
    def mixed_rows?
      @definition['format'] == 2 || @definition['mixedRows'] == true
    end

    # Returns whether some of its readings may wait in the table series_journal.
    def journaled?
      @definition['format'] == 3
    end

    # Returns the key of the row that holds a time in nanoseconds.
    def row_key(nanos, bucket = @definition['bucket'])
      "#{name}##{Java::IoCisternColumn::Nanos.toInstant(nanos).toString[0, KEY_LENGTHS.fetch(bucket)]}"
    end

    # Returns the first reading time that has not expired, by this machine's clock.
    def kept_from
      age = @definition['expiry'] && java.time.Duration.parse(@definition['expiry'])
      cutoff = age && Java::IoCisternColumn::Nanos.of(java.time.Instant.now.minus(age))
      [@definition['expiredBefore'], cutoff].compact.max
    end

    private

    def fields
      @definition['schema']['fields']
    end

    def key_count
      @definition['schema']['cistern.keys'].to_i
    end

    def name_of(field)
      field['cistern.name'] || field['name']
    end
  end

  # Reads the tables of one namespace through the shell's connection.
  class Tables
    Bytes = org.apache.hadoop.hbase.util.Bytes
    Client = Java::OrgApacheHadoopHbaseClient
    CellUtil = org.apache.hadoop.hbase.CellUtil
    SegmentKey = Java::IoCisternSegment::SegmentKey

    # A row of the table series, which has no cells if all its readings wait in the journal.
    SeriesRow = Struct.new(:key, :result)

    def initialize(shell, namespace)
      @shell = shell
      @namespace = namespace
      @loads = {}
    end

    def containers(prefix)
      scan('catalog', prefixed(fold(prefix))).map { |row| container_in(row) }.reject(&:nil?)
    end

    def find(name)
      container_in(get('catalog', fold(name)))
    end

    def container(name)
      find(name) || raise(Error, "Cannot find the container '#{name}' in the namespace #{@namespace}")
    end

    # Yields the key and the SeriesCells of each row that may hold a time from..to, in nanoseconds.
    def each_series_row(series, from, to)
      from = [from, series.kept_from].max
      return if from >= to

      # The journal is read first, so a reading that is moved meanwhile is never missed.
      journal = journal_for(series)
      found = series.mixed_rows? ? nested_rows(series, journal, from, to) : plain_rows(series, journal, from, to)
      found.each do |rows|
        cells = Java::IoCisternInspect::SeriesCells.new(series.stored_names, series.types, from, to)
        rows.each do |row|
          naming(row.key) do
            add_segments(row.result, cells)
            cells.addWaiting(journal, row.key)
          end
        end
        naming(rows.first.key) { yield Bytes.toString(rows.first.key), cells }
      end
    end

    # Returns each row of a collection whose key begins so: its row key, and its values as text.
    def rows(collection, prefix)
      marker = bytes(collection.table ? 'cistern' : 'm')
      scan(collection.table || 'collections', prefixed("#{collection.name}##{prefix}"))
        .reject { |row| Bytes.toString(row.getValue(marker, bytes(''))).to_s.start_with?('1 removed') }
        .map { |row| [Bytes.toString(row.getRow), naming(row.getRow) { values(collection, row) }] }
    end

    private

    def journal_for(series)
      journal = Java::IoCisternSegment::JournalRows.new
      row = series.journaled? ? get('series_journal', 'journal') : nil
      return journal if row.nil? || row.isEmpty

      row.rawCells.each do |cell|
        name = Bytes.toString(CellUtil.cloneQualifier(cell))
        value = CellUtil.cloneValue(cell)
        next if name == '#start'

        if name != 'state'
          naming(bytes("journal of series_journal, at its cell '#{name}'")) { journal.add(name, cell.getTimestamp, value) }
        elsif !Bytes.toString(value).start_with?('1 ')
          raise Error, "Cannot read series_journal: a newer Cistern wrote it, so load that one's jar"
        end
      end
      journal
    end

    # Returns the rows from one key to another, with those that only the journal has so far.
    def series_rows(journal, first, last)
      Enumerator.new do |rows|
        keys = journal.keys(bytes(first), bytes("#{last}\0")).to_a
        scan('series', between(first, last)).each do |row|
          while keys.any? && Bytes.compareTo(keys.first, row.getRow) <= 0
            key = keys.shift
            rows << SeriesRow.new(key, nil) unless Bytes.equals(key, row.getRow)
          end
          rows << SeriesRow.new(row.getRow, row)
        end
        keys.each { |key| rows << SeriesRow.new(key, nil) }
      end.lazy
    end

    def plain_rows(series, journal, from, to)
      series_rows(journal, series.row_key(from), series.row_key(to - 1)).map { |row| [row] }
    end

    # Groups each row with the shorter ones within its time, whose keys begin with its own.
    def nested_rows(series, journal, from, to)
      outer = %w[MONTH DAY].flat_map do |bucket|
        series_rows(journal, series.row_key(from, bucket), series.row_key(from, bucket)).to_a
      end
      rest = series_rows(journal, series.row_key(from, 'HOUR'), series.row_key(to - 1, 'HOUR'))
      Enumerator.new do |nests|
        nest = []
        [outer, rest].each do |rows|
          rows.each do |row|
            unless nest.empty? || Bytes.startsWith(row.key, nest.first.key)
              nests << nest
              nest = []
            end
            nest << row
          end
        end
        nests << nest unless nest.empty?
      end
    end

    def between(first, last)
      Client::Scan.new.withStartRow(bytes(first)).withStopRow(bytes(last), true)
    end

    # A column has cells in two families after its collection's version count was changed.
    def values(collection, row)
      newest = row.rawCells.sort_by(&:getTimestamp).map do |cell|
        [Bytes.toString(CellUtil.cloneQualifier(cell)), CellUtil.cloneValue(cell)]
      end.to_h
      collection.stored_names.zip(collection.types).map do |name, type|
        Java::IoCisternInspect::CellText.ofCell(type, newest[name])
      end
    end

    def add_segments(row, cells)
      cells.startRow
      (row ? row.rawCells : []).each do |cell|
        next unless CellUtil.matchingFamily(cell, bytes('r'))

        qualifier = CellUtil.cloneQualifier(cell)
        key = SegmentKey.parse(qualifier)
        arrival = key.origin == SegmentKey::Origin::BULK ? commit_of(key.writer) : cell.getTimestamp
        history = row.getValue(bytes('h'), qualifier)
        cells.add(qualifier, arrival, CellUtil.cloneValue(cell), history) if arrival
      end
    end

    # A bulk load's cells arrive when it is committed, and until then are not there.
    def commit_of(load)
      @loads.fetch(load) do
        cell = get('catalog', "#load #{load}").getColumnLatestCell(bytes('c'), bytes('outcome'))
        committed = cell && Bytes.toString(CellUtil.cloneValue(cell)) == 'committed'
        @loads[load] = committed ? cell.getTimestamp : nil
      end
    end

    def container_in(row)
      state, name, json = %w[state name definition].map do |qualifier|
        Bytes.toString(row.getValue(bytes('c'), bytes(qualifier)))
      end
      Container.new(name, json) if state.to_s.start_with?('live ')
    end

    def naming(key)
      yield
    rescue Java::IoCisternColumn::CorruptDataException => e
      raise Error, "Cannot read the row #{Bytes.toString(key)}: #{e.message}"
    end

    def get(name, key)
      table(name).get(Client::Get.new(bytes(key)))
    end

    def scan(name, range)
      Enumerator.new do |rows|
        scanner = table(name).getScanner(range)
        begin
          scanner.each { |row| rows << row }
        ensure
          scanner.close
        end
      end.lazy
    end

    def prefixed(prefix)
      Client::Scan.new.setRowPrefixFilter(bytes(prefix))
    end

    def table(name)
      @shell.hbase_table("#{@namespace}:#{name}").table
    end

    def fold(name)
      name.to_java(:string).toLowerCase(java.util.Locale::ROOT)
    end

    def bytes(text)
      text.to_java_bytes
    end
  end
end
