package io.cistern.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.hbase.Cistern;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.security.Credentials;

/**
 * Keeps passwords out of a job's configuration, which is written to disk and shown in web pages.
 */
final class Secrets {
  private static final String PREFIX = "cistern.";

  /** A URL may carry a password too. */
  private static final Pattern SECRET = Pattern.compile("(?i)password|secret|token|\\.url$");

  private Secrets() {}

  static void moveToCredentials(Job job) {
    Configuration configuration = job.getConfiguration();
    configuration
        .getPropsWithPrefix(PREFIX)
        .forEach(
            (name, value) -> {
              if (SECRET.matcher(name).find()) {
                job.getCredentials().addSecretKey(new Text(PREFIX + name), value.getBytes(UTF_8));
                configuration.unset(PREFIX + name);
              }
            });
  }

  static void restore(Credentials credentials, Cistern.Builder store) {
    for (Text name : credentials.getAllSecretKeys()) {
      if (name.toString().startsWith(PREFIX)) {
        store.set(name.toString(), new String(credentials.getSecretKey(name), UTF_8));
      }
    }
  }
}
