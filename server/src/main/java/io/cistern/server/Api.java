package io.cistern.server;

import io.cistern.billing.office.BillLists;
import io.cistern.billing.office.Directory;
import io.cistern.container.Store;
import io.cistern.datastream.Datastreams;
import io.cistern.internal.engine.Engine;
import io.cistern.internal.series.FeedWrite;
import io.cistern.server.api.AccountRoutes;
import io.cistern.server.api.BillRoutes;
import io.cistern.server.api.Biller;
import io.cistern.server.api.ChartRoutes;
import io.cistern.server.api.ContainerRoutes;
import io.cistern.server.api.CorrectionRoutes;
import io.cistern.server.api.DatapointRoutes;
import io.cistern.server.api.DefinitionRoutes;
import io.cistern.server.api.InvoiceRoutes;
import io.cistern.server.api.OfficeRoutes;
import io.cistern.server.api.PeriodRoutes;
import io.cistern.server.api.RowRoutes;
import io.cistern.server.api.RunRoutes;
import io.cistern.server.api.ServiceRoutes;
import io.cistern.server.api.UploadRoutes;
import io.cistern.server.api.UtilityRoutes;
import io.cistern.server.api.WriteRoutes;
import io.cistern.server.http.AccessTokens;
import io.cistern.server.http.Metrics;
import io.cistern.server.http.Route;
import io.cistern.server.push.GroupCommit;
import java.util.List;
import java.util.stream.Stream;

/** Every route of the API, with what they share. */
final class Api implements AutoCloseable {
  private final GroupCommit commits;
  private final Datastreams streams;
  private final ReadAhead readAhead;
  private final List<Route> routes;

  Api(Store store, Biller billing, AccessTokens tokens, Metrics metrics) {
    commits =
        new GroupCommit(
            writes -> {
              store.write(writes);
              metrics.committed(writes.stream().mapToLong(write -> write.readings().size()).sum());
            },
            writes -> {
              List<FeedWrite> stored = store.unwrap(Engine.class).series().feed(writes);
              if (!stored.isEmpty()) {
                metrics.committed(stored.stream().mapToLong(FeedWrite::size).sum());
              }
              return stored;
            });
    streams = Datastreams.open(store);
    BillLists lists = new BillLists(store);
    Directory directory = new Directory(store);
    readAhead = new ReadAhead(lists, directory);
    routes =
        Stream.of(
                new ServiceRoutes(store, lists, tokens, metrics).routes(),
                new WriteRoutes(store, commits, metrics).routes(),
                new ContainerRoutes(store, directory).routes(),
                new RowRoutes(store).routes(),
                new DatapointRoutes(store, streams).routes(),
                new ChartRoutes(store, streams).routes(),
                new DefinitionRoutes(streams).routes(),
                new AccountRoutes(store, directory).routes(),
                new UploadRoutes(store).routes(),
                new CorrectionRoutes(store).routes(),
                new InvoiceRoutes(store).routes(),
                new UtilityRoutes(store).routes(),
                new BillRoutes(store).routes(),
                new OfficeRoutes(store, billing).routes(),
                new PeriodRoutes(store, lists, directory).routes(),
                new RunRoutes(store, billing, lists, directory).routes())
            .flatMap(List::stream)
            .toList();
  }

  List<Route> routes() {
    return routes;
  }

  void readAhead() {
    readAhead.start();
  }

  @Override
  public void close() {
    readAhead.close();
    commits.close();
    streams.close();
  }
}
