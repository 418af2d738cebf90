package io.cistern.server.api;

import com.google.common.collect.Lists;
import io.cistern.CisternException;
import io.cistern.container.Names;
import io.cistern.container.SeriesWrite;
import io.cistern.container.Store;
import io.cistern.ingest.readings.KnownLines;
import io.cistern.ingest.readings.LineProtocol;
import io.cistern.internal.series.FeedWrite;
import io.cistern.server.http.Access;
import io.cistern.server.http.Metrics;
import io.cistern.server.http.Reply;
import io.cistern.server.http.Request;
import io.cistern.server.http.Route;
import io.cistern.server.push.GroupCommit;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Line protocol, on the routes and with the answers that InfluxDB's clients expect. */
public final class WriteRoutes {
  private static final int CAUSES_SHOWN = 10;

  /** About 2,000 lines, which keep an I/O thread from its other connections for a millisecond. */
  private static final int MOST_BYTES_ON_IO_THREAD = 128 << 10;

  /** Of the series that race for one column's name, each round settles at least one. */
  private static final int REFITS = 64;

  private static final Map<String, TimeUnit> PRECISIONS =
      Map.of(
          "n", TimeUnit.NANOSECONDS,
          "ns", TimeUnit.NANOSECONDS,
          "u", TimeUnit.MICROSECONDS,
          "us", TimeUnit.MICROSECONDS,
          "ms", TimeUnit.MILLISECONDS,
          "s", TimeUnit.SECONDS,
          "m", TimeUnit.MINUTES,
          "h", TimeUnit.HOURS);
  private static final Pattern CREATE_DATABASE =
      Pattern.compile("(^|&)q=CREATE(\\+|%20| )DATABASE", Pattern.CASE_INSENSITIVE);

  private final Store store;
  private final GroupCommit commits;
  private final Metrics metrics;
  private final LineProtocol lines = new LineProtocol();
  private final KnownLines known;

  public WriteRoutes(Store store, GroupCommit commits, Metrics metrics) {
    this.store = store;
    this.commits = commits;
    this.metrics = metrics;
    this.known = new KnownLines(store);
  }

  public List<Route> routes() {
    return List.of(
        Route.of("POST", "/write", this::write)
            .withShortcut(this::writeKnown)
            .withAccess(Access.INGEST)
            .taking("precision", "p"),
        Route.of("POST", "/api/v2/write", this::write)
            .withShortcut(this::writeKnown)
            .withAccess(Access.INGEST)
            .taking("precision"),
        Route.of("POST", "/query", WriteRoutes::createDatabase)
            .withAccess(Access.INGEST)
            .taking("q", "p"),
        Route.get("/ping", WriteRoutes::ping).withAccess(Access.OPEN),
        Route.of("HEAD", "/ping", WriteRoutes::ping).withAccess(Access.OPEN));
  }

  private CompletableFuture<Boolean> writeKnown(Request request) {
    Optional<FeedWrite> write =
        request.hasPlainBody(MOST_BYTES_ON_IO_THREAD)
            ? known.parse(request.body(), precisionOf(request), Instant.now())
            : Optional.empty();
    return write.map(commits::feed).orElseGet(() -> CompletableFuture.completedFuture(false));
  }

  private void write(Request request, Reply reply) {
    TimeUnit precision = precisionOf(request);
    byte[] body = request.body();
    Instant now = Instant.now();
    Optional<FeedWrite> write = known.lookUpAndParse(body, precision, now);
    if (write.isEmpty() || !GroupCommit.await(commits.feed(write.get()))) {
      fitAndWrite(body, precision, now);
    }
  }

  private static TimeUnit precisionOf(Request request) {
    return request.choice("precision", PRECISIONS).orElse(TimeUnit.NANOSECONDS);
  }

  private void fitAndWrite(byte[] body, TimeUnit precision, Instant now) {
    Supplier<LineProtocol.Parsed> fit =
        () ->
            lines.parse(
                body, Optional.of(precision), now, store.sensors(), store.containers()::findAll);
    LineProtocol.Parsed parsed = fit.get();
    List<GroupCommit.Refusal> refusals = commits.write(parsed.writes());
    // Another request may have made a column since these lines were fitted.
    List<String> earlier = List.of();
    for (int again = 0; again < REFITS && !refusals.isEmpty(); again++) {
      List<String> causes = Lists.transform(refusals, GroupCommit.Refusal::cause);
      if (causes.equals(earlier)) {
        break;
      }
      earlier = causes;
      Set<String> names =
          refusals.stream().map(each -> nameOf(each.write())).collect(Collectors.toSet());
      parsed = fit.get();
      refusals =
          commits.write(
              parsed.writes().stream().filter(write -> names.contains(nameOf(write))).toList());
    }
    long refused = refusals.stream().mapToLong(each -> each.write().readings().size()).sum();
    long dropped = refused + parsed.rejections().size();
    if (dropped > 0) {
      metrics.refused(dropped);
      String causes =
          Stream.concat(
                  parsed.rejections().stream()
                      .map(bad -> "line " + bad.line() + ": " + bad.cause()),
                  refusals.stream().map(GroupCommit.Refusal::cause))
              .limit(CAUSES_SHOWN)
              .collect(Collectors.joining("; "));
      // InfluxDB's clients look for these first words to know that trying again is no use.
      String outcome = parsed.points() > refused ? "partial write: " : "unable to parse: ";
      throw new CisternException(outcome + causes + " dropped=" + dropped);
    }
  }

  private static String nameOf(SeriesWrite write) {
    return Names.fold(write.container().name());
  }

  /** Collectors create their database when they start. Cistern needs none, so that succeeds. */
  private static void createDatabase(Request request, Reply reply) throws IOException {
    String form =
        request.parameter("q").isPresent()
            ? "q=" + request.parameter("q").get()
            : request.document();
    if (!CREATE_DATABASE.matcher(form).find()) {
      throw new CisternException("Cannot run InfluxQL: send TQL to /api/query");
    }
    reply.json(Map.of("results", List.of(Map.of("statement_id", 0))));
  }

  private static void ping(Request request, Reply reply) {
    reply.header("X-Influxdb-Version", "1.8-cistern");
  }
}
