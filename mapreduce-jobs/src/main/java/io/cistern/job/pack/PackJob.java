package io.cistern.job.pack;

import io.cistern.container.ContainerInfo;
import io.cistern.container.Store;
import io.cistern.internal.engine.Engine;
import io.cistern.internal.series.Packer;
import io.cistern.internal.series.SeriesTable;
import io.cistern.internal.storage.RowRange;
import io.cistern.job.JobPlan;
import io.cistern.job.StoreJob;
import io.cistern.job.StoreMapper;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Counters;

/**
 * Packs every row that is worth it, and clears away stale index entries. The mappers' changes are
 * atomic, and safe to repeat.
 */
public final class PackJob {
  /** Only what was written up to this millisecond is packed. */
  private record Plan(long settled) {}

  /** How many rows were rewritten, with how many segments, and how many could not be read. */
  public record Summary(long rows, long segmentsBefore, long segmentsAfter, long damagedRows) {}

  enum Count {
    ROWS,
    SEGMENTS_BEFORE,
    SEGMENTS_AFTER,
    DAMAGED_ROWS
  }

  private PackJob() {}

  /**
   * Packs what was written before this call.
   *
   * @param prefix what the containers' names begin with
   * @param progress told now and then what part is done, from 0 to 1
   */
  public static Summary run(Store store, String prefix, DoubleConsumer progress)
      throws InterruptedException {
    try (StoreJob job = StoreJob.create(store, "pack")) {
      job.readContainers(prefix);
      job.setPlan(new Plan(store.unwrap(Engine.class).series().packer().settle()));
      job.mapOnly(PackMapper.class);
      // A speculative attempt would pack the same rows, and find each one already changed.
      job.hadoop().setSpeculativeExecution(false);
      Counters counters = job.run(progress);
      return new Summary(
          counters.findCounter(Count.ROWS).getValue(),
          counters.findCounter(Count.SEGMENTS_BEFORE).getValue(),
          counters.findCounter(Count.SEGMENTS_AFTER).getValue(),
          counters.findCounter(Count.DAMAGED_ROWS).getValue());
    }
  }

  static final class PackMapper
      extends StoreMapper<NullWritable, List<ContainerInfo>, NullWritable, NullWritable> {
    @Override
    protected void map(NullWritable none, List<ContainerInfo> containers, Context context) {
      List<RowRange> ranges =
          containers.stream()
              .filter(container -> container.kind() == ContainerInfo.Kind.TIME_SERIES)
              .map(container -> SeriesTable.rowsOf(container.name()))
              .toList();
      Engine store = store().unwrap(Engine.class);
      long settled = JobPlan.of(context.getConfiguration(), Plan.class).settled();
      Packer packer = store.series().packer();
      packer.pending(ranges, 1).forEach(group -> count(packer.pack(group, settled), context));
      containers.stream()
          .filter(container -> !container.indexes().isEmpty())
          .flatMap(container -> store.catalog().find(container.name()).stream())
          .forEach(store.collections()::sweepIndexes);
    }

    private void count(Packer.Outcome outcome, Context context) {
      context.getCounter(Count.ROWS).increment(outcome.rows());
      context.getCounter(Count.SEGMENTS_BEFORE).increment(outcome.segmentsBefore());
      context.getCounter(Count.SEGMENTS_AFTER).increment(outcome.segmentsAfter());
      context.getCounter(Count.DAMAGED_ROWS).increment(outcome.damaged().size());
      outcome.damaged().forEach(org.slf4j.LoggerFactory.getLogger(PackJob.class)::warn);
      context.progress();
    }
  }
}
