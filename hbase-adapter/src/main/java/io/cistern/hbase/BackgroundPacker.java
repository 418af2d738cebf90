package io.cistern.hbase;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.CisternException;
import io.cistern.Settings;
import io.cistern.container.Store;
import io.cistern.series.Packer;
import io.cistern.storage.RowRange;
import io.cistern.store.StorageStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.BooleanUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a store packed while a long-lived process has it open.
 *
 * <p>One thread sweeps the table of readings again and again. It rests after each step for a
 * multiple of the time that the step took, so its share of the servers stays small however large
 * the store is. It remembers nothing that matters, and any number may run on one store.
 */
public final class BackgroundPacker implements AutoCloseable {
  /** The shortest pause between sweeps, or {@code PT0S} for no background packing. */
  public static final String INTERVAL = "cistern.pack.interval";

  /** How many segments that were never packed make a row worth rewriting. */
  public static final String MIN_SEGMENTS = "cistern.pack.min.segments";

  /** Whether to ask HBase for a major compaction after packing. */
  public static final String COMPACT = "cistern.pack.compact";

  private static final Logger LOG = LoggerFactory.getLogger(BackgroundPacker.class);
  private static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(1);
  private static final int DEFAULT_MIN_SEGMENTS = 24;

  /** How often a sweep also takes rows with fewer segments, such as those of a month that ended. */
  private static final Duration THOROUGH_EVERY = Duration.ofHours(6);

  private static final int ROWS_PER_SEARCH = 1024;
  private static final int REST_PER_WORK = 4;
  private static final int REST_PER_COMPACTION = 20;

  private final Store store;
  private final Packer packer;
  private final Duration interval;
  private final int minSegments;
  private final boolean compact;
  private final Thread thread = new Thread(this::run, "cistern-pack");
  private final CountDownLatch closed = new CountDownLatch(1);
  private long thoroughDue = System.nanoTime();
  private long compactionDue = System.nanoTime();
  private boolean rowsReplaced;

  private BackgroundPacker(Store store) {
    Settings settings = store.settings();
    this.store = store;
    this.packer = StorageStore.of(store).series().packer();
    this.interval = settings.get(INTERVAL, Duration::parse).orElse(DEFAULT_INTERVAL);
    this.minSegments = settings.get(MIN_SEGMENTS, Integer::valueOf).orElse(DEFAULT_MIN_SEGMENTS);
    this.compact = compacts(settings);
  }

  /** Starts packing, unless the store's settings turn that off. Close it before the store. */
  public static BackgroundPacker start(Store store) {
    BackgroundPacker background = new BackgroundPacker(store);
    if (background.interval.compareTo(Duration.ZERO) > 0) {
      background.thread.setDaemon(true);
      background.thread.start();
    }
    return background;
  }

  /** Returns whether packing is to be followed by a {@link Compaction}. */
  public static boolean compacts(Settings settings) {
    return settings
        .get(COMPACT, text -> BooleanUtils.toBoolean(Ascii.toLowerCase(text), "true", "false"))
        .orElse(true);
  }

  private void run() {
    try {
      long pause = interval.toNanos();
      while (!closed.await(pause, TimeUnit.NANOSECONDS)) {
        long start = System.nanoTime();
        sweepOrLog();
        pause = Math.max(interval.toNanos(), REST_PER_WORK * (System.nanoTime() - start));
        compactOrLog();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void sweepOrLog() throws InterruptedException {
    try {
      boolean thorough = System.nanoTime() - thoroughDue >= 0;
      sweep(thorough ? 1 : Math.max(1, minSegments));
      if (thorough) {
        thoroughDue = System.nanoTime() + THOROUGH_EVERY.toNanos();
      }
    } catch (RuntimeException e) {
      warn("Cannot pack now; the next sweep tries again", e);
    }
  }

  private void sweep(int segments) throws InterruptedException {
    long settled = store.now().toEpochMilli();
    byte[] from = {};
    List<byte[]> rows;
    do {
      long start = System.nanoTime();
      // The scanner is closed before resting, so that the server need not keep it.
      rows =
          packer
              .pending(List.of(new RowRange(from, new byte[0])), segments)
              .limit(ROWS_PER_SEARCH)
              .toList();
      for (List<byte[]> group : Lists.partition(rows, Packer.ROWS_AT_A_TIME)) {
        Packer.Outcome outcome = packer.pack(group, settled);
        outcome.damaged().forEach(LOG::warn);
        rowsReplaced |= outcome.rows() > 0;
        TimeUnit.NANOSECONDS.sleep(REST_PER_WORK * (System.nanoTime() - start));
        start = System.nanoTime();
        from = RowRange.after(group.get(group.size() - 1));
      }
    } while (rows.size() == ROWS_PER_SEARCH);
  }

  private void compactOrLog() {
    long start = System.nanoTime();
    if (compact && rowsReplaced && start - compactionDue >= 0) {
      rowsReplaced = false;
      try {
        Compaction.run(store);
      } catch (CisternException e) {
        warn("Cannot compact after packing; HBase will in its own time", e);
      }
      compactionDue = System.nanoTime() + REST_PER_COMPACTION * (System.nanoTime() - start);
    }
  }

  private void warn(String message, RuntimeException cause) {
    if (closed.getCount() > 0) {
      LOG.warn(message, cause);
    }
  }

  /** Stops at once. A row is packed by one atomic change, so none is left half done. */
  @Override
  public void close() {
    closed.countDown();
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(5));
  }
}
