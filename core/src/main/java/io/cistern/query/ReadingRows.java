package io.cistern.query;

import com.google.common.base.Suppliers;
import io.cistern.column.Batch;
import io.cistern.column.Nanos;
import io.cistern.column.Vector;
import io.cistern.internal.query.term.Rows;
import io.cistern.internal.series.SeriesPart;
import io.cistern.segment.ColumnSketch;
import io.cistern.segment.DecimalColumn;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Readings of one series as a table's rows. They are decoded when a value is first asked for. */
class ReadingRows implements Rows {
  final SeriesLayout layout;
  private final String container;
  private final int size;
  private final Supplier<Batch> decode;
  private @Nullable Batch batch;

  ReadingRows(String container, SeriesLayout layout, int size, Supplier<Batch> decode) {
    this.container = container;
    this.layout = layout;
    this.size = size;
    this.decode = decode;
  }

  final Batch batch() {
    if (batch == null) {
      batch = decode.get();
    }
    return batch;
  }

  @Override
  public final int size() {
    return size;
  }

  @Override
  public final @Nullable Object get(int row, int column) {
    if (column <= layout.timeColumn()) {
      return column == layout.timeColumn() ? Nanos.toInstant(time(row)) : container;
    }
    return layout.has(column) ? batch().column(layout.positionOf(column)).get(row) : null;
  }

  @Override
  public final @Nullable Vector numbers(int column) {
    return layout.hasNumbers(column) ? batch().column(layout.positionOf(column)) : null;
  }

  @Override
  public final long[] times() {
    return batch().times();
  }

  @Override
  public long time(int row) {
    return batch().time(row);
  }

  @Override
  public final Rows decoded() {
    Batch readings = batch();
    return layout.rows(container, readings);
  }

  /** Returns some of the rows, in their order. */
  final ReadingRows select(int[] rows) {
    return rows.length == size
        ? this
        : new ReadingRows(container, layout, rows.length, () -> batch().select(rows));
  }

  /** A whole segment, whose sums and times can be had without decoding it to a batch. */
  static final class OfSegment extends ReadingRows {
    private final SeriesPart.Encoded part;
    private final @Nullable DecimalColumn[] decimals;
    private final boolean[] tried;
    private final long step;
    private final Supplier<long[]> times;

    OfSegment(String container, SeriesLayout layout, SeriesPart.Encoded part) {
      this(container, layout, part, Suppliers.memoize(part::times));
    }

    private OfSegment(
        String container, SeriesLayout layout, SeriesPart.Encoded part, Supplier<long[]> times) {
      super(container, layout, part.segment().rows(), () -> part.readings(times.get()));
      this.times = times;
      this.part = part;
      this.step = part.step();
      decimals = new DecimalColumn[layout.names().size()];
      tried = new boolean[decimals.length];
    }

    @Override
    public @Nullable DecimalColumn decimals(int column) {
      if (!layout.hasNumbers(column)) {
        return null;
      }
      int position = layout.positionOf(column);
      if (!tried[position]) {
        decimals[position] = part.decimals(position);
        tried[position] = true;
      }
      return decimals[position];
    }

    @Override
    public Optional<ColumnSketch> sketch(int column) {
      if (!layout.hasNumbers(column)) {
        return Optional.empty();
      }
      int position = layout.positionOf(column);
      return part.sketch(position, () -> batch().column(position));
    }

    @Override
    public int firstAtOrAfter(int from, long nanos) {
      long first = part.segment().firstTime();
      if (nanos > part.segment().lastTime()) {
        return size();
      } else if (step == 0 || nanos <= first) {
        return super.firstAtOrAfter(from, nanos);
      }
      return Math.max(from, (int) ((nanos - first - 1) / step) + 1);
    }

    @Override
    public long time(int row) {
      return step > 0 ? part.segment().firstTime() + row * step : times.get()[row];
    }
  }
}
