package io.cistern.job;

import com.google.common.base.Strings;
import io.cistern.CisternException;
import io.cistern.hbase.HBaseStorage;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.security.token.ClientTokenUtil;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a job on YARN, from the job jar. */
final class YarnRunner implements JobRunner {
  /** What this logs at INFO is meant for the person who started the job. */
  private static final Logger REPORT = LoggerFactory.getLogger("io.cistern.report");

  private static final int DEFAULT_PARALLELISM = 8;
  private static final int EVENTS_PER_REQUEST = 1000;
  private static final Pattern OWN_MESSAGE =
      Pattern.compile("io\\.cistern\\.[\\w.]*Exception: (.*)");

  private final Job job;
  private final Path folder;
  private final FileSystem files;

  YarnRunner(Job job, HBaseStorage storage) throws IOException {
    this.job = job;
    Configuration configuration = job.getConfiguration();
    configuration.setIfUnset(NameRange.PARALLELISM, Integer.toString(DEFAULT_PARALLELISM));
    if (isDefault(configuration, "mapreduce.job.reduces")) {
      job.setNumReduceTasks(NameRange.parallelism(configuration));
    }
    if (isDefault(configuration, "yarn.resourcemanager.connect.max-wait.ms")) {
      // Hadoop tries an unreachable resource manager for 15 minutes, 10 times a try.
      configuration.setInt("yarn.resourcemanager.connect.max-wait.ms", 20_000);
      configuration.setInt("yarn.resourcemanager.connect.retry-interval.ms", 10_000);
    }
    configuration.setBoolean("mapreduce.client.genericoptionsparser.used", true);
    JobJar.locate(storage.settings()).addTo(job);
    if (User.isHBaseSecurityEnabled(configuration)) {
      addHBaseToken(storage);
    }
    Path parent = new Path(storage.settings().get("cistern.job.scratch").orElse(".cistern"));
    files = parent.getFileSystem(configuration);
    folder = files.makeQualified(new Path(parent, "job-" + UUID.randomUUID()));
    FileSystem.mkdirs(files, folder, new FsPermission("700"));
    TokenCache.obtainTokensForNamenodes(job.getCredentials(), new Path[] {folder}, configuration);
  }

  private static boolean isDefault(Configuration configuration, String name) {
    String[] sources = configuration.getPropertySources(name);
    return sources == null || sources[0].endsWith("-default.xml");
  }

  /** Tasks prove who they are with the token. The keytab stays on this machine. */
  private void addHBaseToken(HBaseStorage storage) throws IOException {
    User user = User.getCurrent();
    try {
      ClientTokenUtil.obtainAndCacheToken(storage.connection(), user);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted while asking HBase for a delegation token", e);
    }
    user.getTokens().forEach(token -> job.getCredentials().addToken(token.getService(), token));
    job.getConfiguration().unset("hbase.client.keytab.file");
    job.getConfiguration().unset("hbase.client.keytab.principal");
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(500);
  }

  @Override
  public void submitted() {
    REPORT.info("Running {} on YARN: {}", job.getJobID(), job.getTrackingURL());
  }

  @Override
  public void succeeded(Counters counters) {
    REPORT.info("{}", counters);
  }

  @Override
  public CisternException failure(String prefix) throws IOException, InterruptedException {
    String reason = job.getStatus().getFailureInfo();
    int read = 0;
    TaskCompletionEvent[] events;
    do {
      events = job.getTaskCompletionEvents(read, EVENTS_PER_REQUEST);
      read += events.length;
      for (TaskCompletionEvent event : events) {
        if (event.getStatus() == TaskCompletionEvent.Status.TIPFAILED) {
          reason = String.join("\n", job.getTaskDiagnostics(event.getTaskAttemptId()));
        }
      }
    } while (events.length > 0);
    Matcher own = OWN_MESSAGE.matcher(Strings.nullToEmpty(reason));
    String message = own.find() ? own.group(1) : prefix + JobRunner.firstLine(reason);
    return new CisternException(message + " (" + job.getJobID() + ")", new IOException(reason));
  }

  @Override
  public void close() throws IOException {
    files.delete(folder, true);
  }
}
