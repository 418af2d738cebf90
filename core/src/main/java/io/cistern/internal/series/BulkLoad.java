package io.cistern.internal.series;

import io.cistern.CisternException;
import io.cistern.container.SeriesLoader;
import io.cistern.internal.storage.RowChange;
import io.cistern.segment.SegmentKey;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * An import whose cells reach the table by another road, such as HFiles. They stay invisible until
 * {@link #commit()}, and count as having arrived at that moment, whatever their timestamps are.
 */
public final class BulkLoad {
  private final SeriesStore series;
  private final String id;

  BulkLoad(SeriesStore series, String id) {
    this.series = series;
    this.id = id;
  }

  public String id() {
    return id;
  }

  /**
   * Returns a loader that hands its changes to the sink rather than write them.
   *
   * @param part tells this loader from the load's others; a higher part's values are the newer
   */
  public SeriesLoader loader(int part, Consumer<List<RowChange>> sink) {
    AtomicLong sequence = new AtomicLong((long) part << Integer.SIZE);
    return series.loader(new SegmentWriter(SegmentKey.Origin.BULK, id, sequence), sink);
  }

  /** Makes every cell of the load visible. Call it once all of them are in the table. */
  public void commit() {
    if (!series.loads().decide(id, true)) {
      throw new CisternException("Cannot commit the bulk load " + id + ": it was aborted");
    }
  }

  /** Gives the load up unless it is committed. The next pack deletes its cells. */
  public void abort() {
    series.loads().decide(id, false);
  }
}
