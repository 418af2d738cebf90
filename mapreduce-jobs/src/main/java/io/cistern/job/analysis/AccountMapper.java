package io.cistern.job.analysis;

import io.cistern.account.Account;
import io.cistern.analysis.Analysis;
import io.cistern.analysis.Problems;
import io.cistern.analysis.Usage;
import io.cistern.job.JobJson;
import io.cistern.job.StoreMapper;
import io.cistern.output.RecordWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;

/** Writes the usage of one split's accounts, or emits their shares of their classes. */
final class AccountMapper extends StoreMapper<NullWritable, List<Account>, Text, Text> {
  private static final int MOST_HELD_SHARES = 200_000;

  private final Map<String, Usage> shares = new HashMap<>();
  private @Nullable RecordWriter rows;

  @Override
  protected void setup(Context context) {
    rows = AnalysisJob.Plan.of(context).openRows(output());
  }

  @Override
  protected void map(NullWritable key, List<Account> page, Context context)
      throws IOException, InterruptedException {
    Analysis analysis = AnalysisJob.Plan.of(context).analysis();
    Problems problems = new Problems();
    analysis.readAccounts(
        store(),
        page,
        analysis.kind() == Analysis.Kind.CLASS
            ? share -> shares.merge(ClassReducer.keyOf(share), share, Usage::plus)
            : usage -> Analysis.write(usage, Objects.requireNonNull(rows)),
        problems);
    AnalysisJob.report(problems, output(), context);
    if (shares.size() > MOST_HELD_SHARES) {
      emitShares(context);
    }
  }

  @Override
  protected void cleanup(Context context) throws IOException, InterruptedException {
    emitShares(context);
  }

  private void emitShares(Context context) throws IOException, InterruptedException {
    for (Map.Entry<String, Usage> share : shares.entrySet()) {
      context.write(new Text(share.getKey()), new Text(JobJson.encode(share.getValue())));
    }
    shares.clear();
  }
}
