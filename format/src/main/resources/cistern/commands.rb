module Cistern
  # Each public method is a shell command, with "cistern_" before its name.
  class Commands
    Nanos = Java::IoCisternColumn::Nanos
    PAGE_LINES = 1000
    HELP = <<-TEXT.gsub(/^ +/, '').freeze
      cistern_containers ['PREFIX']      containers, with their columns
      cistern_readings 'READING_m42'     decoded readings
      cistern_versions 'READING_m42'     every version of each reading, with its arrival
      cistern_segments 'READING_m42'     the cells that hold the readings
      cistern_rows 'ACCOUNTS' [, 'KEY']  a collection's rows, or those whose key begins so
      cistern_bills ['ACCOUNT']          issued bills
      cistern_namespace 'NAME'           use the store in another namespace

      The three commands for readings take from:, to: (excluded), as_of: and limit:, as in
      cistern_readings 'READING_m42', from: '2026-03-01', to: '2026-03-01T06:00:00+01:00'
      A date means midnight UTC.
    TEXT

    class << self
      attr_accessor :namespace

      # As with the shell's own commands, a failure ends a script but not a session.
      def run(name, arguments)
        shell = TOPLEVEL_BINDING.receiver.instance_variable_get(:@shell)
        new(Tables.new(shell, namespace)).public_send(name, *arguments)
        nil
      rescue StandardError, java.lang.Exception => e
        raise unless shell.interactive?

        puts "ERROR: #{e.message}"
      end
    end

    self.namespace = ENV.fetch('CISTERN_SHELL_NAMESPACE', 'cistern')

    def initialize(tables)
      @tables = tables
    end

    def help
      puts HELP
    end

    def namespace(name)
      self.class.namespace = name
    end

    def containers(prefix = '')
      lines = @tables.containers(prefix).map do |found|
        kind = found.series? ? 'time series' : 'collection'
        [found.name, kind, found.keys.join(', '), found.columns.join(', ')]
      end
      show(%w[name kind key columns], lines)
    end

    def readings(name, options = {})
      series = series_named(name)
      show_series(series, options, series.keys + series.columns) do |_key, cells, as_of|
        cells.readings(as_of)
      end
    end

    def versions(name, options = {})
      series = series_named(name)
      header = series.keys + series.columns + %w[arrival writer]
      show_series(series, options, header) { |_key, cells, as_of| cells.versions(as_of) }
    end

    def segments(name, options = {})
      header = %w[row cell arrival readings last columns]
      show_series(series_named(name), options, header) do |key, cells, as_of|
        cells.segments(as_of).map { |line| [key] + line.to_a }
      end
    end

    def rows(name, prefix = '')
      collection = @tables.container(name)
      raise Error, "Cannot list rows of the time series #{name}: use cistern_readings" if collection.series?

      lines = @tables.rows(collection, prefix).map { |key, values| [key] + values }
      show(['row'] + collection.columns, lines)
    end

    # A row of BILLS counts only if a row of BILL_RUNS has its token. A run of format 1 has just one.
    def bills(account = nil)
      runs = named_rows('BILL_RUNS', '').map { |key, run| run.merge('number' => key[/\d+\z/].to_i) }.to_a
      numbers = runs.flat_map { |run| [run['run'], *run['row_tokens'].to_s.split].product([run['number']]) }.to_h
      prefixes = runs.map { |run| key_of(run['period'], *account) }.uniq.sort
      lines = prefixes.lazy.flat_map { |prefix| named_rows('BILLS', prefix) }.map do |key, bill|
        _, period, id, token = key.split('#').map { |part| unescaped(part) }
        total = bill['total'].empty? ? '' : java.math.BigDecimal.new(bill['total']).setScale(2).toString
        numbers[token] &&
          [id, period, numbers[token].to_s, bill['revision'], bill['status'], bill['liters'], total, key]
      end
      show(%w[account period run revision status liters total row], lines.reject(&:nil?))
    end

    private

    def named_rows(name, prefix)
      collection = @tables.find(name)
      return [] unless collection

      @tables.rows(collection, prefix).map { |key, values| [key, collection.columns.zip(values).to_h] }
    end

    # In a composite key, "$" and two hex digits stand for each character up to "$".
    def key_of(*parts)
      parts.map { |part| "#{part.to_s.gsub(/[\x00-$]/) { |c| format('$%02x', c.ord) }}#" }.join
    end

    def unescaped(part)
      part.gsub(/\$(\h\h)/) { Regexp.last_match(1).hex.chr }
    end

    def series_named(name)
      series = @tables.container(name)
      raise Error, "Cannot list readings of the collection #{name}: use cistern_rows" unless series.series?

      series
    end

    def show_series(series, given, header)
      options = checked(given)
      from = Nanos.of(instant(options['from']) || Nanos::MIN)
      to = Nanos.of(instant(options['to']) || Nanos::MAX)
      as_of = (instant(options['as_of']) || Nanos::MAX).toEpochMilli
      lines = Enumerator.new do |out|
        @tables.each_series_row(series, from, to) do |key, cells|
          yield(key, cells, as_of).each { |line| out << line.to_a }
        end
      end
      show(header, options['limit'] ? lines.lazy.take(options['limit']) : lines)
    end

    def checked(given)
      raise Error, "Cannot use #{given.inspect}: write from: '2026-03-01'" unless given.is_a?(Hash)

      options = given.map { |key, value| [key.to_s.downcase, value] }.to_h
      unknown = options.keys - %w[from to as_of limit]
      raise Error, "Cannot use #{unknown.first}: write from, to, as_of or limit" if unknown.any?

      options
    end

    def instant(text)
      text && java.time.OffsetDateTime.parse(text.include?('T') ? text : "#{text}T00:00:00Z").toInstant
    rescue java.time.format.DateTimeParseException, NoMethodError
      raise Error, "Cannot read the time #{text}: write it like '2026-03-01' or '2026-03-01T08:00:00Z'"
    end

    # Prints aligned columns a page at a time, so that a long series needs little memory.
    def show(header, lines)
      widths = header.map(&:length)
      count = 0
      lines.each_slice(PAGE_LINES) do |page|
        page = page.map { |line| line.map { |text| printable(text) } }
        page.each { |line| widths = widths.zip(line.map(&:length)).map(&:max) }
        (count.zero? ? [header] + page : page).each do |line|
          puts line.zip(widths).map { |text, width| text.ljust(width) }.join('  ').rstrip
        end
        count += page.size
      end
      puts "#{count} row(s)"
    end

    def printable(text)
      text.gsub(/[[:cntrl:]]/) { |character| format('\\x%02X', character.ord) }
    end
  end
end
