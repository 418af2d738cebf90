package io.cistern.benchmark.system;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.hbase.mapreduce.TableMapper;
import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * Plain HBase's sum for each meter. Regions begin at a sensor, so each mapper adds up whole meters
 * and the job needs no shuffle.
 */
final class SumJob {
  private SumJob() {}

  static List<Double> run(Configuration conf, TableName table, Path scratch) throws Exception {
    conf.setInt("mapreduce.client.completion.pollinterval", 20);
    conf.setInt("mapreduce.local.map.tasks.maximum", Runtime.getRuntime().availableProcessors());
    Job job = Job.getInstance(conf, "sum");
    Scan scan = new Scan().addColumn(PlainHBase.FAMILY, PlainHBase.LITERS).setCaching(20_000);
    TableMapReduceUtil.initTableMapperJob(
        table.getNameAsString(), scan, Adder.class, Text.class, DoubleWritable.class, job, false);
    job.setNumReduceTasks(0);
    Path out = Files.createTempDirectory(scratch, "sum").resolve("out");
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(out.toUri()));
    Preconditions.checkState(job.waitForCompletion(false), "The sum job failed");
    List<Double> totals = new ArrayList<>();
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(out, "part-*")) {
      for (Path part : parts) {
        for (String line : Files.readAllLines(part)) {
          totals.add(Double.valueOf(line.substring(line.indexOf('\t') + 1)));
        }
      }
    }
    return totals;
  }

  static final class Adder extends TableMapper<Text, DoubleWritable> {
    private byte[] sensor = {};
    private double liters;

    @Override
    protected void map(ImmutableBytesWritable key, Result row, Context context)
        throws IOException, InterruptedException {
      int from = key.getOffset();
      int to = from + key.getLength() - 1 - Integer.BYTES;
      if (!Arrays.equals(sensor, 0, sensor.length, key.get(), from, to)) {
        cleanup(context);
        sensor = Arrays.copyOfRange(key.get(), from, to);
        liters = 0;
      }
      liters += PlainHBase.liters(row);
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
      if (sensor.length > 0) {
        context.write(new Text(sensor), new DoubleWritable(liters));
      }
    }
  }
}
