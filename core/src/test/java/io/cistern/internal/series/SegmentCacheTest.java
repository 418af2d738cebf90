package io.cistern.internal.series;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import io.cistern.column.Batch;
import io.cistern.segment.Segment;
import io.cistern.segment.SegmentKey;
import io.cistern.segment.StoredSegment;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SegmentCacheTest {
  private static final byte[] ROW = {1};

  private long now;

  @Test
  void aFullCacheKeepsItsSegmentsUntilTheyHaveLainUnused() {
    Ticker clock =
        new Ticker() {
          @Override
          public long read() {
            return now;
          }
        };
    SegmentCache cache = new SegmentCache(2000, CacheBuilder.newBuilder().ticker(clock));
    IntStream.of(0, 0, 0, 1, 2, 3).forEach(number -> cache.offer(ROW, segment(number)));
    assertThat(found(cache)).containsExactly(0, 1);

    now += Duration.ofMinutes(11).toNanos();
    IntStream.of(2, 2, 3, 0).forEach(number -> cache.offer(ROW, segment(number)));
    assertThat(found(cache)).containsExactly(2, 3);
  }

  private static List<Integer> found(SegmentCache cache) {
    return IntStream.range(0, 4)
        .filter(number -> cache.find(ROW, segment(number).key()) != null)
        .boxed()
        .toList();
  }

  private static StoredSegment segment(int number) {
    Batch batch = new Batch();
    IntStream.range(0, 100).forEach(batch::addTime);
    SegmentKey key = new SegmentKey(SegmentKey.Origin.IMPORT, "writer", number);
    return new StoredSegment(key, 0, Segment.encode(batch), null);
  }
}
