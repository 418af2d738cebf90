package io.cistern.benchmark;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * How much of a virtual machine's processor time its host has given to others, by Linux's count.
 *
 * @param stolen the ticks that the host took
 * @param all those and every other tick
 */
record HostLoad(long stolen, long all) {
  private static final Path COUNTS = Path.of("/proc/stat");
  private static final int KINDS_OF_TICK = 8;
  private static final double DISTURBING_SHARE = 0.05;

  static HostLoad now() throws IOException {
    if (!Files.exists(COUNTS)) {
      return new HostLoad(0, 0);
    }
    List<Long> ticks =
        Splitter.on(' ')
            .omitEmptyStrings()
            .splitToStream(Files.readAllLines(COUNTS).get(0))
            .skip(1)
            .limit(KINDS_OF_TICK)
            .map(Long::valueOf)
            .toList();
    return new HostLoad(
        ticks.get(KINDS_OF_TICK - 1), ticks.stream().mapToLong(Long::longValue).sum());
  }

  /** Returns whether the host has taken enough since then to spoil a measurement. */
  boolean hasDisturbed() throws IOException {
    HostLoad later = now();
    return (double) (later.stolen - stolen) > DISTURBING_SHARE * (double) (later.all - all);
  }
}
