package io.cistern.server.http;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;

/** What the server has done, for Prometheus. No label holds a customer's data. Thread-safe. */
public final class Metrics {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Histogram requests =
      Histogram.builder()
          .name("cistern_http_request_duration_seconds")
          .help("Time from a request's headers to the end of its answer.")
          .labelNames("method", "route", "status")
          .classicOnly()
          .withoutExemplars()
          .register(registry);
  private final Counter points = counter("cistern_points_total", "Points stored durably.");
  private final Counter refused = counter("cistern_points_refused_total", "Points refused.");
  private final Counter commits = counter("cistern_commits_total", "Commits of pushed points.");

  public void committed(long pointCount) {
    commits.inc();
    points.inc(pointCount);
  }

  public void refused(long pointCount) {
    refused.inc(pointCount);
  }

  public void send(Reply reply) throws IOException {
    PrometheusTextFormatWriter text = PrometheusTextFormatWriter.create();
    text.write(reply.begin(text.getContentType()), registry.scrape());
  }

  void answered(Route route, int status, long nanos) {
    requests
        .labelValues(route.method(), route.path(), Integer.toString(status))
        .observe(nanos / 1e9);
  }

  private Counter counter(String name, String help) {
    return Counter.builder().name(name).help(help).withoutExemplars().register(registry);
  }
}
