package io.cistern.hbase;

import com.google.common.base.Stopwatch;
import io.cistern.StorageException;
import io.cistern.hbase.ClockTable.Writer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;

/**
 * Waits for the writes in flight, of all clients.
 *
 * @param self this client's id in the clock's table
 * @param window how long a client may be silent before it is taken for dead
 * @param patience how long to wait in all for those that are alive
 */
record Settling(ClockTable table, String self, Duration window, Duration patience) {
  private static final long LONGEST_PAUSE_MILLIS = 20;

  /**
   * A look that takes longer counts as this much silence. While the server or this process is
   * stalled, others cannot be heard.
   */
  static final long MOST_SILENCE_PER_LOOK = TimeUnit.MILLISECONDS.toNanos(100);

  /**
   * Returns once every client has finished its writes up to a stamp.
   *
   * @param finished how far another client has come
   * @param ownFinished whether this client has
   */
  void await(long stamp, ToLongFunction<Writer> finished, BooleanSupplier ownFinished) {
    Stopwatch waited = Stopwatch.createStarted();
    Map<Writer, Long> silence = new HashMap<>();
    long looked = 0;
    for (long pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      long sinceLastLook = Math.min(waited.elapsed().toNanos() - looked, MOST_SILENCE_PER_LOOK);
      looked = waited.elapsed().toNanos();
      Map<Writer, Long> unfinished = new HashMap<>();
      for (Writer writer : table.writers()) {
        if (!writer.id().equals(self) && finished.applyAsLong(writer) < stamp) {
          long silent = silence.getOrDefault(writer, -sinceLastLook) + sinceLastLook;
          unfinished.put(writer, silent);
          if (silent > window.toNanos()) {
            table.withdraw(writer);
          }
        }
      }
      if (unfinished.isEmpty() && ownFinished.getAsBoolean()) {
        return;
      }
      silence = unfinished;
      if (waited.elapsed().compareTo(patience.plus(window)) > 0) {
        throw new StorageException(
            "Cannot go on while an earlier write is unfinished, as one has been for %d s. Check that every region is online, and try again"
                .formatted(waited.elapsed().toSeconds()),
            new TimeoutException());
      }
      sleep(pause);
    }
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StorageException("Cannot wait for earlier writes: interrupted", e);
    }
  }
}
