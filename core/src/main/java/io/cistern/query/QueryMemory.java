package io.cistern.query;

import io.cistern.Settings;
import io.cistern.UnavailableException;
import io.cistern.column.Wkt;
import io.cistern.internal.query.syntax.Place;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that one run of a query holds, to sort, group or choose rows; all else streams. The
 * queries of a process share one limit. Sizes are estimates for a 64-bit JVM, on the high side.
 */
final class QueryMemory implements AutoCloseable {
  private static final String SETTING = "cistern.query.max.memory.bytes";
  private static final int DEFAULT_SHARE_OF_HEAP = 4;
  private static final long OBJECT_BYTES = 24;
  private static final int REFERENCE_BYTES = 8;

  private static final AtomicLong HELD_BY_ALL = new AtomicLong();

  /** Gives back the share of a result that a program never closed. */
  private static final Cleaner CLEANER = Cleaner.create();

  private final long limit;
  private final AtomicLong held = new AtomicLong();
  private final Cleaner.Cleanable release = CLEANER.register(this, releasing(held));

  QueryMemory(Settings settings) {
    limit =
        settings
            .get(SETTING, Long::parseUnsignedLong)
            .orElse(Runtime.getRuntime().maxMemory() / DEFAULT_SHARE_OF_HEAP);
  }

  /** The bytes that one step of the query holds. */
  final class Share {
    private final Place place;
    private final String what;
    private long bytes;

    /** Past the limit, the error points at the place and says what was held. */
    Share(Place place, String what) {
      this.place = place;
      this.what = what;
    }

    /** Takes more bytes, or gives some back if the number is negative. */
    void add(long more) {
      bytes += more;
      long own = held.addAndGet(more);
      long all = HELD_BY_ALL.addAndGet(more);
      if (more > 0 && own > limit) {
        throw place.cannot(
            String.format(
                Locale.ROOT,
                "hold more than %,d bytes of %s in memory: narrow the query, or raise %s",
                limit,
                what,
                SETTING));
      } else if (more > 0 && all > limit) {
        throw new UnavailableException(
            "Cannot hold more " + what + " in memory while other queries run: try again shortly",
            new IllegalStateException("all queries together have reached " + SETTING));
      }
    }

    /** Returns whether the share is large enough to matter to other queries. */
    boolean isLarge() {
      return bytes > limit / 16;
    }

    void clear() {
      if (bytes != 0) {
        add(-bytes);
      }
    }
  }

  /** Returns the size of a column's value, or of an array or a list of them. */
  static long sizeOf(@Nullable Object value) {
    if (value == null) {
      return 0;
    } else if (value instanceof Number) {
      return OBJECT_BYTES;
    } else if (value instanceof String || value instanceof Wkt) {
      return 3 * OBJECT_BYTES + 2L * value.toString().length();
    } else if (value instanceof byte[] bytes) {
      return OBJECT_BYTES + bytes.length;
    } else if (value instanceof List<?> list) {
      return OBJECT_BYTES + sizeOf(list.toArray());
    }
    long size = OBJECT_BYTES;
    if (value instanceof Object[] values) {
      for (Object element : values) {
        size += REFERENCE_BYTES + sizeOf(element);
      }
    }
    return size;
  }

  @Override
  public void close() {
    release.clean();
  }

  private static Runnable releasing(AtomicLong held) {
    return () -> HELD_BY_ALL.addAndGet(-held.getAndSet(0));
  }
}
