package io.cistern.job.verify;

import com.google.common.collect.Lists;
import io.cistern.Finding;
import io.cistern.billing.Run;
import io.cistern.billing.run.BillCheck;
import io.cistern.container.ContainerInfo;
import io.cistern.container.Store;
import io.cistern.internal.catalog.Definition;
import io.cistern.internal.engine.Engine;
import io.cistern.internal.series.SeriesCheck;
import io.cistern.job.JobOutput;
import io.cistern.job.JobPlan;
import io.cistern.job.StoreJob;
import io.cistern.job.StoreMapper;
import io.cistern.job.TaskOutput;
import io.cistern.job.billing.BillFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Counters;

/**
 * Reads a whole store. Mappers decode every container; the submitter then looks for damage in the
 * journal and for readings without a container, and checks the bills. Only what is derived is ever
 * repaired.
 */
public final class VerifyJob {
  private record Plan(boolean repair) {}

  /** How much was checked. Rows are stored rows: a row of a time series holds many readings. */
  public record Summary(long containers, long rows, long bills) {}

  enum Count {
    CONTAINERS,
    ROWS
  }

  private VerifyJob() {}

  /**
   * Checks the store, which may be in use.
   *
   * @param repair whether to write missing index entries and Avro files again
   * @param progress told now and then what part is done, from 0 to 1
   */
  public static Summary run(
      Store store,
      BillFiles files,
      boolean repair,
      Consumer<Finding> findings,
      DoubleConsumer progress) {
    Counters counters;
    try (StoreJob job = StoreJob.create(store, "verify")) {
      job.readContainers("");
      job.setPlan(new Plan(repair));
      job.mapOnly(VerifyMapper.class);
      JobOutput output = job.runInto(job.scratch(), progress);
      output.values(TaskOutput.PART, Finding.class).forEach(findings);
      counters = output.counters();
    }
    SeriesCheck series = store.unwrap(Engine.class).series().check();
    series.checkJournal(findings);
    series.findOrphans(findings);
    long bills = BillCheck.check(store, findings);
    for (Run run : files.missing(repair)) {
      findings.accept(
          new Finding("run " + run.number(), "Its Avro file is not in the bills folder", repair));
    }
    return new Summary(
        counters.findCounter(Count.CONTAINERS).getValue(),
        counters.findCounter(Count.ROWS).getValue(),
        bills);
  }

  static final class VerifyMapper
      extends StoreMapper<NullWritable, List<ContainerInfo>, NullWritable, NullWritable> {
    @Override
    protected void map(NullWritable none, List<ContainerInfo> containers, Context context) {
      Engine store = store().unwrap(Engine.class);
      boolean repair = JobPlan.of(context.getConfiguration(), Plan.class).repair();
      Consumer<Finding> findings = finding -> output().writeValue(TaskOutput.PART, finding);
      List<Definition> series = new ArrayList<>();
      long rows = 0;
      for (Definition container :
          store.catalog().findAll(Lists.transform(containers, ContainerInfo::name)).stream()
              .flatMap(Optional::stream)
              .toList()) {
        if (container.info().kind() == ContainerInfo.Kind.TIME_SERIES) {
          series.add(container);
        } else {
          rows += store.collections().check(container, repair, findings);
        }
      }
      rows += store.series().check().check(series, findings);
      context.getCounter(Count.CONTAINERS).increment(containers.size());
      context.getCounter(Count.ROWS).increment(rows);
    }
  }
}
