package io.cistern.server.http;

import com.google.common.collect.Maps;
import io.cistern.CisternException;
import io.undertow.server.HttpHandler;
import io.undertow.server.HttpServerExchange;
import io.undertow.server.RoutingHandler;
import java.io.IOException;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** Takes each request past the token check and the limits to its route, on a worker thread. */
public final class Router {
  private final Tokens tokens;
  private final Limits limits;
  private final Metrics metrics;
  private final Optional<ZoneId> zone;
  private final Semaphore freeBytes;
  private final Map<Access, Semaphore> places;

  public Router(Tokens tokens, Limits limits, Metrics metrics, Optional<ZoneId> zone) {
    this.tokens = tokens;
    this.limits = limits;
    this.metrics = metrics;
    this.zone = zone;
    this.freeBytes = new Semaphore(limits.memoryBytes());
    this.places =
        Maps.toMap(EnumSet.allOf(Access.class), access -> new Semaphore(limits.inFlight()));
  }

  /** Returns the handler of these routes. The server must leave addresses undecoded. */
  public HttpHandler handler(List<Route> routes) {
    RoutingHandler routing = new RoutingHandler(false);
    routes.forEach(route -> routing.add(route.method(), route.path(), each -> admit(route, each)));
    return routing
        .setFallbackHandler(exchange -> refuse(exchange, 404, "/openapi.yaml lists the routes"))
        .setInvalidMethodHandler(exchange -> refuse(exchange, 405, "it takes another method"));
  }

  private static void refuse(HttpServerExchange exchange, int status, String advice) {
    String call = exchange.getRequestMethod() + " " + exchange.getRequestPath();
    Failures.send(exchange, new HttpFailure(status, "Cannot " + call + ": " + advice));
  }

  /** Runs on an I/O thread, so that a refusal is quick however busy the workers are. */
  private void admit(Route route, HttpServerExchange exchange) {
    long start = System.nanoTime();
    exchange.addExchangeCompleteListener(
        (done, next) -> {
          metrics.answered(route, done.getStatusCode(), System.nanoTime() - start);
          next.proceed();
        });
    Memory memory = new Memory(freeBytes);
    Request request = new Request(exchange, route, limits, memory, zone);
    Semaphore place = Objects.requireNonNull(places.get(route.access()));
    try {
      tokens.check(request, route.access());
      // Collectors send parameters of their own, and cannot be told not to.
      if (route.access() == Access.FULL) {
        request.refuseUnknownParameters();
      }
      if (!place.tryAcquire()) {
        throw new HttpFailure(
            429, "Cannot take over " + limits.inFlight() + " requests at once: try again shortly");
      }
    } catch (CisternException e) {
      Failures.send(exchange, e);
      return;
    }
    exchange.startBlocking();
    exchange.dispatch(
        (HttpServerExchange dispatched) -> {
          try (memory) {
            exchange.setStatusCode(204);
            route.handler().handle(request, new Reply(exchange, request, limits, memory));
          } catch (IOException | RuntimeException | Error e) {
            Failures.send(exchange, e);
          } finally {
            place.release();
          }
        });
  }
}
