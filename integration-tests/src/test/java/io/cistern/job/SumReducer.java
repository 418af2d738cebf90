package io.cistern.job;

import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** Adds its values to a counter, or fails on request. */
final class SumReducer extends StoreReducer<Text, LongWritable, Text, LongWritable> {
  static final String FAIL = "test.fail";

  @Override
  protected void reduce(Text key, Iterable<LongWritable> values, Context context) {
    if (context.getConfiguration().getBoolean(FAIL, false)) {
      store().timeSeries("READING_absent");
    }
    values.forEach(liters -> context.getCounter("test", "liters").increment(liters.get()));
  }
}
