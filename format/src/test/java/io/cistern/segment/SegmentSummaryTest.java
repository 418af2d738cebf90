package io.cistern.segment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.column.Batch;
import io.cistern.column.ColumnType;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.Scanner;
import org.junit.jupiter.api.Test;

class SegmentSummaryTest {
  private static final SegmentKey KEY = new SegmentKey(SegmentKey.Origin.IMPORT, "writer", 17);

  /** A hundred readings, one a second from 1970. */
  private static Batch readings() {
    Batch batch = new Batch();
    Vector liters = batch.addColumn("liters", ColumnType.DOUBLE);
    Vector noisy = batch.addColumn("noisy", ColumnType.DOUBLE);
    Vector pulses = batch.addColumn("pulses", ColumnType.INT);
    Vector huge = batch.addColumn("huge", ColumnType.LONG);
    Vector volts = batch.addColumn("volts", ColumnType.FLOAT);
    Vector note = batch.addColumn("a note", ColumnType.STRING);
    Vector empty = batch.addColumn("empty", ColumnType.DOUBLE);
    for (int i = 0; i < 100; i++) {
      batch.addTime(i * Nanos.PER_SECOND);
      liters.add(i == 50 ? -0.25 : 0.1);
      noisy.add(i / 3.0);
      pulses.add(i < 10 || i > 19 ? null : (Object) i);
      huge.add(Long.MAX_VALUE - i);
      volts.add(1.5f - i);
      note.add(i % 4 == 0 ? "ok" : null);
      empty.addNull();
    }
    return batch;
  }

  /** The fixtures must open for ever, so never write them again. */
  private static SegmentKey golden(int version) throws IOException {
    String name = "/golden/summary-" + version + ".qualifier";
    try (InputStream in = SegmentSummaryTest.class.getResourceAsStream(name)) {
      return SegmentKey.parse(new Scanner(in, "UTF-8").nextLine().getBytes(UTF_8));
    }
  }

  @Test
  void versionTwoHasTheSumOfLongDoubles() throws IOException {
    SegmentSummary summary = Objects.requireNonNull(SegmentSummary.of(golden(2)));

    // The thirds from 0 to 33, each as its shortest decimal.
    assertThat(Objects.requireNonNull(summary.column("noisy")).longSum())
        .isEqualByComparingTo("1649.9999999999999999");
    assertThat(facts(summary, "liters")).isEqualTo("100 sum 965e-2 -0.25..0.1 0.1@0 0.1@99");
    assertThat(SegmentSummary.encode(readings())).isEqualTo(golden(2).summary());
  }

  @Test
  void versionOneStillOpens() throws IOException {
    SegmentKey key = golden(1);
    SegmentSummary summary = Objects.requireNonNull(SegmentSummary.of(key));

    assertThat(key.writer()).isEqualTo("writer");
    assertThat(summary.rows()).isEqualTo(100);
    assertThat(summary.lastTime()).isEqualTo(99 * Nanos.PER_SECOND);
    assertThat(facts(summary, "liters")).isEqualTo("100 sum 965e-2 -0.25..0.1 0.1@0 0.1@99");
    assertThat(facts(summary, "noisy")).isEqualTo("100 no sum 0.0..33.0 0.0@0 33.0@99");
    assertThat(facts(summary, "pulses")).isEqualTo("10 sum 145e-0 10..19 10@10 19@19");
    assertThat(facts(summary, "huge")).startsWith("100 no sum 9223372036854775708..");
    assertThat(facts(summary, "volts")).isEqualTo("100 no sum -97.5..1.5 1.5@0 -97.5@99");
    assertThat(Objects.requireNonNull(summary.column("a note")).count()).isEqualTo(25);
    assertThat(summary.column("empty")).isNull();
    assertThat(contradicts(key.summary(), Segment.encode(readings()))).isFalse();
  }

  @Test
  void aDamagedSummaryCountsAsNoneAndOneOfOtherReadingsIsFoundOut() {
    String text = SegmentSummary.encode(readings());
    byte[] segment = Segment.encode(readings());
    assertThat(contradicts(text, segment)).isFalse();
    assertThat(contradicts(text, Segment.encode(readings().slice(0, 99)))).isTrue();
    for (int i = 0; i < text.length() - 1; i++) {
      String damaged =
          text.substring(0, i) + (text.charAt(i) == 'x' ? '!' : 'x') + text.substring(i + 1);
      assertThat(SegmentSummary.of(KEY.withSummary(damaged))).isNull();
      assertThat(contradicts(damaged, segment)).isTrue();
    }
  }

  @Test
  void fewReadingsAndRepeatedInstantsGetNone() {
    assertThat(SegmentSummary.encode(readings().slice(0, 63))).isEmpty();
    Batch repeating = readings();
    repeating.addAll(readings(), 99, 100);
    assertThat(SegmentSummary.encode(repeating)).isEmpty();
  }

  private static boolean contradicts(String summary, byte[] segment) {
    return SegmentSummary.contradicts(
        new StoredSegment(KEY.withSummary(summary), 0, segment, null));
  }

  private static String facts(SegmentSummary summary, String name) {
    ColumnSummary column = Objects.requireNonNull(summary.column(name));
    return String.format(
        "%s %s %s..%s %s@%s %s@%s",
        column.count(),
        column.hasSum() ? "sum " + column.sum() + "e-" + column.places() : "no sum",
        column.least(),
        column.greatest(),
        column.first(),
        column.firstTime() / Nanos.PER_SECOND,
        column.last(),
        column.lastTime() / Nanos.PER_SECOND);
  }
}
