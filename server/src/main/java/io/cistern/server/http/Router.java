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

/** Takes each request past the token check and the limits, and with its whole body to its route. */
public final class Router {
  private final AccessTokens tokens;
  private final Limits limits;
  private final Metrics metrics;
  private final Optional<ZoneId> zone;
  private final Map<Access, Capacity> capacities;

  /** What is left for one kind of request, so that readers cannot crowd out sensors. */
  private record Capacity(Semaphore places, Semaphore bytes) {}

  public Router(AccessTokens tokens, Limits limits, Metrics metrics, Optional<ZoneId> zone) {
    this.tokens = tokens;
    this.limits = limits;
    this.metrics = metrics;
    this.zone = zone;
    this.capacities =
        Maps.toMap(
            EnumSet.allOf(Access.class),
            access ->
                new Capacity(
                    new Semaphore(limits.inFlight()), new Semaphore(limits.memoryBytes())));
  }

  /** Returns the handler of these routes. The server must leave addresses undecoded. */
  public HttpHandler handler(List<Route> routes) {
    RoutingHandler routing = new RoutingHandler(false);
    routes.forEach(route -> routing.add(route.method(), route.path(), each -> admit(route, each)));
    return routing
        .setFallbackHandler(exchange -> refuse(exchange, 404, "/openapi.yaml lists the routes"))
        .setInvalidMethodHandler(exchange -> refuse(exchange, 405, "it takes another method"));
  }

  private void refuse(HttpServerExchange exchange, int status, String advice) {
    Deadline.start(exchange, limits.time());
    String call = exchange.getRequestMethod() + " " + exchange.getRequestPath();
    ErrorReplies.send(exchange, new HttpFailure(status, "Cannot " + call + ": " + advice));
  }

  /** Runs on an I/O thread, so that a refusal is quick however busy the workers are. */
  private void admit(Route route, HttpServerExchange exchange) {
    long start = System.nanoTime();
    exchange.addExchangeCompleteListener(
        (done, next) -> {
          metrics.answered(route, done.getStatusCode(), System.nanoTime() - start);
          next.proceed();
        });
    Deadline deadline = Deadline.start(exchange, limits.time());
    Capacity capacity = Objects.requireNonNull(capacities.get(route.access()));
    Memory memory = new Memory(capacity.bytes(), limits.memoryBytes());
    Request request = new Request(exchange, route, limits, memory, zone);
    try {
      tokens.check(request, route.access());
      // Collectors send parameters of their own, and cannot be told not to.
      if (route.access() == Access.FULL) {
        request.refuseUnknownParameters();
      }
    } catch (CisternException e) {
      ErrorReplies.send(exchange, e);
      return;
    }
    Upload.receive(
        exchange,
        route.access() == Access.INGEST ? limits.bodyBytes() : Limits.DOCUMENT_BYTES,
        memory,
        deadline,
        body -> {
          if (!capacity.places().tryAcquire()) {
            memory.close();
            String busy = "Cannot take over " + limits.inFlight() + " requests at once";
            ErrorReplies.send(exchange, new HttpFailure(503, busy + ": try again shortly"));
            return;
          }
          request.setBody(body);
          exchange.startBlocking();
          exchange.dispatch(
              (HttpServerExchange dispatched) -> {
                try (memory) {
                  work(
                      route,
                      exchange,
                      request,
                      new Reply(exchange, request, limits, memory),
                      deadline);
                } finally {
                  capacity.places().release();
                }
              });
        });
  }

  /** Runs on a worker thread. */
  private static void work(
      Route route, HttpServerExchange exchange, Request request, Reply reply, Deadline deadline) {
    if (!route.timed()) {
      deadline.lift();
    }
    Throwable failure = null;
    deadline.beginWork();
    try {
      exchange.setStatusCode(204);
      route.handler().handle(request, reply);
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
    deadline.endWork();
    // Work that was interrupted may have ended early without failing.
    if (deadline.hasPassed()) {
      ErrorReplies.send(exchange, deadline.failure());
    } else if (failure != null) {
      ErrorReplies.send(exchange, failure);
    }
  }
}
