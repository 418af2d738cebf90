package io.cistern.job.analysis;

import io.cistern.analysis.Analysis;
import io.cistern.analysis.Usage;
import io.cistern.job.JobJson;
import io.cistern.job.StoreReducer;
import io.cistern.output.RecordWriter;
import java.util.Iterator;
import java.util.Objects;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Adds up the mappers' shares of each class and window. */
final class ClassReducer extends StoreReducer<Text, Text, Text, Text> {

  private @Nullable RecordWriter rows;

  /** Returns a key that sorts by class and then by time. */
  static String keyOf(Usage share) {
    return share.id() + '\0' + share.start();
  }

  @Override
  protected void setup(Context context) {
    rows = AnalysisJob.Plan.of(context).openRows(output());
  }

  @Override
  protected void reduce(Text key, Iterable<Text> values, Context context) {
    Iterator<Text> shares = values.iterator();
    Usage total = decode(shares.next());
    while (shares.hasNext()) {
      total = total.plus(decode(shares.next()));
    }
    Analysis.write(total, Objects.requireNonNull(rows));
  }

  private static Usage decode(Text json) {
    return JobJson.decode(json.copyBytes(), Usage.class);
  }
}
