package io.cistern.server.api;

import com.google.common.io.Resources;
import io.cistern.container.Store;
import io.cistern.server.http.Access;
import io.cistern.server.http.AccessTokens;
import io.cistern.server.http.Metrics;
import io.cistern.server.http.Reply;
import io.cistern.server.http.Request;
import io.cistern.server.http.Route;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** The server itself: health, metrics, its description, and console sessions. */
public final class ServiceRoutes {
  private final Health health;
  private final AccessTokens tokens;
  private final Metrics metrics;

  public ServiceRoutes(Store store, AccessTokens tokens, Metrics metrics) {
    this.health = new Health(store);
    this.tokens = tokens;
    this.metrics = metrics;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/health", this::health).withAccess(Access.OPEN),
        Route.get("/metrics", (request, reply) -> metrics.send(reply)).withAccess(Access.INGEST),
        Route.get("/openapi.yaml", ServiceRoutes::describe).withAccess(Access.OPEN),
        Route.of(
            "POST",
            "/api/session",
            (request, reply) -> reply.json(Map.of("key", tokens.openSession(request)))),
        Route.get(
            "/api/session",
            (request, reply) ->
                reply.json(
                    request.optionalZone().map(z -> Map.of("zone", z.getId())).orElse(Map.of()))),
        Route.of("DELETE", "/api/session", (request, reply) -> tokens.closeSession(request)));
  }

  private void health(Request request, Reply reply) throws IOException {
    health.require();
    reply.json(Map.of("name", "cistern", "status", "pass"));
  }

  private static void describe(Request request, Reply reply) throws IOException {
    Resources.copy(
        Resources.getResource(ServiceRoutes.class, "openapi.yaml"),
        reply.begin("application/yaml"));
  }
}
