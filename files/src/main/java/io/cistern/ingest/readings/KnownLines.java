package io.cistern.ingest.readings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.cistern.column.Nanos;
import io.cistern.container.Column;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Sensors;
import io.cistern.container.Store;
import io.cistern.ingest.stage.ColumnIds;
import io.cistern.ingest.stage.FieldColumns;
import io.cistern.ingest.stage.UtcResolver;
import io.cistern.internal.catalog.Catalog;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.engine.Engine;
import io.cistern.internal.series.FeedTarget;
import io.cistern.internal.series.FeedWrite;
import io.cistern.table.NumberScanner;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The quick way for line protocol that a fleet sends again and again. It remembers the stored
 * columns for each line's key and fields, so a value goes straight from its text to the write.
 *
 * <p>It takes a body only if every line fits its container as that is, with no value to convert.
 * Any other is for {@link LineProtocol}, which stores the same. Thread-safe.
 */
public final class KnownLines {
  /** Past this, counted as below, everything is forgotten. It holds 200,000 ordinary sensors. */
  private static final long MOST_BYTES = 128 << 20;

  private static final int BYTES_PER_KEY = 400;
  private static final int BYTES_PER_COLUMN = 64;
  private static final int MOST_COLUMNS = ColumnIds.LIMIT / 2;
  private static final int MOST_SHAPES_PER_KEY = 16;

  /** The measurement and tags of a line. Its fields hold immutable values, so threads may race. */
  private static final class Key {
    final byte[] text;
    final SeriesKeys.Series series;
    volatile Shape[] shapes = {};

    /** The key that came after this one last time. A fleet reports in the same order. */
    @Nullable Key next;

    Key(byte[] text, SeriesKeys.Series series) {
      this.text = text;
      this.series = series;
    }

    String sensor() {
      return new String(series.sensor(), UTF_8);
    }
  }

  /**
   * Where the lines of a key go that have these fields, in this order.
   *
   * @param tags the values that are stored after those of the fields
   */
  private record Shape(int[] fields, FeedTarget target, byte[][] tags) {}

  private record Unknown(Key key, List<Integer> fields) {}

  private record Memory(ColumnIds ids, Map<ByteBuffer, Key> keys, AtomicLong bytes) {
    Memory() {
      this(new ColumnIds(), new ConcurrentHashMap<>(), new AtomicLong());
    }
  }

  private final Store store;
  private volatile Memory memory = new Memory();

  public KnownLines(Store store) {
    this.store = store;
  }

  /**
   * Parses a body whose lines are all known. It never waits for the store, so the write may be one
   * that the catalog has outdated.
   *
   * @param now the time of lines that have none
   */
  public Optional<FeedWrite> parse(byte[] body, TimeUnit precision, Instant now) {
    return new Pass(body, memory, null).parse(precision, now);
  }

  /** Does the same, but looks up the lines that are unknown or outdated. */
  public Optional<FeedWrite> lookUpAndParse(byte[] body, TimeUnit precision, Instant now) {
    Catalog catalog = store.unwrap(Engine.class).catalog();
    Object edition = catalog.edition();
    if (memory.bytes().get() > MOST_BYTES || memory.ids().count() > MOST_COLUMNS) {
      memory = new Memory();
    }
    Pass pass = new Pass(body, memory, edition);
    Optional<FeedWrite> write = pass.parse(precision, now);
    if (write.isPresent() || pass.rejected) {
      return write;
    }
    Sensors naming = store.sensors();
    List<Unknown> lines = List.copyOf(pass.unknown);
    List<Optional<Definition>> found =
        catalog.findAll(lines.stream().map(line -> naming.container(line.key().sensor())).toList());
    List<Column> columns = pass.memory.ids().all();
    for (int i = 0; i < lines.size(); i++) {
      Unknown line = lines.get(i);
      Optional<Shape> shape =
          found
              .get(i)
              .filter(series -> series.info().kind() == ContainerInfo.Kind.TIME_SERIES)
              .filter(series -> naming.idOf(series.name()).equals(line.key().sensor()))
              .flatMap(series -> shapeOf(line, columns, series, edition));
      if (shape.isEmpty()) {
        return Optional.empty();
      }
      remember(line.key(), shape.get(), edition, pass.memory);
    }
    return parse(body, precision, now);
  }

  private static Optional<Shape> shapeOf(
      Unknown line, List<Column> columns, Definition series, Object edition) {
    SeriesKeys.Series key = line.key().series;
    List<Column> fields = Lists.transform(line.fields(), columns::get);
    List<Column> tags = Lists.transform(Ints.asList(key.tagIds()), columns::get);
    return FieldColumns.ownedByLine(fields, tags, key.tagValues(), series.schema())
        .map(
            owned ->
                new Shape(
                    Ints.toArray(line.fields()),
                    new FeedTarget(edition, series, owned.columns()),
                    owned.tags().toArray(byte[][]::new)));
  }

  private static void remember(Key key, Shape shape, Object edition, Memory memory) {
    Shape[] before = key.shapes;
    Shape[] after =
        Stream.concat(Stream.of(shape), Stream.of(before).filter(old -> old.target().isOf(edition)))
            .limit(MOST_SHAPES_PER_KEY)
            .toArray(Shape[]::new);
    key.shapes = after;
    memory.bytes().addAndGet(BYTES_PER_COLUMN * (fieldCount(after) - fieldCount(before)));
  }

  private static long fieldCount(Shape[] shapes) {
    return Stream.of(shapes).mapToLong(shape -> shape.fields().length).sum();
  }

  /** One parsing of a body. */
  private static final class Pass implements LineSink {
    final Memory memory;
    final Set<Unknown> unknown = new LinkedHashSet<>();
    boolean rejected;

    /** The catalog's edition, if the pass is to find every line that must be looked up. */
    private final @Nullable Object edition;

    private final byte[] body;
    private final SeriesKeys newKeys;
    private final FeedWrite write = new FeedWrite();
    private @Nullable Key key;
    private int[] fields = new int[8];
    private int fieldCount;
    private long time;

    Pass(byte[] body, Memory memory, @Nullable Object edition) {
      this.body = body;
      this.memory = memory;
      this.edition = edition;
      this.newKeys = new SeriesKeys(memory.ids(), SeriesKeys.SENSOR_TAG, UnaryOperator.identity());
    }

    Optional<FeedWrite> parse(TimeUnit precision, Instant now) {
      new LineParser(memory.ids(), newKeys, Optional.of(precision), Optional.of(now), field -> {})
          .parse(body, body.length, this);
      return rejected || !unknown.isEmpty() ? Optional.empty() : Optional.of(write);
    }

    @Override
    public SeriesKeys.Series series(ByteBuffer span) {
      Key found = key == null ? null : key.next;
      if (found == null
          || !Arrays.equals(
              found.text, 0, found.text.length, body, span.position(), span.limit())) {
        found = find(span);
        if (key != null) {
          key.next = found;
        }
      }
      key = found;
      return found.series;
    }

    private Key find(ByteBuffer span) {
      Key known = memory.keys().get(span);
      if (known != null) {
        return known;
      }
      Key made =
          new Key(Arrays.copyOfRange(body, span.position(), span.limit()), newKeys.find(span));
      memory
          .bytes()
          .addAndGet(
              BYTES_PER_KEY
                  + 2L * made.text.length
                  + (long) BYTES_PER_COLUMN * made.series.tagIds().length);
      return Objects.requireNonNullElse(
          memory.keys().putIfAbsent(ByteBuffer.wrap(made.text), made), made);
    }

    @Override
    public void begin(SeriesKeys.Series series, UtcResolver utc, long line) {
      time = utc.seconds() * Nanos.PER_SECOND + utc.nanos();
      fieldCount = 0;
    }

    @Override
    public void addNumber(int column, NumberScanner number) {
      addWord(column, Double.doubleToRawLongBits(number.value()));
    }

    @Override
    public void addWord(int column, long word) {
      addField(column);
      write.addWord(word);
    }

    @Override
    public void addText(int column, String text) {
      addField(column);
      write.addBytes(text.getBytes(UTF_8));
    }

    private void addField(int column) {
      if (fieldCount == fields.length) {
        fields = Arrays.copyOf(fields, 2 * fieldCount);
      }
      fields[fieldCount++] = column;
    }

    @Override
    public void end(SeriesKeys.Series series) {
      Key ofLine = Objects.requireNonNull(key);
      for (Shape shape : ofLine.shapes) {
        if (Arrays.equals(shape.fields(), 0, shape.fields().length, fields, 0, fieldCount)
            && (edition == null || shape.target().isOf(edition))) {
          for (byte[] tag : shape.tags()) {
            write.addBytes(tag);
          }
          write.end(shape.target(), time);
          return;
        }
      }
      write.abandon();
      unknown.add(new Unknown(ofLine, Ints.asList(Arrays.copyOf(fields, fieldCount))));
    }

    @Override
    public void abandon() {
      write.abandon();
    }

    @Override
    public boolean nextLine() {
      return !rejected && (edition != null || unknown.isEmpty());
    }

    @Override
    public void reject(long line, String cause, String text) {
      rejected = true;
    }
  }
}
