package io.cistern.job.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.container.Store;
import io.cistern.hbase.HBaseStorage;
import io.cistern.internal.series.SeriesTable;
import io.cistern.job.JobPlan;
import io.cistern.job.StoreJob;
import io.cistern.table.Input;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;

/** Sorts cells into HFiles, with a reducer for each region. */
final class SortJob {

  private static final byte[] FAMILY = SeriesTable.READINGS.getBytes(UTF_8);

  /** The first row of each region, and the time stamp of every cell. */
  private record Plan(List<byte[]> startKeys, long timestamp) {}

  private SortJob() {}

  static void run(
      Store store, List<Input> cells, byte[][] startKeys, Path hfiles, DoubleConsumer progress)
      throws IOException {
    try (StoreJob sort = StoreJob.create(store, "bulk load: sort")) {
      Job job = sort.hadoop();
      job.setInputFormatClass(SequenceFileInputFormat.class);
      SequenceFileInputFormat.setInputPaths(
          job, cells.stream().map(part -> new Path(part.name())).toArray(Path[]::new));
      job.setMapOutputKeyClass(BytesWritable.class);
      job.setMapOutputValueClass(BytesWritable.class);
      job.setPartitionerClass(ByRegion.class);
      job.setNumReduceTasks(startKeys.length);
      job.setReducerClass(ToCells.class);
      job.setOutputFormatClass(HFileOutputFormat2.class);
      HFileOutputFormat2.setOutputPath(job, hfiles);

      // By the servers' clock, so that no marker of an earlier delete hides the cells.
      sort.setPlan(new Plan(List.of(startKeys), store.now().toEpochMilli() + 1));
      describeTable(store.unwrap(HBaseStorage.class), sort.configuration());
      sort.run(progress);
    }
  }

  /** HBase's own way to set these also ships dozens of jars, which the job jar has already. */
  private static void describeTable(HBaseStorage storage, Configuration job) throws IOException {
    TableName name = storage.tableName(SeriesTable.NAME);
    try (Table table = storage.connection().getTable(name)) {
      ColumnFamilyDescriptor family = table.getDescriptor().getColumnFamily(FAMILY);
      job.set("hbase.mapreduce.hfileoutputformat.table.name", name.getNameAsString());
      job.set(
          HFileOutputFormat2.DATABLOCK_ENCODING_OVERRIDE_CONF_KEY,
          family.getDataBlockEncoding().name());
      job.set(
          HFileOutputFormat2.COMPRESSION_OVERRIDE_CONF_KEY, family.getCompressionType().getName());
      job.set(
          "hbase.hfileoutputformat.families.bloomtype",
          SeriesTable.READINGS + "=" + family.getBloomFilterType());
      job.setBoolean(HFileOutputFormat2.LOCALITY_SENSITIVE_CONF_KEY, false);
    }
  }

  static final class ByRegion extends Partitioner<BytesWritable, BytesWritable>
      implements Configurable {
    private Configuration configuration = new Configuration(false);
    private byte[][] startKeys = {};

    @Override
    public int getPartition(BytesWritable key, BytesWritable segment, int regions) {
      int found = Arrays.binarySearch(startKeys, CellKeys.row(key), Arrays::compareUnsigned);
      // The first start key is empty, so every row lies at or after one.
      return found >= 0 ? found : -found - 2;
    }

    @Override
    public void setConf(Configuration job) {
      configuration = job;
      startKeys = JobPlan.of(job, Plan.class).startKeys().toArray(byte[][]::new);
    }

    @Override
    public Configuration getConf() {
      return configuration;
    }
  }

  static final class ToCells
      extends Reducer<BytesWritable, BytesWritable, ImmutableBytesWritable, KeyValue> {
    private long timestamp;

    @Override
    protected void setup(Context context) {
      timestamp = JobPlan.of(context.getConfiguration(), Plan.class).timestamp();
    }

    @Override
    protected void reduce(BytesWritable key, Iterable<BytesWritable> segments, Context context)
        throws IOException, InterruptedException {
      byte[] row = CellKeys.row(key);

      for (BytesWritable segment : segments) {
        context.write(
            new ImmutableBytesWritable(row),
            new KeyValue(row, FAMILY, CellKeys.qualifier(key), timestamp, segment.copyBytes()));
      }
    }
  }
}
